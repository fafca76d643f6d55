import csv
import io
import sys
import time
from contextlib import contextmanager

from Bio.SeqIO.FastaIO import SimpleFastaParser

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.progress import Progress

QUERIES = SAMPLE / "query.faa"
HITS = SAMPLE / "query.interproscan.tsv"
RMOTIF = [sys.executable, "-c", "import sys; from rmotif.cli.app import main; sys.exit(main())"]


def records(path):
    with path.open() as file:
        return list(SimpleFastaParser(file))


def fasta(path, proteins):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f">{header}\n{sequence}\n" for header, sequence in proteins))
    return path


def tsv_rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))


def rows(database, query, *parameters):
    return [tuple(row.values()) for row in database.sql(query, parameters).to_pylist()]


def batch_states(database):
    return rows(database, "SELECT batch, state, proteins FROM batches WHERE batch != 'reference' ORDER BY ALL")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class AfterProteins(Progress):
    """Calls `action` once, when that many proteins have been stored and written."""

    def __init__(self, proteins, action):
        self.left, self.action = proteins, action

    @contextmanager
    def task(self, description, total=None, unit=""):
        def advance(amount):
            self.left -= amount
            if self.left <= 0 < self.left + amount:
                self.action()

        yield advance if description == "Annotating" else lambda amount: None


def interrupted_after(proteins, database):
    """The database, with a user who presses Ctrl-C."""

    def press():
        raise KeyboardInterrupt

    return rmotif.open(database.path, progress=AfterProteins(proteins, press))
