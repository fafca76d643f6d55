"""Where output goes: a file that appears whole or not at all, a pipe, or standard output."""

import errno
import glob
import os
import platform
import re
import shutil
import sys
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, NoReturn, cast

import psutil

from rmotif.errors import RmotifError
from rmotif.store.connection import Connection, connect
from rmotif.store.statements import statement

_COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_STANDARD_INPUT = 0
_SECONDS_TO_LEFTOVER = 24 * 3600


def as_destination(output: str | os.PathLike[str] | None) -> Path | None:
    """None stands for standard output, as `-` does on the command line."""
    return None if output is None or str(output) == "-" else Path(output).expanduser()


def extension(destination: Path | None) -> str:
    """The extension that names the format: `.tsv` for calls.TSV.gz."""
    if destination is None:
        return ""
    name = Path(destination.name.lower())
    return name.with_suffix("").suffix if name.suffix in _COMPRESSIONS else name.suffix


def choose_format(destination: Path | None, name: str | None, extensions: Mapping[str, tuple[str, ...]]) -> str:
    """The format asked for, else the one whose extension the destination has, else the first."""
    known = ", ".join(extensions)
    if name is not None:
        asked = name.lower().removeprefix(".")
        for candidate, suffixes in extensions.items():
            if asked == candidate or f".{asked}" in suffixes:
                return candidate
        raise RmotifError(f"Unknown format {name!r}. Choose one of: {known}.")
    suffix = extension(destination)
    for candidate, suffixes in extensions.items():
        if suffix in suffixes or suffix in ("", ".txt", ".out"):
            return candidate
    raise RmotifError(f"Cannot tell the format from the name {destination}. Pass --format with one of: {known}.")


def refuse_to_replace(
    destination: Path | None,
    inputs: Iterable[Path] = (),
    *,
    database: Path | Connection | None = None,
    replaces_model: bool = False,
) -> None:
    """The guard of every writer: output never takes the place of a file that holds the user's data.

    Those are the `inputs`, standard input's file, any database, and all that was loaded into `database`.
    With `replaces_model`, a database that holds only a model may go.
    """
    if destination is None or not destination.is_file() or _is_stream(destination):
        return

    def refuse(what: str) -> NoReturn:
        raise RmotifError(f"Writing {destination} would replace {what}. Pass another -o.")

    found = destination.stat()
    read: list[Path | int] = [*inputs, _STANDARD_INPUT, *([database] if isinstance(database, Path) else [])]
    if any(_is_file(found, file) for file in read):
        refuse("a file that is being read")
    if database is not None:
        with connect(database) if isinstance(database, Path) else nullcontext(database) as connection:
            for location, what in connection.execute(statement("running/protected_files")).fetchall():
                if _is_file(found, Path(location)):
                    refuse(what)
    # This comes last, because closing a file gives up the lock that DuckDB may have on it.
    if _is_database(destination) and not (replaces_model and _holds_only_a_model(destination)):
        refuse("a database")


def _is_file(found: os.stat_result, file: Path | int) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(found, os.stat(file))  # noqa: PTH116
    return False


def _is_database(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as opened:
        return opened.read(12)[8:] == b"DUCK"
    return False


def _holds_only_a_model(file: Path) -> bool:
    with suppress(RmotifError), connect(file, upgrade=False) as connection:
        return bool(connection.execute(statement("running/holds_only_a_model")).fetchall()[0][0])
    return False


@contextmanager
def open_output(destination: Path | None) -> Iterator[BinaryIO]:
    """A stream of bytes, compressed if the name says so."""
    if destination is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _naming_a_full_disk(destination), ExitStack() as stack:
        file: BinaryIO = stack.enter_context(
            destination.open("ab") if _is_stream(destination) else stack.enter_context(_staged(destination)).open("wb")
        )
        if compression := _COMPRESSIONS.get(destination.suffix.lower()):
            from xopen import xopen

            file = cast(BinaryIO, stack.enter_context(xopen(file, "wb", format=compression, threads=0)))
        yield file


@contextmanager
def _naming_a_full_disk(destination: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise RmotifError(f"Cannot write {destination}: the disk is full.") from error
        raise


@contextmanager
def _staged(destination: Path) -> Iterator[Path]:
    """An unused path beside the destination, which takes its place if the block ends well."""
    target = destination.resolve()  # A symbolic link stays one.
    if target.exists() and not target.is_file():
        raise RmotifError(f"Cannot write {destination}: it is a folder or a device. Pass a file name to -o.")
    if not target.parent.is_dir():
        raise RmotifError(f"Cannot write {destination}: there is no folder {destination.parent}.")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise RmotifError(f"Cannot write {destination}: permission denied.")
    _remove_leftovers(target)
    partial = target.with_name(f".{target.name}.{_host()}-{os.getpid()}-{os.urandom(2).hex()}.partial")
    try:
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _remove_leftovers(target: Path) -> None:
    """Of runs that were killed. Whether another machine's run is alive cannot be told, so its file must be old."""
    for file in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        if named := re.fullmatch(r"(\w{8})(?:-(\d+)-\w{4})?", file.name[len(target.name) + 2 : -len(".partial")]):
            with suppress(OSError):
                is_old = time.time() - file.stat().st_mtime > _SECONDS_TO_LEFTOVER
                if not psutil.pid_exists(int(named[2] or 0)) if named[1] == _host() else is_old:
                    file.unlink()


def _host() -> str:
    return f"{zlib.crc32(platform.node().encode()):08x}"


def _is_stream(path: Path) -> bool:
    """A pipe or device is written in place, and so is /dev/stdout when the shell has sent it to a file."""
    return path.is_fifo() or path.is_char_device() or str(path).startswith(("/dev/std", "/dev/fd/"))
