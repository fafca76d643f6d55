"""The HTML report: one file with its styles, script and charts inside."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rmotif.constants import File
from rmotif.ec import CLASS_NAMES
from rmotif.progress import Progress
from rmotif.reports import contents, logos
from rmotif.reports.evaluation import check_blanks
from rmotif.running.on_demand import annotated
from rmotif.store.selection import Wanted
from rmotif.version import __version__
from rmotif.writers.destination import as_destination, open_output, refuse_to_replace

_TEMPLATES = Path(__file__).with_name("templates")
_NUMBERS = {"thousands": ",", "percent": ".1%", "probability": ".3f", "decimals": ".2f", "whole": ".0f"}


def report(path: Path, wanted: Wanted, output: File | None, blanks: str | None, progress: Progress) -> None:
    destination = as_destination(output)
    check_blanks(blanks)
    refuse_to_replace(destination, database=path)
    with open_output(destination) as file:
        with annotated(path, wanted, progress) as (connection, batches, notes), progress.task("Writing the report"):
            read = contents.read_contents(connection, batches, notes, blanks)
        write_page(file, read)
    for note in notes:
        progress.note(note)


def write_page(file: BinaryIO, report: contents.Contents) -> None:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update({name: partial(_number, specification) for name, specification in _NUMBERS.items()})
    environment.globals.update(
        version=__version__,
        class_names=CLASS_NAMES,
        max_bits=logos.MAX_BITS,
        list_rows=contents.LIST_ROWS,
        several=len(report.batches) > 1,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    file.write(environment.get_template("report.html").render(report=report).encode())


def _number(specification: str, value: float | None) -> str:
    return "" if value is None else format(value, specification)
