"""Adding ec_number attributes to the CDS features of a GFF3 or GTF file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from rmotif.readers.genomes.features import Cds
from rmotif.readers.genomes.genes import Genes
from rmotif.readers.genomes.gff3 import is_gtf
from rmotif.readers.genomes.products import is_hypothetical
from rmotif.readers.source import Source
from rmotif.writers.additions import Addition
from rmotif.writers.genome import Edit

_RESERVED = re.compile(r"[\x00-\x1f\x7f%;=&,]")
_GTF_ATTRIBUTE = re.compile(r'(?:[^;"]|"[^"]*"?)+')


def features(template: Path, genomes: Sequence[Path]) -> list[Cds]:
    return Genes([Source(template)], [*map(Source, genomes)]).for_joining()


def edits(additions: dict[Cds, Addition]) -> dict[int, Edit]:
    """A line that isoforms share gains only what all of them do. A CDS with no line of its own has its transcript."""
    owners, children = defaultdict(list), defaultdict(set)
    for cds, addition in additions.items():
        children[cds.transcript_line].add(addition)
        for line in cds.lines:
            owners[line].append(addition)
    found: dict[int, Edit] = {}
    for cds, addition in additions.items():
        if not addition.ecs:
            continue
        own = [line for line in cds.lines if all(other[:2] == addition[:2] for other in owners[line])]
        found |= {line: partial(_edited, addition) for line in own}
        if cds.transcript_line and len(children[cds.transcript_line]) == 1:
            found[cds.transcript_line] = partial(_edited, Addition(product=addition.product) if own else addition)
    return found


def _edited(addition: Addition, lines: list[str]) -> str:
    """Without EC numbers, this only replaces "hypothetical protein" where the line has it."""
    text = lines[0].rstrip()
    *columns, column = text.split("\t", 8)
    in_gtf = is_gtf(column)
    attributes = _GTF_ATTRIBUTE.findall(column) if in_gtf else column.removesuffix(";").split(";")
    attributes = [] if column == "." else attributes
    pairs = [attribute.strip().partition(" " if in_gtf else "=") for attribute in attributes]
    keys = [key.strip().lower() for key, _, _ in pairs]

    def written(key: str, value: str) -> str:
        return ' {} "{}"'.format(key, value.replace('"', "'")) if in_gtf else f"{key}={_escaped(value)}"

    if addition.product:
        for place, (key, _, value) in enumerate(pairs):
            is_blank = keys[place] == "product" and not value.strip('" ')
            if is_blank or (keys[place] in ("product", "name") and is_hypothetical(unquote(value).strip('" '))):
                attributes[place] = written(key, addition.product)
        if addition.ecs and "product" not in keys:
            attributes.append(written("product", addition.product))
    for key, values in (("ec_number", addition.ecs), ("inference", addition.inferences)):
        if in_gtf:
            attributes += [written(key, value) for value in values]
        elif values and key in keys:
            place = keys.index(key)
            attributes[place] += "," * (not attributes[place].endswith("=")) + ",".join(map(_escaped, values))
        elif values:
            attributes.append(f"{key}={','.join(map(_escaped, values))}")
    edited = ";".join(attributes) + ";" * column.endswith(";")
    return "\t".join([*columns, edited]) + lines[0][len(text) :]


def _escaped(value: str) -> str:
    return _RESERVED.sub(lambda found: f"%{ord(found[0]):02X}", value)
