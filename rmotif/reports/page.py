"""The HTML report: one file with its styles, script and charts inside."""

from pathlib import Path
from typing import BinaryIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rmotif.reports import contents, logos
from rmotif.version import __version__
from rmotif.writers.additions import CLASS_NAMES

_TEMPLATES = Path(__file__).with_name("templates")


def write_page(file: BinaryIO, report: contents.Contents) -> None:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        thousands=_formatter(","), percent=_formatter(".1%"), decimals=_formatter(".2f"), whole=_formatter(".0f")
    )
    environment.globals.update(
        version=__version__, class_names=CLASS_NAMES, max_bits=logos.MAX_BITS, list_rows=contents.LIST_ROWS
    )
    file.write(environment.get_template("report.html").render(report=report).encode())


def _formatter(specification: str) -> object:
    return lambda number: "" if number is None else format(number, specification)
