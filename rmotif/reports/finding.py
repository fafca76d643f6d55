"""The proteins that have an activity or might have it, across batches."""

import re
from pathlib import Path
from types import SimpleNamespace

from rmotif import ec
from rmotif.constants import File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.reports import reading
from rmotif.reports.rows import Rows
from rmotif.running.on_demand import annotated
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import Wanted, is_reference, listed
from rmotif.store.statements import statement
from rmotif.writers import fasta, tables
from rmotif.writers.calls import check_confidence
from rmotif.writers.destination import as_destination, choose_format, open_output, refuse_to_replace

_FORMATS = {**tables.EXTENSIONS, "fasta": (".faa", ".fasta", ".fa")}
_NUMBERS = re.compile(r"(?i)(?:\s*(?:E\.?C\.?[\s:]*)?\d[\d.n*x-]*[,;]?)++\s*|\s*(?:EC[\s:]*)?\d+\.\d+\.\S*\s*")


def find(
    path: Path,
    query: str,
    wanted: Wanted,
    output: File | None,
    format: str | None,
    min_confidence: float | None,
    progress: Progress,
) -> Rows:
    destination = as_destination(output)
    format = choose_format(destination, format, _FORMATS)
    refuse_to_replace(destination, database=path)
    check_confidence(min_confidence)
    words = [] if _NUMBERS.fullmatch(query) else re.findall(r"[^\W_]+", query.lower())
    with connect(path) as connection:
        named = dict(connection.execute(statement("finding/named_ecs"), {"words": words}).fetchall()) if words else {}
        numbers, notes = ([*named], []) if words else _by_number(connection, query)
        notes += _cannot_call(connection, numbers)
        wanted = wanted or _all_with_calls(connection)
    with annotated(path, wanted, progress) as (connection, batches, caveats):
        parameters = {"batches": batches, "ecs": numbers, "words": words, "min_confidence": min_confidence or 0}
        parameters["by_synonym"] = [number for number in named if named[number]]
        table = connection.sql(statement("finding/proteins"), params=parameters).to_arrow_table()
        if not len(table):
            if not numbers and words:
                _refuse_unknown_words(connection, query, words)
            notes.insert(0, f"No protein in {listed(batches, 5)} is a call or a candidate for {query!r}.")
    if output is not None:
        with open_output(destination) as file:
            if format == "fasta":
                fasta.write(file, table)
            else:
                tables.write_whole(file, format, table.drop_columns("sequence").to_reader())
    return Rows(f"Proteins for {query}", table, notes + caveats)


def _all_with_calls(connection: Connection) -> list[str]:
    names = connection.execute("SELECT batch FROM annotated_batches ORDER BY batch").fetchall()
    return [name for (name,) in names if not is_reference(name)]


def _by_number(connection: Connection, query: str) -> tuple[list[str], list[str]]:
    """The present numbers to look for, and what to say about them."""
    try:
        asked = ec.parse(re.sub(r"\.[*xX]", ".-", query))
    except ec.BadEc as error:
        raise RmotifError(str(error)) from None
    if not asked:
        raise RmotifError("Give an EC number, a class such as 2.7.1.-, or words of an enzyme's name.")
    numbers: list[str] = []
    notes = []
    for number in asked:
        (it,) = reading.fetch(connection, SimpleNamespace, "number", ec=number)
        if it.successors:
            how = "split into different activities:" if len(it.successors) > 1 else "transferred to"
            notes.append(f"{number} has been {how} {listed(it.successors)}.")
        elif it.state == "deleted":
            raise RmotifError(f"ENZYME has deleted {number}, with no successor. Search by words of its name instead.")
        elif it.is_unknown:
            raise RmotifError(
                f"Unknown EC number {number}: the ENZYME release that is loaded does not list it, "
                "and this model cannot call it. Check the number, or load a newer enzyme.dat."
            )
        numbers += it.successors or [number]
    return numbers, notes


def _cannot_call(connection: Connection, numbers: list[str]) -> list[str]:
    missing = [number for (number,) in connection.execute(statement("finding/uncallable"), {"ecs": numbers}).fetchall()]
    if not missing:
        return []
    return [
        f"This model cannot call {listed(missing, 8)}: no protein in its reference has "
        f"{'that number' if len(missing) == 1 else 'those numbers'}, so finding none does not show absence. "
        "Search its class for relatives, or add a known enzyme to the reference and train again."
    ]


def _refuse_unknown_words(connection: Connection, query: str, words: list[str]) -> None:
    if not connection.execute(statement("finding/named_members"), {"words": words}).fetchall():
        advice = " ENZYME's names are not loaded: `rmotif load enzyme.dat`." * reading.is_empty(connection, "enzymes")
        raise RmotifError(f"No enzyme's name has the words {query!r}. Try fewer, or an EC number.{advice}")
