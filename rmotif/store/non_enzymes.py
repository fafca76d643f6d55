"""FASTA has no place for EC numbers, so in a reference it leaves open whether its proteins are non-enzymes.

The user settles that for a file with a table that names its proteins, or with `train --non-enzymes`.
"""

from contextlib import closing

from rmotif.readers.formats import EC_TABLE, FASTA, WITH_SEQUENCES
from rmotif.readers.source import Source
from rmotif.store.connection import Connection
from rmotif.store.statements import statement

_FORMATS = [FASTA.name, *WITH_SEQUENCES]


def open_question(connection: Connection, include_unreviewed: bool = False) -> str | None:
    """What the user has yet to say, if anything."""
    unsaid = _unsaid(connection, include_unreviewed)
    if not unsaid:
        return None
    files = ", ".join(f"{location} ({proteins:,} proteins)" for _, _, location, proteins in unsaid[:5])
    return (
        f"The reference has no EC number for any protein of {files}{', ...' * (len(unsaid) > 5)}, and training must "
        "know what they are. If they are enzymes, load a table of their ids and EC numbers with them: "
        "`rmotif load TABLE --batch reference`. If they are non-enzymes, say so: `rmotif train --non-enzymes`."
    )


def confirm(connection: Connection, ids: list[str] | None = None) -> None:
    """Record that the files in question hold non-enzymes: all, or those that have one of these ids."""
    for batch_key, source_key, _, _ in _unsaid(connection, True):
        source = {"batch_key": batch_key, "source_key": source_key, "ids": ids}
        connection.execute(statement("running/confirm_non_enzymes"), source)


def note_tables(connection: Connection, sides: list[Source]) -> None:
    """An empty cell in a table of EC numbers says that its protein is a non-enzyme, and leaves no row in the store."""
    for table in sides:
        if table.format is EC_TABLE and table.size is not None and _unsaid(connection, True):
            with closing(Source(table.location)) as again:
                confirm(connection, [name for rows in again.read() for name in rows["protein_id"].to_pylist()])


def _unsaid(connection: Connection, include_unreviewed: bool) -> list[tuple[int, int, str, int]]:
    return connection.execute(statement("running/sources_without_ecs"), [_FORMATS, include_unreviewed]).fetchall()
