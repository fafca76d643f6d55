"""Calls written by hand, for testing writers without a model."""

import pyarrow as pa

from rmotif.progress import Progress
from rmotif.schemas import ANNOTATIONS, RECORDS
from rmotif.writers.calls import open_calls

_PROTEIN = [("description", pa.string()), ("given_ecs", pa.list_(pa.string())), ("sequence", pa.string())]
_PROTEIN += [RECORDS.field(name) for name in ("contig", "gene_start", "gene_stop", "strand")]


class Notes(Progress):
    def __init__(self):
        self.text = ""

    def note(self, message):
        self.text += message + "\n"


def call(protein_id, ec=None, confidence=0.95, **columns):
    status = "no_call" if ec is None else "partial" if "-" in ec else "called"
    row = {"protein_id": protein_id, "ec": ec, "confidence": ec and confidence, "status": status}
    return row | {"product": columns.get("ec_name")} | columns


def table(*calls):
    return pa.Table.from_pylist(list(calls), pa.schema([*ANNOTATIONS, *_PROTEIN]))


def write(path, *calls, format=None, **options):
    """Returns what the user was told."""
    notes = Notes()
    with open_calls(path, format, progress=notes, **options) as writer:
        writer.write(table(*calls))
    return notes.text
