"""Adding /EC_number qualifiers to the CDS features of a GenBank or EMBL file."""

import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path

from rmotif.readers.source import Source
from rmotif.writers.additions import Addition
from rmotif.writers.genome import Edit, Placement

_MARGIN = 21
_WIDTH = 79


def edits(template: Path, placement: Placement) -> dict[int, Edit]:
    """A CDS is found by its id, or else by its translation, since a FASTA file may name it otherwise."""
    by_id = {protein.protein_id: protein for protein in placement.proteins}
    by_sequence = {protein.sequence: protein for protein in placement.proteins if protein.sequence}
    found: dict[int, Edit] = {}
    for cds in Source(template).read():
        sequence = cds.sequence.upper().replace("-", "").rstrip("*").replace("*", "X")
        protein = by_id.get(cds.protein_id)
        if protein and protein.sequence not in (None, sequence):
            placement.differing.add(protein.protein_id)
            protein = None
        if protein is None and sequence in by_sequence:
            placement.placed.add(by_sequence[sequence].protein_id)
            protein = replace(by_sequence[sequence], given_ecs=[])
        if protein and (addition := placement.addition(protein, cds.ecs, cds.description)).ecs:
            found[cds.line] = partial(_edited, addition)
    return found


def _edited(addition: Addition, lines: list[str]) -> str:
    """The new qualifiers go before the product, or else before the translation."""
    margin, ending = lines[0][:2].ljust(_MARGIN), lines[0][len(lines[0].rstrip("\r\n")) :]
    added = [f'/EC_number="{ec}"' for ec in addition.ecs]
    if addition.product:
        product = '/product="{}"'.format(addition.product.replace('"', '""'))
        added += textwrap.wrap(product, _WIDTH - _MARGIN, break_long_words=False, break_on_hyphens=False)
    parts = _parts(lines)
    names = [part[_MARGIN:].lstrip().partition("=")[0] for part in parts]
    place = names.index("/product" if "/product" in names else "/translation")
    replaced = bool(addition.product) and "/product" in names
    parts[place : place + replaced] = [margin + line + ending for line in added]
    return "".join(parts)


def _parts(lines: list[str]) -> list[str]:
    """The feature's location and then each qualifier, with all its lines."""
    parts: list[str] = []
    quoted = False
    for line in lines:
        if not parts or (not quoted and line[_MARGIN:].lstrip().startswith("/")):
            parts.append("")
            quoted = '="' in line and not line.rstrip().partition('="')[2].endswith('"')
        elif line.rstrip().endswith('"'):
            quoted = False
        parts[-1] += line
    return parts
