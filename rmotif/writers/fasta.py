"""The proteins that `find` has ranked, as FASTA."""

import re
from collections import Counter
from typing import BinaryIO

import pyarrow as pa

from rmotif.writers.text import one_line


def write(file: BinaryIO, rows: pa.Table) -> None:
    """Each protein once, described by its first row. An id that several batches have gains its batch's name."""
    first: dict[tuple[str, str], dict] = {}
    for row in rows.to_pylist():
        first.setdefault((row["batch"], row["protein_id"]), row)
    copies = Counter(protein_id for _, protein_id in first)
    for (batch, protein_id), row in first.items():
        name = re.sub(r"\s", "_", f"{batch}|{protein_id}" if copies[protein_id] > 1 else protein_id)
        tags = " ".join(f"[{tag}={row[tag]}]" for tag in ("batch", "ec", "status", "confidence"))
        header = " ".join(filter(None, [name, row["product"], tags]))
        file.write(f">{one_line(header)}\n{row['sequence']}\n".encode())
