"""The bundled sample, read without rmotif's own readers."""

import csv
import gzip
from functools import cache

from Bio import SeqIO

from rmotif.bundled import SAMPLE


@cache
def reference():
    with gzip.open(SAMPLE / "reference.tsv.gz", "rt") as file:
        return {row["Entry"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}


@cache
def queries():
    return {record.id: str(record.seq) for record in SeqIO.parse(SAMPLE / "query.faa", "fasta")}


@cache
def answers():
    with (SAMPLE / "query.answers.tsv").open() as file:
        return {row["Entry"]: row["EC number"] for row in csv.DictReader(file, delimiter="\t")}


def write_reference(path, rows):
    """A UniProt TSV of these rows, each with the sample's columns."""
    columns = list(next(iter(reference().values())))
    lines = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    return path
