import gzip
import random

import pytest

import rmotif
from rmotif.bundled import SAMPLE
from tests.running.helpers import QUERIES, fasta, records


@pytest.fixture(scope="session")
def many(tmp_path_factory):
    """3,000 distinct proteins: the sample's queries in turn, with a few residues redrawn."""
    draw, originals = random.Random(0), records(QUERIES)
    proteins = []
    for number in range(3000):
        residues = list(originals[number % len(originals)][1])
        for place in draw.sample(range(len(residues)), len(residues) // 10):
            residues[place] = draw.choice("ACDEFGHIKLMNPQRSTVWY")
        proteins.append((f"p{number}", "".join(residues)))
    return fasta(tmp_path_factory.mktemp("many") / "many.faa", proteins)


@pytest.fixture(scope="session")
def calls_of_many(trained_path, many):
    """What an undisturbed run writes."""
    output = many.with_suffix(".tsv")
    rmotif.open(trained_path).annotate(many, store=False, output=output)
    return output.read_bytes()


@pytest.fixture(scope="session")
def smaller_reference(tmp_path_factory):
    """The sample's reference without EC class 2, for a second model that makes other calls."""
    with gzip.open(SAMPLE / "reference.tsv.gz", "rt") as file:
        header, *rows = file
    column = header.rstrip("\n").split("\t").index("EC number")
    path = tmp_path_factory.mktemp("smaller") / "smaller.tsv"
    path.write_text(header + "".join(row for row in rows[::2] if not row.split("\t")[column].startswith("2.")))
    return path
