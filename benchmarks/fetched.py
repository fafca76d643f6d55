"""Make the benchmarks' corpus from a fetched Swiss-Prot, so that anyone can repeat them.

    rmotif fetch --db swissprot.duckdb
    python -m benchmarks.fetched swissprot.duckdb CORPUS

One sequence in sixteen becomes a test protein, and the entries of Escherichia coli K-12 are the proteome.
"""

import argparse
import zlib
from pathlib import Path

import rmotif
from benchmarks.corpus import write_fasta, write_table

_ONE_IN = 16
_PROTEOME = "83333"


def write_corpus(database: Path, corpus: Path) -> None:
    rows = rmotif.open(database).sql(Path(__file__).with_suffix(".sql").read_text()).to_pylist()
    training, test = [], []
    for row in rows:
        (training if zlib.crc32(row["Sequence"].encode()) % _ONE_IN else test).append(row)
    for folder in ("uniprot", "proteomes"):
        (corpus / folder).mkdir(parents=True, exist_ok=True)
    write_table(corpus / "uniprot/train-1.tsv.gz", training)
    write_table(corpus / "uniprot/test.tsv.gz", test)
    write_fasta(corpus / "uniprot/test.faa.gz", test)
    write_fasta(corpus / "proteomes/E_coli_K12.faa.gz", (row for row in rows if row["Organism (ID)"] == _PROTEOME))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("corpus", type=Path)
    write_corpus(**vars(parser.parse_args()))
