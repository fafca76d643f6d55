"""Which batch an input belongs in. The same input keeps its batch, and other input never takes its place unasked."""

import re
import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
from rmotif.readers.chunks import Chunk
from rmotif.store import batches, replacing
from rmotif.store.connection import Connection
from rmotif.store.statements import statement

_COMPRESSIONS = (".gz", ".bgz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class _Contents:
    key: int
    name: str
    fingerprint: str
    proteins: int
    locations: list[str] | None


@dataclass(frozen=True)
class Naming:
    """`location` is the first file's. Without a `given` name, the batch takes that file's, numbered if it is taken."""

    location: str
    given: str | None
    replace: bool

    def accepts(self, name: str) -> bool:
        if self.given is not None:
            return name == self.given
        return name != REFERENCE and re.fullmatch(rf"{re.escape(self.stem)}(-\d+)?", name) is not None

    def provisional(self, connection: Connection) -> str:
        """The name of the batch until it has been read to its end, when what it holds decides."""
        if self.given is not None:
            return self.given
        from_here = [old.name for old in self._rivals(connection) if (old.locations or [])[:1] == [self.location]]
        return from_here[-1] if from_here else self._free(connection, None)

    def unrivalled(self, connection: Connection, own_key: int | None) -> str | None:
        """The batch's name, if that does not depend on what it holds."""
        finished = connection.execute("SELECT name FROM stored_batches WHERE state = 'ready'").fetchall()
        return (
            None if any(self.accepts(name) for (name,) in finished) else self.given or self._free(connection, own_key)
        )

    def foresee(self, connection: Connection, own_key: int | None, first: Chunk, locations: list[str]) -> str:
        """What `settle` will say, told from the first chunk. A name that is taken is refused now, not hours later."""
        rivals = self._rivals(connection)
        alike = [old for old in rivals if _checksum(connection, old.key, len(first)) == _checksum_of(connection, first)]
        if self.given is not None:
            for old in () if self.replace else rivals:
                if old not in alike:
                    raise self._taken()
                if set(locations) < set(old.locations or ()):
                    raise RmotifError(
                        f"The batch {old.name!r} holds this input and more. To annotate all that it holds, give no "
                        f"file: `rmotif annotate --batch {shlex.quote(old.name)}`. To keep only this, pass --replace."
                    )
            return self.given
        query = "SELECT batch_key FROM stored_chunks WHERE chunk = 0 AND digest = ?"
        same_start = connection.execute(query, [first.digest]).fetchall() if alike else []
        alike = [old for old in alike if (old.proteins == len(first)) == first.is_last]
        if first.is_last:
            same = [old for old in alike if old.fingerprint == batches.fingerprint([first.digest])]
        else:
            same = [old for old in reversed(alike) if (old.key,) in same_start]
        held_by = same[0] if same else self._predecessor(rivals, alike, locations)
        return held_by.name if held_by else self._free(connection, own_key)

    def settle(self, connection: Connection, batch_key: int) -> tuple[int, str]:
        """Name a batch that has just been finished. Returns the key and name of the batch that holds its proteins."""
        finished = _finished(connection)
        [new] = [batch for batch in finished if batch.key == batch_key]
        rivals = [old for old in finished if old.key != batch_key and self.accepts(old.name)]
        for old in rivals:
            if old.fingerprint == new.fingerprint:
                _move_runs(connection, new.key, old.key)
                replacing.keep_old(connection, old.key, new.key)
                return old.key, old.name
        alike = [
            old
            for old in rivals
            if old.proteins == new.proteins
            and _checksum(connection, old.key, new.proteins) == _checksum(connection, new.key, new.proteins)
        ]
        if predecessor := self._predecessor(rivals, alike, new.locations or []):
            if predecessor in alike:
                batches.outdate_calls(connection, predecessor.key)
                _move_runs(connection, predecessor.key, new.key)
            return self._succeed(connection, predecessor, new)
        if rivals and self.given is not None:
            raise self._taken()
        return _named(connection, new.key, self.given or self._free(connection, new.key))

    def _predecessor(self, rivals: list[_Contents], alike: list[_Contents], locations: list[str]) -> _Contents | None:
        """The batch to replace. Those that are `alike` have the same proteins, now perhaps with more beside them."""
        for old in alike:
            if self.replace or _came_from(old, locations):
                return old
        for old in reversed(rivals):
            if self.replace and (self.given is not None or (old.locations or [])[:1] == [self.location]):
                return old
        return None

    @property
    def stem(self) -> str:
        return without_compression(Path("stdin" if self.location == "-" else self.location)).stem

    def _rivals(self, connection: Connection) -> list[_Contents]:
        return [batch for batch in _finished(connection) if self.accepts(batch.name)]

    def _free(self, connection: Connection, own_key: int | None) -> str:
        others = connection.execute("SELECT name FROM stored_batches WHERE batch_key IS DISTINCT FROM ?", [own_key])
        taken = {REFERENCE, *(name for (name,) in others.fetchall())}
        names = (self.stem + (f"-{number}" if number > 1 else "") for number in count(1))
        return next(name for name in names if name not in taken)

    def _succeed(self, connection: Connection, old: _Contents, new: _Contents) -> tuple[int, str]:
        if old.name == REFERENCE:
            replacing.set_aside(connection, old.key, REFERENCE)
        else:
            batches.delete(connection, old.key)
        return _named(connection, new.key, old.name)

    def _taken(self) -> RmotifError:
        return RmotifError(
            f"The batch {self.given!r} exists, and holds other input. Choose another name, or pass --replace to put "
            f"this in its place. To add to it, use `rmotif load`; to annotate it as it is, give no file."
        )


def without_compression(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() in _COMPRESSIONS else file


def _finished(connection: Connection) -> list[_Contents]:
    return [_Contents(*row) for row in connection.execute(statement("running/batch_contents")).fetchall()]


def _came_from(old: _Contents, locations: list[str]) -> bool:
    """Whether all of the old batch's files were read for the new one. Standard input is another file each time."""
    return set(old.locations or ()) <= set(locations) and (old.locations or []).count("-") < 2


def _checksum(connection: Connection, batch_key: int, proteins: int) -> object:
    first = {"batch_key": batch_key, "proteins": proteins}
    return connection.execute(statement("running/protein_checksum"), first).fetchall()


def _checksum_of(connection: Connection, chunk: Chunk) -> object:
    return connection.from_arrow(chunk.proteins).sum("hash(ordinal, protein_id, sequence)").fetchall()


def _move_runs(connection: Connection, from_key: int, to_key: int) -> None:
    connection.execute("UPDATE runs SET batch_key = ? WHERE batch_key = ?", [to_key, from_key])


def _named(connection: Connection, batch_key: int, name: str) -> tuple[int, str]:
    connection.execute("UPDATE stored_batches SET name = ? WHERE batch_key = ?", [name, batch_key])
    return batch_key, name
