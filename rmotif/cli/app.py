"""The `rmotif` command: finds the subcommand, and turns errors into messages and exit codes."""

import atexit
import errno
import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from rmotif.cli import COMMANDS
from rmotif.errors import RmotifError
from rmotif.interrupts import plain_interrupts, termination_as_interrupt
from rmotif.resources import address_space_advice, require_address_space
from rmotif.version import __version__


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    for name in names:
        module = import_module(f"rmotif.cli.{name}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name)
        else:
            app.command(name)(module.command)
    return app


def main(arguments: list[str] | None = None) -> int:
    """Without `arguments`, this is the whole process, and it may tune and end the interpreter."""
    if arguments is not None:
        return _run(arguments)
    gc.set_threshold(500_000)  # Searching the libraries' objects for garbage as they load would slow every start.
    if not {"train", "study", "demo"} & {*sys.argv}:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and only learning has use for them.
        os.environ.setdefault("MIMALLOC_PURGE_DELAY", "5000")  # Arrow keeps freed pages for the next chunk.
        sys.setswitchinterval(0.001)  # A thread that returns from a short native call soon gets the GIL.
    code = _run(sys.argv[1:])
    # All files are closed. Taking the interpreter apart is slow, and cannot end while a thread waits for input.
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        code = code or _fail(f"Cannot write the output: {error.strerror}.")
    os._exit(code)


def _run(arguments: list[str]) -> int:
    with termination_as_interrupt() as termination:
        code = _dispatch(_database_after_command(arguments))
    return 128 + termination.received if code and termination.received else code


def _dispatch(arguments: list[str]) -> int:
    try:
        with plain_interrupts():
            if arguments and arguments[0] in ("annotate", "train", "demo"):
                require_address_space()
            # Only the command that was asked for is imported.
            app = build((arguments[0],)) if arguments and arguments[0] in COMMANDS else build()
            app(arguments, prog_name="rmotif")
    except SystemExit as ending:
        # Typer reports a closed pipe as a failure, but `| head` has all that it wanted.
        return 0 if isinstance(ending.__context__, BrokenPipeError) else int(ending.code or 0)
    except KeyboardInterrupt:
        return 130
    except RmotifError as error:
        return _fail(str(error))
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.ENOMEM):
            return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        # A library that cannot be mapped, or a thread that cannot start, has an error of its own kind.
        if advice := address_space_advice():
            return _fail(
                f"Probably out of memory ({str(error).partition(chr(10))[0][:100] or 'MemoryError'}). {advice}"
            )
        if isinstance(error, MemoryError | OSError):
            return _fail(str(error) or "Out of memory.")
        raise
    return 0


def _fail(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return 1


def _database_after_command(arguments: list[str]) -> list[str]:
    """People type --db before the command as often as after it."""
    first = arguments[0] if arguments else ""
    length = 2 if first == "--db" else 1 if first.startswith("--db=") else 0
    return arguments[length:] + arguments[:length]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rmotif {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Give proteins their enzyme (EC) numbers, with a confidence and a reason."""
