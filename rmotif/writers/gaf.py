"""The Gene Ontology's annotation file, GAF 2.2."""

import re
from collections.abc import Iterable
from datetime import date
from typing import BinaryIO

import pyarrow as pa

from rmotif.version import __version__

UNIDENTIFIED = 32644  # NCBI's taxon for an unknown organism. The column may not be empty.
_EC_MAPPING = "GO_REF:0000003"  # GO's reference for terms that follow from EC numbers.
_ACCESSION = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"
_DATABASES = {
    "UniProtKB": re.compile(rf"(?:sp|tr)\|({_ACCESSION})\|\w*|({_ACCESSION})"),
    "RefSeq": re.compile(r"([NXYW]P_\d{6,9}(?:\.\d+)?)"),
}


def write(file: BinaryIO, batches: Iterable[pa.RecordBatch]) -> None:
    """Rows of sql/export/gaf.sql."""
    today = date.today()
    header = f"!gaf-version: 2.2\n!generated-by: rmotif\n!date-generated: {today}\n!rmotif-version: {__version__}\n"
    file.write(header.encode())
    for rows in batches:
        file.write("".join(_line(row, f"{today:%Y%m%d}") for row in rows.to_pylist()).encode())


def _line(row: dict, day: str) -> str:
    database, identifier = _identity(row["batch"], row["protein_id"])
    cells = [
        database,
        identifier,
        _word(row["gene"] or identifier),
        "enables",
        row["go_id"],
        _EC_MAPPING,
        "IEA",
        "|".join(f"EC:{ec}" for ec in row["ecs"]),
        "F",
        re.sub(r"[\s|]+", " ", row["product"] or ""),
        "",
        "protein",
        f"taxon:{row['taxon_id'] or UNIDENTIFIED}",
        day,
        "rmotif",
        "",
        "",
    ]
    return "\t".join(cells) + "\n"


def _identity(batch: str, protein_id: str) -> tuple[str, str]:
    """An id that no public database has belongs to its batch, which keeps genomes' ids apart."""
    for database, pattern in _DATABASES.items():
        if found := pattern.fullmatch(protein_id):
            return database, found[found.lastindex or 0]
    return re.sub(r"[^\w.-]", "_", batch), _word(protein_id)


def _word(text: str) -> str:
    """A pipe would make one value several."""
    return re.sub(r"[\s|]", "_", text)
