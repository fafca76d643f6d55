"""What `export` can write, and the queries that feed each writer."""

from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa

from rmotif.calling.model import current_model
from rmotif.constants import REFERENCE, File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.running.on_demand import annotated
from rmotif.store.connection import Connection, connect
from rmotif.store.statements import statement
from rmotif.writers import arff, portable, prosite, tables, urml
from rmotif.writers.additions import NINE_IN_TEN
from rmotif.writers.calls import EXTENSIONS, check_confidence, open_calls
from rmotif.writers.destination import as_destination, choose_format, open_output, refuse_to_replace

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


class Options(NamedTuple):
    batch: str | None
    min_confidence: float | None
    one_row_per_protein: bool
    template: File | None
    clade: int | str | None


def export(
    path: Path, what: str | None, output: File | None, format: str | None, options: Options, progress: Progress
) -> None:
    destination = as_destination(output)
    what, format = _choose(what, destination, format)
    for name, value in options._asdict().items():
        if value is not None and value is not False and name not in _OPTIONS.get(what, ()):
            raise RmotifError(f"--{name.replace('_', '-')} does not apply to an export of the {what}.")
    refuse_to_replace(destination, [path])
    if what == "calls":
        _calls(path, destination, format, options, progress)
        return
    with connect(path) as connection, open_output(destination) as file:
        if what == "motifs":
            _motifs(connection, file, format)
        elif what == "rules":
            _rules(connection, file, format, options.min_confidence)
        elif what == "transactions":
            _transactions(connection, file, options.batch or REFERENCE, options.clade)
        else:
            current_model(connection)
            portable.write(file, connection)


def _choose(what: str | None, destination: Path | None, format: str | None) -> tuple[str, str]:
    """What to export and in which format, where either may follow from the other."""
    if what is not None:
        if what.lower() not in FORMATS:
            raise RmotifError(f"Cannot export {what!r}. Choose one of: {', '.join(FORMATS)}.")
        return what.lower(), choose_format(destination, format, FORMATS[what.lower()])
    every = {name: suffixes for formats in FORMATS.values() for name, suffixes in formats.items()}
    format = choose_format(destination, format, every)
    return next(what for what, formats in FORMATS.items() if format in formats), format


def _calls(path: Path, destination: Path | None, format: str, options: Options, progress: Progress) -> None:
    with (
        annotated(path, options.batch, progress) as (connection, batch),
        open_calls(
            destination,
            format,
            min_confidence=options.min_confidence,
            one_row_per_protein=options.one_row_per_protein,
            template=Path(options.template).expanduser() if options.template else None,
            inputs=[Path(file) for (file,) in connection.execute(statement("export/sources"), [batch]).fetchall()],
            progress=progress,
        ) as writer,
    ):
        query = "export/calls_with_proteins" if writer.needs_proteins else "export/calls"
        ((proteins,),) = connection.execute("SELECT count(*) FROM proteins WHERE batch = ?", [batch]).fetchall()
        for low in range(0, proteins, _PROTEINS_AT_ONCE):
            writer.write(_stream(connection, query, batch=batch, low=low, high=low + _PROTEINS_AT_ONCE).read_all())


def _motifs(connection: Connection, file: BinaryIO, format: str) -> None:
    model_id, _ = current_model(connection)
    rows = _stream(connection, "export/motifs")
    if format == "prosite":
        prosite.write(file, model_id, rows)
    else:
        _write_table(file, format, rows)


def _rules(connection: Connection, file: BinaryIO, format: str, min_confidence: float | None) -> None:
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


def _transactions(connection: Connection, file: BinaryIO, batch: str, clade: int | str | None) -> None:
    from rmotif.constants import ALL_ORGANISMS
    from rmotif.rules.settings import preset
    from rmotif.store import taxa

    taxon_id = ALL_ORGANISMS if clade is None else taxa.known(connection).find(clade)
    parameters = {"batch": batch, "clade": taxon_id, "ignored_types": list(preset("paper").ignored_types)}
    enzymes = connection.execute(statement("export/arff_enzymes"), parameters).fetchall()
    if not enzymes:
        among = "" if clade is None else f" in the clade {clade}"
        raise RmotifError(f"No batch {batch!r} has a protein{among} with InterPro entries and a single EC number.")
    arff.write(file, f"{batch} {clade or 'all'}", enzymes)


def _stream(connection: Connection, query: str, **parameters: object) -> pa.RecordBatchReader:
    return connection.sql(statement(query), params=parameters).to_arrow_reader(_ROWS_AT_ONCE)


def _write_table(file: BinaryIO, format: str, rows: pa.RecordBatchReader) -> None:
    with tables.open_table(file, format, rows.schema) as write:
        for batch in rows:
            write(pa.Table.from_batches([batch]))
