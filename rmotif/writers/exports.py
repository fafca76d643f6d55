"""What `export` can write, and the queries that feed each writer."""

from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from rmotif.calling.model import current_model
from rmotif.errors import RmotifError
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.writers import arff, portable, prosite, tables, urml
from rmotif.writers.additions import NINE_IN_TEN
from rmotif.writers.calls import EXTENSIONS, CallsWriter, check_confidence
from rmotif.writers.destination import choose_format

# The first format of each is its default.
FORMATS: dict[str, dict[str, tuple[str, ...]]] = {
    "calls": EXTENSIONS,
    "motifs": {"prosite": (".dat", ".prosite"), **tables.EXTENSIONS},
    "rules": {**tables.EXTENSIONS, "urml": (".xml", ".urml")},
    "transactions": {"arff": (".arff",)},
    "model": {"duckdb": (".duckdb", ".ddb", ".db")},
}
_OPTIONS = {
    "calls": {"batch", "min_confidence", "one_row_per_protein", "template"},
    "rules": {"min_confidence"},
    "transactions": {"batch", "clade"},
}
_ROWS_AT_ONCE = 65_536
_PROTEINS_AT_ONCE = 100_000


def choose(what: str | None, destination: Path | None, format: str | None) -> tuple[str, str]:
    """What to export and in which format, where either may follow from the other."""
    if what is not None:
        if what.lower() not in FORMATS:
            raise RmotifError(f"Cannot export {what!r}. Choose one of: {', '.join(FORMATS)}.")
        return what.lower(), choose_format(destination, format, FORMATS[what.lower()])
    every = {name: suffixes for formats in FORMATS.values() for name, suffixes in formats.items()}
    format = choose_format(destination, format, every)
    return next(what for what, formats in FORMATS.items() if format in formats), format


def check_options(what: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and name not in _OPTIONS.get(what, ()):
            raise RmotifError(f"--{name.replace('_', '-')} does not apply to an export of the {what}.")


def source_files(connection: Connection, batch: str) -> list[Path]:
    return [Path(location) for (location,) in connection.execute(statement("export/sources"), [batch]).fetchall()]


def calls(connection: Connection, batch: str, writer: CallsWriter) -> None:
    query = "export/calls_with_proteins" if writer.needs_proteins else "export/calls"
    ((proteins,),) = connection.execute("SELECT count(*) FROM proteins WHERE batch = ?", [batch]).fetchall()
    for low in range(0, proteins, _PROTEINS_AT_ONCE):
        writer.write(_stream(connection, query, batch=batch, low=low, high=low + _PROTEINS_AT_ONCE).read_all())


def motifs(connection: Connection, file: BinaryIO, format: str) -> None:
    model_id, _ = current_model(connection)
    rows = _stream(connection, "export/motifs")
    if format == "prosite":
        prosite.write(file, model_id, rows)
    else:
        _write_table(file, format, rows)


def rules(connection: Connection, file: BinaryIO, format: str, min_confidence: float | None) -> None:
    model_id, _ = current_model(connection)
    check_confidence(min_confidence)
    if format != "urml":
        _write_table(file, format, _stream(connection, "export/rules", min_confidence=min_confidence or 0))
        return
    cut, doubt = (NINE_IN_TEN, 1) if min_confidence is None else (min_confidence, 0)
    chosen = _stream(connection, "export/urml_rules", min_confidence=cut, doubt=doubt).read_all()
    if not len(chosen):
        raise RmotifError(
            f"The model has no InterPro rule with a confidence of {cut:g}, and a URML file cannot be empty. "
            "Lower --min-confidence, or train on entries that have InterPro cross-references."
        )
    urml.write(file, model_id, chosen.to_batches(_ROWS_AT_ONCE))


def transactions(connection: Connection, file: BinaryIO, batch: str, clade: int | str | None) -> None:
    from rmotif.rules.settings import ALL_ORGANISMS, preset
    from rmotif.store import taxa

    taxon_id = ALL_ORGANISMS if clade is None else taxa.known(connection).find(clade)
    parameters = {"batch": batch, "clade": taxon_id, "ignored_types": list(preset("paper").ignored_types)}
    enzymes = connection.execute(statement("export/arff_enzymes"), parameters).fetchall()
    if not enzymes:
        among = "" if clade is None else f" in the clade {clade}"
        raise RmotifError(f"No batch {batch!r} has a protein{among} with InterPro entries and a single EC number.")
    arff.write(file, f"{batch} {clade or 'all'}", enzymes)


def model(connection: Connection, file: BinaryIO) -> None:
    current_model(connection)
    portable.write(file, connection)


def _stream(connection: Connection, query: str, **parameters: object) -> pa.RecordBatchReader:
    return connection.sql(statement(query), params=parameters).to_arrow_reader(_ROWS_AT_ONCE)


def _write_table(file: BinaryIO, format: str, rows: pa.RecordBatchReader) -> None:
    with tables.open_table(file, format, rows.schema) as write:
        for batch in rows:
            write(pa.Table.from_batches([batch]))
