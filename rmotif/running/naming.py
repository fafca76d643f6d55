"""Which batch an input belongs in. The same input keeps its batch, and other input never takes its place unasked."""

import re
import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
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
        return name != REFERENCE and re.fullmatch(rf"{re.escape(self._stem)}(-\d+)?", name) is not None

    def provisional(self, connection: Connection) -> str:
        """The name of the batch until it has been read to its end, when what it holds decides."""
        if self.given is not None:
            return self.given
        from_here = [old.name for old in self._rivals(connection) if (old.locations or [])[:1] == [self.location]]
        return from_here[-1] if from_here else self._free(connection, None)

    def refuse_early(self, connection: Connection, batch_key: int, proteins: int, locations: list[str]) -> None:
        """After the first chunk, so that a name that is taken is not refused hours later."""
        if self.given is not None and not self.replace:
            for old in self._rivals(connection):
                if not _start_alike(connection, old.key, batch_key, proteins):
                    raise self._taken()
                if set(locations) < set(old.locations or ()):
                    raise RmotifError(
                        f"The batch {old.name!r} holds this input and more. To annotate all that it holds, give no "
                        f"file: `rmotif annotate --batch {shlex.quote(old.name)}`. To keep only this, pass --replace."
                    )

    def settle(self, connection: Connection, batch_key: int) -> tuple[int, str]:
        """Name a batch that has just been finished. Returns the key and name of the batch that holds its proteins."""
        [new] = [batch for batch in _finished(connection) if batch.key == batch_key]
        rivals = [old for old in self._rivals(connection) if old.key != batch_key]
        for old in rivals:
            if old.fingerprint == new.fingerprint:
                _move_runs(connection, new.key, old.key)
                replacing.keep_old(connection, old.key, new.key)
                return old.key, old.name
        for old in rivals:
            # The same proteins from the same files, now perhaps with more beside them.
            loses_nothing = self.replace or _came_from(old, new)
            if (
                loses_nothing
                and old.proteins == new.proteins
                and _start_alike(connection, old.key, new.key, new.proteins)
            ):
                batches.outdate_calls(connection, old.key)
                _move_runs(connection, old.key, new.key)
                return self._succeed(connection, old, new)
        for old in reversed(rivals):
            if self.replace and (self.given is not None or (old.locations or [])[:1] == [self.location]):
                return self._succeed(connection, old, new)
        if rivals and self.given is not None:
            raise self._taken()
        return _named(connection, new.key, self.given or self._free(connection, new.key))

    @property
    def _stem(self) -> str:
        name = Path("stdin" if self.location == "-" else self.location)
        return (name.with_suffix("") if name.suffix.lower() in _COMPRESSIONS else name).stem

    def _rivals(self, connection: Connection) -> list[_Contents]:
        return [batch for batch in _finished(connection) if self.accepts(batch.name)]

    def _free(self, connection: Connection, own_key: int | None) -> str:
        others = connection.execute("SELECT name FROM stored_batches WHERE batch_key IS DISTINCT FROM ?", [own_key])
        taken = {REFERENCE, *(name for (name,) in others.fetchall())}
        names = (self._stem + (f"-{number}" if number > 1 else "") for number in count(1))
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


def _finished(connection: Connection) -> list[_Contents]:
    return [_Contents(*row) for row in connection.execute(statement("running/batch_contents")).fetchall()]


def _came_from(old: _Contents, new: _Contents) -> bool:
    """Whether all of the old batch's files were read for the new one. Standard input is another file each time."""
    return set(old.locations or ()) <= set(new.locations or ()) and (old.locations or []).count("-") < 2


def _start_alike(connection: Connection, one_key: int, other_key: int, proteins: int) -> bool:
    one, other = (
        connection.execute(statement("running/protein_checksum"), {"batch_key": key, "proteins": proteins}).fetchall()
        for key in (one_key, other_key)
    )
    return one == other


def _move_runs(connection: Connection, from_key: int, to_key: int) -> None:
    connection.execute("UPDATE runs SET batch_key = ? WHERE batch_key = ?", [to_key, from_key])


def _named(connection: Connection, batch_key: int, name: str) -> tuple[int, str]:
    connection.execute("UPDATE stored_batches SET name = ? WHERE batch_key = ?", [name, batch_key])
    return batch_key, name
