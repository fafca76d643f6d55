"""Motifs as PATTERN entries in the layout of prosite.dat."""

import re
import textwrap
from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa

_COLUMN = re.compile(r"\[[A-Z]+\]|[A-Zx]")
_LINE = 73  # PROSITE's 78 characters, less the line's code.


def write(file: BinaryIO, model_id: str, motifs: Iterable[pa.RecordBatch]) -> None:
    file.write(f"CC   Motifs of rmotif model {model_id}.\n//\n".encode())
    for batch in motifs:
        columns = batch.select(["motif_id", "kind", "ec", "site_group", "site_position", "pattern"]).columns
        file.write("".join(map(entry, *(column.to_pylist() for column in columns))).encode())


def entry(motif_id: str, kind: str, ecs: str, site_group: str | None, site: int | None, pattern: str) -> str:
    """Runs of x stay unrolled, so that a site's number counts pattern elements and residues alike."""
    description = f"EC:{ecs.replace(';', ', EC:')} {kind} motif."  # EMBOSS shows only the first word.
    lines = [f"ID   RMOTIF_{motif_id}; PATTERN.", f"AC   {motif_id};"]
    lines += [f"DE   {line}" for line in (textwrap.wrap(description, _LINE) if ";" in ecs else [description])]
    lines += [f"PA   {line}" for line in _wrapped("-".join(_COLUMN.findall(pattern)) + ".")]
    if site is not None:
        # Readers split this line at commas, semicolons and equals signs.
        lines.append(f"CC   /SITE={site},{re.sub(r'[,;=:]+ *|[ ]+', '_', ' '.join((site_group or kind).split()))};")
    return "\n".join(lines) + "\n//\n"


def _wrapped(pattern: str) -> list[str]:
    if len(pattern) <= _LINE:
        return [pattern]
    cut = pattern.rindex("-", 0, _LINE) + 1
    return [pattern[:cut], *_wrapped(pattern[cut:])]
