"""What `export` can write, and the queries that feed each writer."""

import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.model import current_model
from rmotif.constants import REFERENCE, File
from rmotif.errors import RmotifError
from rmotif.progress import Progress
from rmotif.reports import reading
from rmotif.running.on_demand import annotated
from rmotif.store.calibration import caveat
from rmotif.store.connection import Connection, connect
from rmotif.store.selection import Wanted, listed, select_batches
from rmotif.store.statements import statement
from rmotif.writers import arff, gaf, genome, portable, prosite, tables, urml
from rmotif.writers.additions import NINE_IN_TEN
from rmotif.writers.calls import EXTENSIONS, check_confidence, open_calls
from rmotif.writers.destination import as_destination, choose_format, open_output, refuse_to_replace

# The first format of each is its default.
FORMATS: dict[str, dict[str, tuple[str, ...]]] = {
    "calls": {**EXTENSIONS, "gaf": (".gaf",)},
    "matrix": tables.EXTENSIONS,
    "reactions": tables.EXTENSIONS,
    "motifs": {"prosite": (".dat", ".prosite"), **tables.EXTENSIONS},
    "rules": {**tables.EXTENSIONS, "urml": (".xml", ".urml")},
    "transactions": {"arff": (".arff",)},
    "model": {"duckdb": (".duckdb", ".ddb", ".db")},
}
_OPTIONS = {
    "calls": {"batch", "min_confidence", "one_row_per_protein", "template", "taxon"},
    "matrix": {"batch", "min_confidence"},
    "reactions": {"batch", "min_confidence"},
    "rules": {"min_confidence"},
    "transactions": {"batch", "clade"},
}
_ROWS_AT_ONCE = 65_536
_PROTEINS_AT_ONCE = 100_000
_MANY_BATCHES = 20  # From here on, naming their calls at once is quicker than a query for each.


class Options(NamedTuple):
    batch: Wanted
    min_confidence: float | None
    one_row_per_protein: bool
    template: File | None
    clade: int | str | None
    taxon: int | None


def export(
    path: Path, what: str | None, output: File | None, format: str | None, options: Options, progress: Progress
) -> None:
    destination = as_destination(output)
    what, format = _choose(what, destination, format)
    for name, value in options._asdict().items():
        if value is not None and value is not False and name not in _OPTIONS.get(what, ()):
            raise RmotifError(f"--{name.replace('_', '-')} does not apply to an export of the {what}.")
    if options.taxon and format != "gaf":
        raise RmotifError(f"--taxon applies to gaf, not to {format}.")
    check_confidence(options.min_confidence)
    refuse_to_replace(destination, database=path, replaces_model=what == "model")
    if what in ("calls", "matrix", "reactions"):
        with annotated(path, options.batch, progress) as (connection, batches, notes):
            if what == "calls":
                if len(batches) > 1 and format in genome.FORMAT_NAMES and not options.template:
                    _require_genomes(connection, batches, format)
                if len(batches) > _MANY_BATCHES:
                    reading.focus(connection, batches, ["annotations"])
                for target, some in _files(destination, batches, format):
                    refuse_to_replace(target, database=connection)
                    (_gaf if format == "gaf" else _calls)(connection, some, target, format, options, progress)
            else:
                reading.demote_below(connection, options.min_confidence)
                with open_output(destination) as file:
                    rows = (_matrix if what == "matrix" else _reactions)(connection, batches, progress)
                    tables.write_whole(file, format, rows)
        for note in notes:
            progress.note(note)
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
            if doubt := caveat(connection):
                progress.note(doubt)


def _choose(what: str | None, destination: Path | None, format: str | None) -> tuple[str, str]:
    """What to export and in which format, where either may follow from the other."""
    if what is not None:
        if what.lower() not in FORMATS:
            raise RmotifError(f"Cannot export {what!r}. Choose one of: {', '.join(FORMATS)}.")
        return what.lower(), choose_format(destination, format, FORMATS[what.lower()])
    every = {name: suffixes for formats in FORMATS.values() for name, suffixes in formats.items()}
    format = choose_format(destination, format, every)
    return next(what for what, formats in FORMATS.items() if format in formats), format


def _files(destination: Path | None, batches: list[str], format: str) -> list[tuple[Path | None, list[str]]]:
    """Where calls go, and whose. A folder gets a file for each batch."""
    if destination is None or not destination.is_dir():
        return [(destination, batches)]
    stems = [re.sub(r"[^\w.+-]|^\.", "_", batch) for batch in batches]
    if len({stem.casefold() for stem in stems}) < len(stems):
        raise RmotifError("Two of these batches would get the same file name. Export them one at a time.")
    suffix = FORMATS["calls"][format][0]
    return [(destination / f"{stem}{suffix}", [batch]) for stem, batch in zip(stems, batches, strict=True)]


def _calls(
    connection: Connection, batches: list[str], target: Path | None, format: str, options: Options, progress: Progress
) -> None:
    if len(batches) > 1 and format not in tables.EXTENSIONS:
        _refuse_to_mix(connection, batches, format, options)
    with open_calls(
        target,
        format,
        min_confidence=options.min_confidence,
        one_row_per_protein=options.one_row_per_protein,
        template=Path(options.template).expanduser() if options.template else None,
        inputs=[file for batch in batches for file in _sources(connection, batch)],
        progress=progress,
    ) as writer:
        query = "export/calls_with_proteins" if writer.needs_proteins else "export/calls"
        for batch in batches:
            ((proteins,),) = connection.execute("SELECT count(*) FROM proteins WHERE batch = ?", [batch]).fetchall()
            for low in range(0, proteins, _PROTEINS_AT_ONCE):
                writer.write(_stream(connection, query, batch=batch, low=low, high=low + _PROTEINS_AT_ONCE).read_all())


def _sources(connection: Connection, batch: str) -> list[Path]:
    return [Path(file) for (file,) in connection.execute(statement("export/sources"), [batch]).fetchall()]


def _refuse_to_mix(connection: Connection, batches: list[str], format: str, options: Options) -> None:
    advice = "Pass a folder to -o for a file per batch."
    for shared, first, second in connection.execute(statement("export/shared_id"), {"batches": batches}).fetchall():
        raise RmotifError(
            f"The batches {first!r} and {second!r} both have a protein {shared!r}, and {format} cannot tell them "
            f"apart. {advice}"
        )
    if format in ("gff3", "gtf") and not options.template:
        raise RmotifError(f"A {format} file holds one genome, and these are {len(batches)} batches. {advice}")


def _require_genomes(connection: Connection, batches: list[str], format: str) -> None:
    """Before anything is written, so that no batch is left out."""
    for batch in batches:
        try:
            genome.find_templates(format, None, _sources(connection, batch))
        except RmotifError as error:
            raise RmotifError(f"Batch {batch!r}: {error}") from None


def _gaf(
    connection: Connection, batches: list[str], target: Path | None, format: str, options: Options, progress: Progress
) -> None:
    if options.one_row_per_protein or options.template:
        raise RmotifError(f"--one-row-per-protein and --template do not apply to {format}.")
    if reading.is_empty(connection, "ec_go"):
        raise RmotifError("GAF needs the GO terms of EC numbers. Run `rmotif fetch`, or `rmotif load ec2go`.")
    cut = NINE_IN_TEN if options.min_confidence is None else options.min_confidence
    with open_output(target) as file:
        gaf.write(file, _stream(connection, "export/gaf", batches=batches, min_confidence=cut, taxon=options.taxon))
    unplaced = connection.execute(statement("export/without_taxon"), {"batches": batches}).fetchall()
    if unplaced and not options.taxon:
        progress.note(
            f"GAF needs a taxon, so proteins of {listed([name for (name,) in unplaced], 5)} that have none are given "
            f"{gaf.UNIDENTIFIED}, unidentified. To name it, pass --taxon ID."
        )


def _matrix(connection: Connection, batches: list[str], progress: Progress) -> pa.RecordBatchReader:
    reading.focus(connection, batches, ("annotated_batches", "batch_ecs", "ec_matrix"))
    rows = _stream(connection, "export/matrix", batches=batches).read_all()
    counts = [pc.list_element(rows["proteins"], place) for place in range(len(batches))]
    names = ["ec", "ec_name"]
    names += [f"batch {batch}" if batch in names else batch for batch in batches]
    progress.note("Each cell counts a batch's proteins. An empty one means that this model cannot call the EC number.")
    return pa.table([rows["ec"], rows["ec_name"], *counts], names).to_reader()


def _reactions(connection: Connection, batches: list[str], progress: Progress) -> pa.RecordBatchReader:
    for what, relation, file in (
        ("Rhea's ids", "rhea_links", "rhea2xrefs.tsv"),
        ("Names and former numbers", "enzymes", "enzyme.dat"),
    ):
        if reading.is_empty(connection, relation):
            progress.note(f"{what} are left empty. For them, run `rmotif fetch` or `rmotif load {file}`.")
    reading.focus(connection, batches, ("batch_ecs", "batch_reactions"))
    return _stream(connection, "export/reactions", batches=batches)


def _motifs(connection: Connection, file: BinaryIO, format: str) -> None:
    model_id, _ = current_model(connection)
    rows = _stream(connection, "export/motifs")
    if format == "prosite":
        prosite.write(file, model_id, rows)
    else:
        tables.write_whole(file, format, rows)


def _rules(connection: Connection, file: BinaryIO, format: str, min_confidence: float | None) -> None:
    model_id, _ = current_model(connection)
    if format != "urml":
        tables.write_whole(file, format, _stream(connection, "export/rules", min_confidence=min_confidence or 0))
        return
    cut, doubt = (NINE_IN_TEN, 1) if min_confidence is None else (min_confidence, 0)
    chosen = _stream(connection, "export/urml_rules", min_confidence=cut, doubt=doubt).read_all()
    if not len(chosen):
        raise RmotifError(
            f"The model has no InterPro rule with a confidence of {cut:g}, and a URML file cannot be empty. "
            "Lower --min-confidence, or train on entries that have InterPro cross-references."
        )
    urml.write(file, model_id, chosen.to_batches(_ROWS_AT_ONCE))


def _transactions(connection: Connection, file: BinaryIO, wanted: Wanted, clade: int | str | None) -> None:
    from rmotif.constants import ALL_ORGANISMS
    from rmotif.rules.settings import preset
    from rmotif.store import taxa

    taxon_id = ALL_ORGANISMS if clade is None else taxa.known(connection).find(clade)
    batches, query = [*select_batches(connection, wanted)], statement("export/arff_enzymes")
    parameters = {"clade": taxon_id, "ignored_types": list(preset("paper").ignored_types)}
    enzymes = [row for batch in batches for row in connection.execute(query, parameters | {"batch": batch}).fetchall()]
    if not enzymes:
        among = "" if clade is None else f" in the clade {clade}"
        raise RmotifError(f"No protein of {listed(batches)}{among} has InterPro entries and a single EC number.")
    arff.write(file, f"{listed(batches)} {clade or 'all'}", enzymes)


def _stream(connection: Connection, query: str, **parameters: object) -> pa.RecordBatchReader:
    return connection.sql(statement(query), params=parameters).to_arrow_reader(_ROWS_AT_ONCE)
