"""The 2006 paper's input to Weka: a column per InterPro entry, a row per enzyme, and the EC number as the class."""

import re
from collections.abc import Sequence
from typing import BinaryIO

from rmotif.errors import RmotifError

MAX_CELLS = 500_000_000  # Two bytes each here, and eight in Weka's memory.


def write(file: BinaryIO, relation: str, enzymes: Sequence[tuple[list[str], str]]) -> None:
    """An absent entry is `?`, not `false`, so that Apriori finds no rules about what a protein lacks."""
    entries = sorted({entry for items, _ in enzymes for entry in items})
    if len(entries) * len(enzymes) > MAX_CELLS:
        raise RmotifError(
            f"{len(enzymes):,} enzymes by {len(entries):,} InterPro entries is over the limit of {MAX_CELLS:,} cells "
            "in an ARFF file. Choose a part with --clade."
        )
    header = [
        f"@RELATION {re.sub(r'[^A-Za-z0-9]+', '_', f'rmotif {relation}')}",
        *(f"@ATTRIBUTE {entry} {{true,false}}" for entry in entries),
        f"@ATTRIBUTE EC {{{','.join(sorted({ec for _, ec in enzymes}))}}}",
        "@DATA",
    ]
    file.write("".join(f"{line}\n" for line in header).encode())
    column = {entry: number for number, entry in enumerate(entries)}
    for items, ec in enzymes:
        cells = ["?"] * len(entries)
        for entry in items:
            cells[column[entry]] = "true"
        file.write(f"{','.join(cells)},{ec}\n".encode())
