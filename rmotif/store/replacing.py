"""Putting a newly loaded batch in the place of an older one, without losing a reference that was costly to get."""

import re
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.readers.chunks import to_chunk
from rmotif.readers.records import with_columns
from rmotif.readers.taxonomy import Taxonomy
from rmotif.store import batches, names
from rmotif.store.connection import Connection, connect, transaction
from rmotif.store.statements import statement

_SET_ASIDE = re.compile(r"(.+)-previous(?:-\d+)?")


def has_same_content(connection: Connection, old_key: int, new_key: int) -> bool:
    query = "SELECT DISTINCT fingerprint, taxon_id FROM stored_batches WHERE batch_key IN (?, ?)"
    return len(connection.execute(query, [old_key, new_key]).fetchall()) == 1


def keep_old(connection: Connection, old_key: int, new_key: int) -> None:
    """Drop a new batch that equals the old one, whose calls then stay. Only its sources and names are taken over."""
    connection.execute(statement("loading/take_names"), {"old_key": old_key, "new_key": new_key})
    connection.execute("DELETE FROM stored_sources WHERE batch_key = ?", [old_key])
    connection.execute("UPDATE stored_sources SET batch_key = ? WHERE batch_key = ?", [old_key, new_key])
    batches.delete(connection, new_key)


def set_aside(connection: Connection, old_key: int, name: str) -> str:
    """Rename the old batch to `<name>-previous`, numbered if that is taken, unless such a copy of it exists."""
    taken = dict(connection.execute("SELECT name, batch_key FROM stored_batches").fetchall())
    for other, key in taken.items():
        if other.startswith(f"{name}-previous") and has_same_content(connection, key, old_key):
            batches.delete(connection, old_key)
            return str(other)
    numbered = (f"{name}-previous" + (f"-{number}" if number > 1 else "") for number in count(1))
    free = next(candidate for candidate in numbered if candidate not in taken)
    connection.execute("UPDATE stored_batches SET name = ? WHERE batch_key = ?", [free, old_key])
    return free


def restore(path: Path, kept: str, progress: Progress) -> str:
    with connect(path, write=path.exists()) as connection, transaction(connection):
        name, displaced = _swap(connection, kept)
        if name == REFERENCE:
            names.refresh(connection)
    kept = f" The one that it replaces is kept as {displaced!r}." if displaced else ""
    advice = " Run `rmotif train` to learn from it." if name == REFERENCE else ""
    progress.note(f"Restored the batch {name!r}.{kept}{advice}")
    return name


def _swap(connection: Connection, kept: str) -> tuple[str, str | None]:
    """Give a batch that was set aside its name back. Returns that name, and the new name of the batch that had it."""
    kept_key, named = batches.find(connection, kept), _SET_ASIDE.fullmatch(kept)
    if kept_key is None or named is None:
        ready = connection.execute("SELECT name FROM stored_batches WHERE state = 'ready' ORDER BY 1").fetchall()
        choices = ", ".join(name for (name,) in ready if _SET_ASIDE.fullmatch(name)) or "none"
        raise RmotifError(f"{kept!r} is not a batch that was set aside. Those that were: {choices}.")
    name, present_key = named[1], batches.find(connection, named[1])
    connection.execute("UPDATE stored_batches SET name = ? WHERE batch_key = ?", [name, kept_key])
    return name, None if present_key is None else set_aside(connection, present_key, name)


def carry_additions(connection: Connection, old_key: int, new_key: int, shift: int, taxonomy: Taxonomy) -> list[str]:
    """Add to a newly fetched batch what the user had added to the old one. Returns notes for the user."""
    keys = {"old_key": old_key, "new_key": new_key}
    own = connection.sql(statement("loading/own_additions"), params=keys).to_arrow_table()
    clashing = own.filter(own["clashes"])["protein_id"].to_pylist()
    own = own.filter(pc.invert(own["clashes"])).combine_chunks()
    notes = []
    if len(own):
        size = batches.counts(connection, new_key)
        fetched = own["fetched_ordinal"].fill_null(-1).to_numpy()
        ordinals = np.where(fetched < 0, size.proteins + np.cumsum(fetched < 0) - 1, fetched)
        sources = pc.unique(own["source_key"]).to_pylist()
        own = with_columns(own, source_key=pc.add(own["source_key"], pa.scalar(shift, pa.int32())))
        batches.store_chunk(connection, new_key, to_chunk(own, ordinals, size.proteins, size.next_chunk, taxonomy))
        connection.execute(statement("loading/copy_sources"), keys | {"shift": shift, "source_keys": sources})
        notes.append(f"Your own additions are kept: {len(own):,} proteins.")
    if clashing:
        notes.append(
            f"Not carried over, since UniProt has another sequence under the id: {len(clashing):,} of your own "
            f"proteins, such as {clashing[0]!r}. Load them again under ids of their own."
        )
    return notes
