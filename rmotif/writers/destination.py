"""Where output goes: a file that appears whole or not at all, a pipe, or standard output."""

import glob
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from rmotif.errors import RmotifError

_COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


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


def refuse_to_replace(destination: Path | None, inputs: Iterable[Path]) -> None:
    if destination is not None and destination.is_file():
        for file in inputs:
            if file.is_file() and destination.samefile(file):
                raise RmotifError(f"Writing {destination} would replace a file that is being read. Pass another -o.")


@contextmanager
def open_output(destination: Path | None) -> Iterator[BinaryIO]:
    """A stream of bytes, compressed if the name says so."""
    if destination is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with ExitStack() as stack:
        file: BinaryIO = stack.enter_context(
            destination.open("ab") if _is_stream(destination) else stack.enter_context(_staged(destination)).open("wb")
        )
        if compression := _COMPRESSIONS.get(destination.suffix.lower()):
            from xopen import xopen

            file = cast(BinaryIO, stack.enter_context(xopen(file, "wb", format=compression, threads=0)))
        yield file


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
    for left_by_a_killed_run in target.parent.glob(f".{glob.escape(target.name)}.{'[0-9a-f]' * 8}.partial"):
        left_by_a_killed_run.unlink(missing_ok=True)
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe or device is written in place, and so is /dev/stdout when the shell has sent it to a file."""
    return path.is_fifo() or path.is_char_device() or str(path).startswith(("/dev/std", "/dev/fd/"))
