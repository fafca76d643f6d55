"""One input file as a stream: plain or compressed, on disk or from a pipe, with a bound on the size of a record."""

import io
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from xopen import xopen

from rmotif.errors import InputError
from rmotif.readers.formats import Format, recognise

MAX_RECORD_BYTES = 32 << 20
TOO_LARGE = (
    f"a record is larger than the limit of {MAX_RECORD_BYTES >> 20} MB. If it is DNA, call genes and pass the proteins."
)
_HEAD_BYTES = 1 << 17
_PIECE = 1 << 20


class _Counted(io.RawIOBase):
    """Counts the bytes read. It has no file name, so compression is recognised by content."""

    def __init__(self, stream: Any) -> None:
        self._stream, self.count = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto(buffer)
        self.count += size
        return size


class _Guarded(_Counted):
    """Stops at a damaged archive, and at a record that does not end."""

    def __init__(self, stream: Any, name: str) -> None:
        super().__init__(stream)
        self._name = name

    def readinto(self, buffer: Any) -> int:
        if self.count > MAX_RECORD_BYTES:
            raise InputError(self._name, TOO_LARGE)
        try:
            return super().readinto(buffer)
        except Exception as error:  # Each decompressor has error classes of its own.
            problem = f"the file is truncated or damaged ({error}). Download or copy it again."
            raise InputError(self._name, problem) from error


class Source:
    """Recognised when made, and read once. Readers note here what they learn of the file as a whole."""

    format: Format

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self._path = None if str(file) == "-" else Path(file).expanduser()
        self.name = "standard input" if self._path is None else str(file)
        self.location = "-" if self._path is None else str(self._path.absolute())
        self.size = self._path.stat().st_size if self._path and self._path.is_file() else None
        self.release: str | None = None
        self.records = 0
        self.left_out: Counter[str] = Counter()
        self.lacks_ec_column = False
        self.unended_line: int | None = None  # The last line, if the file stops without a line ending.
        self._handles = ExitStack()
        self._stream: io.BufferedReader | None = None
        try:
            start = self.stream.peek()
            self.head = io.TextIOWrapper(io.BytesIO(start), "utf-8-sig", "replace").read()
            self.format = recognise(self.head, self.name)
        except BaseException:
            self.close()
            raise
        if self.size is not None:  # A pipe must stay open, but a thousand files need not.
            self.close()
            self._raw.count = 0

    @property
    def consumed(self) -> int:
        """Bytes read so far, before decompression."""
        return self._raw.count

    @property
    def stream(self) -> io.BufferedReader:
        """The decompressed bytes. A reader that uses these or `texts` calls `record_ended`."""
        if self._stream is None:
            self._raw = _Counted(self._open())
            plain = self._handles.enter_context(xopen(io.BufferedReader(self._raw), "rb", threads=0))
            self._guard = _Guarded(plain, self.name)
            self._stream = io.BufferedReader(self._guard, _HEAD_BYTES)
        return self._stream

    def read(self) -> Iterator[Any]:
        """The records, from the format's reader."""
        module, _, function = self.format.reader.partition(":")
        with self._handles:
            yield from getattr(import_module(f"rmotif.readers.{module}"), function or "read")(self)

    def record_ended(self) -> None:
        self._guard.count = 0

    def texts(self) -> Iterator[str]:
        """The text in large pieces, with every kind of line ending as a newline."""
        text = io.TextIOWrapper(self.stream, "utf-8-sig", "replace")
        while piece := text.read(_PIECE):
            yield piece

    def pieces(self, boundary: str = "\n", after_line: int = 0) -> Iterator[tuple[int, str]]:
        """The text, parted at newlines that open `boundary`, each piece with its first line's number."""
        line, rest = 1, ""
        for more in self.texts():
            rest += more
            while line <= after_line and "\n" in rest:
                line, rest = line + 1, rest.partition("\n")[2]
            if (cut := rest.rfind(boundary, max(0, len(rest) - len(more) - len(boundary)))) >= 0:
                piece, rest = rest[:cut], rest[cut + 1 :]
                self.record_ended()
                yield line, piece
                line += piece.count("\n") + 1
            elif len(rest) > MAX_RECORD_BYTES - 2 * _PIECE:
                raise self.error(TOO_LARGE, line)
        if rest and line > after_line:
            self.unended_line = None if rest.endswith("\n") else line + rest.count("\n")
            yield line, rest

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without its ending."""
        return numbered_lines(self.pieces())

    def entries(self) -> Iterator[tuple[int, list[str]]]:
        """The lines of each entry of a flat file whose entries end in `//`, with the first one's number."""
        entry: list[str] = []
        first = size = 0
        for number, line in self.lines():
            if line.startswith("//"):
                if entry:
                    yield first, entry
                entry, size = [], 0
            elif line := line.rstrip():
                if not entry:
                    first = number
                entry.append(line)
                if (size := size + len(line)) > MAX_RECORD_BYTES:
                    raise self.error(TOO_LARGE, first)
        if entry:
            raise self.error("the file ends inside this entry, before its `//`. Download or copy it again.", first)

    def notes(self) -> list[str]:
        return [f"{self.name}: {what}, left out: {count:,}." for what, count in self.left_out.items()]

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(self.name, problem, line)

    def unreadable(self, what: str, error: Exception, line: int | None) -> InputError:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200].rstrip(".")
        return self.error(f"cannot read {what}: {cause}. Correct or remove it.", line)

    @contextmanager
    def parsing(self, what: str, line: int | None = None) -> Iterator[None]:
        """Report a record that lacks a part, or has one of the wrong kind, as bad input."""
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, AssertionError) as error:
            raise self.unreadable(what, error, line) from error

    def close(self) -> None:
        self._handles.close()
        self._stream = None

    def _open(self) -> BinaryIO:
        if self._path is None:
            return sys.stdin.buffer
        try:
            return self._handles.enter_context(self._path.open("rb"))
        except IsADirectoryError:
            raise self.error("this is a folder. Name the files in it.") from None
        except FileNotFoundError:
            raise self.error("no such file. Check the path.") from None
        except OSError as error:
            raise self.error(f"cannot open the file ({error.strerror}).") from error


def numbered_lines(pieces: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for first, piece in pieces:
        yield from enumerate(piece.split("\n"), first)
