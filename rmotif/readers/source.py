"""One input file as a stream: plain or compressed, on disk or from a pipe, with a bound on the size of a record."""

import codecs
import io
import os
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from xopen import xopen

from rmotif.errors import InputError
from rmotif.readers.formats import recognise
from rmotif.readers.openings import Format
from rmotif.resources import granted_threads

MAX_RECORD_BYTES = 32 << 20
TOO_LARGE = (
    f"a record is larger than the limit of {MAX_RECORD_BYTES >> 20} MB. If it is DNA, call genes and pass the proteins."
)
_WORTH_READING_EARLY = 8 << 20
_SLABS_AHEAD = 24
_KEPT_BY_MALLOC = 31 << 20
_IN_CACHE = 1 << 19
_FLAWS_SHOWN = 3
_HEAD_BYTES = 1 << 17
_PIECE = 1 << 20
_PIECES_PER_SLAB = 10  # A slab is worked on as arrays, where each call has a fixed cost.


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
        self.encoding = "utf-8"  # As far as the text has been read.
        self.records = 0
        self.left_out: Counter[str] = Counter()
        self.remarks: list[str] = []
        self.flaws: list[InputError] = []  # What is wrong, but stops only the reading of training data.
        self.lacks_ec_column = False
        self.unended_line: int | None = None  # The last line, if the file stops without a line ending.
        self._handles = ExitStack()
        self._early: Iterator[Any] | None = None
        self._pool: ThreadPoolExecutor | None = None
        self._stream: io.BufferedReader | None = None
        try:
            self.head = next(self._decoded(io.BytesIO(self.stream.peek()), _HEAD_BYTES), b"").decode()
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
        """The decompressed bytes. A reader that uses these or `utf8` calls `record_ended` or `record_waits`."""
        if self._stream is None:
            self._raw = _Counted(self._open())
            plain = self._handles.enter_context(xopen(io.BufferedReader(self._raw), "rb", threads=0))
            self._guard = _Guarded(plain, self.name)
            self._stream = io.BufferedReader(self._guard, _HEAD_BYTES + 1024)
        return self._stream

    def read(self) -> Iterator[Any]:
        """The records, from the format's reader."""
        early, self._early = self._early, None
        return early or self._read()

    def read_early(self) -> None:
        """Begin on a large file of proteins now, and keep ahead of a caller who creates a database and fills it."""
        if not (self.format.in_columns and (self.size or 0) > _WORTH_READING_EARLY and granted_threads() > 1):
            return
        self._pool = pool = ThreadPoolExecutor(1)
        ask = partial(pool.submit, next, self._read(), None)
        asked = deque(ask() for _ in range(_SLABS_AHEAD))

        def answers() -> Iterator[Any]:
            while (columns := asked.popleft().result()) is not None:
                asked.append(ask())
                yield columns

        self._early = answers()

    def record_ended(self) -> None:
        self._guard.count = 0

    def record_waits(self, size: int, line: int) -> None:
        """So many bytes have been read of a record that has not ended yet."""
        self.record_ended()
        if size > MAX_RECORD_BYTES:
            raise self.error(TOO_LARGE, line)

    def utf8(self, size: int | None = None) -> Iterator[bytes]:
        """The text in UTF-8, a slab at a time, with every kind of line ending as a newline."""
        # Once glibc has freed so much at once, it reuses the memory of slabs instead of asking for fresh pages.
        bytes(_KEPT_BY_MALLOC)
        return self._decoded(self.stream, size or _PIECES_PER_SLAB * _PIECE)

    def slabs(
        self, boundary: bytes = b"\n", after_line: int = 0, size: int | None = None
    ) -> Iterator[tuple[int, memoryview]]:
        """`utf8`, parted at newlines that open `boundary`, each slab with its first line's number."""
        line, rest = 1, b""
        for more in self.utf8(size):
            rest += more
            while line <= after_line and b"\n" in rest:
                line, rest = line + 1, rest.partition(b"\n")[2]
            if (cut := rest.rfind(boundary, max(0, len(rest) - len(more) - len(boundary)))) >= 0:
                slab, rest = memoryview(rest)[:cut], rest[cut + 1 :]
                yield line, slab
                line += newlines(slab) + 1
            self.record_waits(len(rest), line)
        if rest and line > after_line:
            self.unended_line = None if rest.endswith(b"\n") else line + newlines(rest)
            yield line, memoryview(rest)

    def pieces(self, boundary: str = "\n", after_line: int = 0) -> Iterator[tuple[int, str]]:
        """Small `slabs`, as text."""
        return as_text(self.slabs(boundary.encode(), after_line, _PIECE))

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
        notes = [f"{self.name}: {what}, left out: {count:,}." for what, count in self.left_out.items()]
        notes += [f"{self.name}: {remark}" for remark in self.remarks]
        notes += [f"Warning: {flaw}" for flaw in self.flaws[:_FLAWS_SHOWN]]
        if (more := len(self.flaws) - _FLAWS_SHOWN) > 0:
            notes.append(f"{self.name}: {more:,} more such warnings.")
        return notes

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
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._handles.close()
        self._stream = None

    def _read(self) -> Iterator[Any]:
        module, _, function = self.format.reader.partition(":")
        with self._handles:
            yield from getattr(import_module(f"rmotif.readers.{module}"), function or "read")(self)

    def _decoded(self, stream: BinaryIO, size: int) -> Iterator[bytes]:
        after_return = False
        try:
            for slab in self._transcoded(_read_whole_characters(stream, size)):
                slab, after_return = slab.removeprefix(b"\n" if after_return else b""), slab.endswith(b"\r")
                yield slab.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in slab else slab
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 30) : error.end].decode(errors="replace")
            raise self.error(f"the text is cut short or mixes encodings, at {near!r}. Save it as UTF-8.") from None

    def _transcoded(self, slabs: Iterator[bytes]) -> Iterator[bytes]:
        for slab in slabs:
            if slab.isascii():  # Nearly every file is, and so neither pays for the import nor is copied.
                yield slab
                continue
            from ftfy import guess_bytes

            _, self.encoding = guess_bytes(slab)
            for text in codecs.iterdecode(chain([slab], slabs), self.encoding):
                yield text.removeprefix("\ufeff").encode()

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


def _read_whole_characters(stream: BinaryIO, size: int) -> Iterator[bytes]:
    while slab := stream.read(size):
        while slab[-1] >= 0x80 and len(slab) < size + 1024 and (more := stream.read(2)):
            slab += more
        yield slab


def newlines(text: bytes | memoryview) -> int:
    data = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(data[at : at + _IN_CACHE] == ord("\n"))) for at in range(0, len(data), _IN_CACHE))


def as_text(slabs: Iterable[tuple[int, memoryview]]) -> Iterator[tuple[int, str]]:
    return ((line, str(slab, "utf-8")) for line, slab in slabs)


def numbered_lines(pieces: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for first, piece in pieces:
        yield from enumerate(piece.split("\n"), first)
