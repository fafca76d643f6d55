"""Adding /EC_number qualifiers to the CDS features of a GenBank or EMBL file."""

import textwrap
from contextlib import closing
from functools import partial
from pathlib import Path

from rmotif.readers.genomes.features import Cds
from rmotif.readers.genomes.insdc import coding_sequences, qualifier_lines
from rmotif.readers.source import Source
from rmotif.writers.additions import Addition
from rmotif.writers.genome import Edit

_MARGIN = 21
_WIDTH = 79


def features(template: Path) -> list[Cds]:
    with closing(Source(template)) as source:
        return list(coding_sequences(source))


def edits(additions: dict[Cds, Addition]) -> dict[int, Edit]:
    return {cds.lines[0]: partial(_edited, addition) for cds, addition in additions.items() if addition.ecs}


def _edited(addition: Addition, lines: list[str]) -> str:
    """The new qualifiers go before the product, or else before the translation."""
    margin, ending = lines[0][:2].ljust(_MARGIN), lines[0][len(lines[0].rstrip("\r\n")) :]
    qualifiers = [("EC_number", ec) for ec in addition.ecs] + [("inference", text) for text in addition.inferences]
    added = []
    for name, value in qualifiers + ([("product", addition.product)] if addition.product else []):
        text = '/{}="{}"'.format(name, value.replace('"', '""'))
        added += textwrap.wrap(text, _WIDTH - _MARGIN, break_long_words=False, break_on_hyphens=False)
    bare = [line[_MARGIN:].strip() for line in lines]
    groups = qualifier_lines(bare)
    parts = ["".join(lines[place] for place in group) for group in groups]
    names = [bare[group[0]].partition("=")[0].lower() for group in groups]
    place = names.index("/product" if "/product" in names else "/translation")
    replaced = bool(addition.product) and "/product" in names
    parts[place : place + replaced] = [margin + line + ending for line in added]
    return "".join(parts)
