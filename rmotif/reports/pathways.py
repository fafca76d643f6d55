"""How much of each pathway some batches have, read from the views in sql/views/metabolism."""

from collections.abc import Sequence
from pathlib import Path

from rmotif.constants import File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.reports import reading
from rmotif.reports.rows import Rows
from rmotif.running.on_demand import annotated
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import Wanted
from rmotif.store.statements import statement
from rmotif.writers import tables
from rmotif.writers.destination import as_destination, choose_format, open_output, refuse_to_replace

COUNTING_VIEWS = ("annotated_batches", "batch_ecs", "step_states", "pathways")
STEP_VIEWS = ("ec_evidence", *COUNTING_VIEWS, "batch_subunits", "pathway_steps", "pathway_gaps")
HOW_TO_LOAD = (
    "`rmotif fetch` brings UniPathway's. Or pass its upa.obo, or your own table of pathway, step and ec, "
    "to `rmotif load`."
)


def pathways(
    path: Path,
    wanted: Wanted,
    output: File | None,
    format: str | None,
    which: str | Sequence[str] | None,
    steps: bool,
    min_confidence: float | None,
    progress: Progress,
) -> Rows:
    destination = as_destination(output)
    format = choose_format(destination, format, tables.EXTENSIONS)
    refuse_to_replace(destination, database=path)
    with connect(path) as connection:
        ids = _choose(connection, [which] if isinstance(which, str) else which or ())
    with annotated(path, wanted, progress) as (connection, batches, notes):
        reading.demote_below(connection, min_confidence)
        reading.focus(connection, batches, STEP_VIEWS if steps else COUNTING_VIEWS)
        query = statement("reports/steps" if steps else "reports/pathways")
        table = connection.sql(query, params={"batches": batches, "pathway_ids": ids}).to_arrow_table()
        notes += shortcomings(connection)
    if output is not None:
        with open_output(destination) as file:
            tables.write_whole(file, format, table.to_reader())
    return Rows("Steps of pathways" if steps else "Pathways", table, notes)


def shortcomings(connection: Connection) -> list[str]:
    """Without these vocabularies, steps would seem to be missing for no reason."""
    notes = []
    if not reading.is_empty(connection, "stored_steps WHERE source = 'UniPathway'"):
        if reading.is_empty(connection, "enzymes WHERE state = 'transferred'"):
            notes.append("UniPathway's EC numbers are those of 2015. Load enzyme.dat to follow those renumbered since.")
        if reading.is_empty(connection, "rhea_links"):
            notes.append("Load Rhea's rhea2xrefs.tsv too, so that other enzymes of a step's reaction count.")
    return notes


def _choose(connection: Connection, asked: Sequence[str]) -> list[str] | None:
    """The ids of the pathways asked for by id, or by words of their names."""
    known = connection.execute("SELECT DISTINCT pathway_id, pathway, part_of FROM pathway_definitions").fetchall()
    if not known:
        raise RmotifError(f"The database has no pathways. {HOW_TO_LOAD}")
    ids = []
    for text in asked:
        wanted = text.strip().casefold().removeprefix("upa:")
        exact = [key for key, name, _ in known if wanted in (key.casefold(), name.casefold())]
        names = ((key, f"{name} {part_of or ''}".casefold()) for key, name, part_of in known)
        found = exact or [key for key, name in names if wanted and all(word in name for word in wanted.split())]
        if not found:
            raise RmotifError(
                f"There is no pathway {text!r}. Give an id such as {min(known)[0]!r}, or words of a name. "
                "`rmotif pathways` without --pathway lists them all."
            )
        ids += found
    return ids or None
