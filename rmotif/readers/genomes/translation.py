"""From a genome's bases to the proteins of its coding sequences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, islice, pairwise, product

import numpy as np
from Bio.Data import CodonTable, IUPACData

from rmotif.readers.genomes.features import Cds, Part

DEFAULT_CODE = 11  # It differs from the standard code only in its start codons.
# The code in which these stop codons stand for amino acids. Code 25 cannot be told from 4.
_CODES_BY_SENSE = {("TGA",): 4, ("TAG",): 15, ("TAA",): 6, ("TAA", "TAG"): 6}
_READ_THROUGH, _STILL_ENDING = 0.2, 0.02  # Shares of the genes with such a codon inside, and at their end.

_GENES_AT_ONCE = 128
_BASES = "ACGTRYKMSWBDHVN"
_NUMBERS = np.array([_BASES.find(chr(byte)) % len(_BASES) for byte in range(256)], np.uint16)
_COMPLEMENT = str.maketrans("ACGTRYKMBDHV", "TGCAYRMKVHDB")
_TIDY = str.maketrans("acgturykmswbdhvnU", "ACGTTRYKMSWBDHVNT", " \t\n0123456789")
_HEADER = re.compile(r">(?<![^\n]>)[ \t]*(\S*).*\n?")  # Opening with a literal, it is found far faster.


def is_code(number: int) -> bool:
    return number in CodonTable.unambiguous_dna_by_id


def contigs(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The name and bases of each record of a FASTA text, which may be parted anywhere."""
    name, pieces, rest = None, [], ""
    for more in texts:
        text, _, rest = (rest + more).rpartition("\n")
        if not rest.startswith(">"):  # Only a header waits for its end: a chromosome may be one line.
            text, rest = f"{text}\n{rest}", ""
        first, *records = _HEADER.split(text)
        pieces.append(first.translate(_TIDY))
        for next_name, bases in zip(records[::2], records[1::2], strict=True):
            if name is not None:
                yield name, "".join(pieces)
            name, pieces = next_name, [bases.translate(_TIDY)]
    if name is not None:
        yield name, "".join(pieces)


def spliced(cds: Cds, contig: str) -> str | None:
    """The CDS's whole codons, or None if it is not within the contig. Its parts are put in order around the origin."""
    if any(part.start > len(contig) or part.stop - part.start >= len(contig) for part in cds.parts):
        return None
    bases = _joined(cds.parts, contig)
    if len(cds.parts) > 1 and (cds.start, cds.stop) == (1, len(contig)):
        # Either a gene on a linear contig fills it, or one crosses the origin: the reading frame tells.
        turned = _joined(parts := around_origin(cds.parts), contig)
        if _faults(turned) < _faults(bases):
            cds.parts, bases = parts, turned
            cds.start, cds.stop = span(parts, cds.strand)
    return bases


def around_origin(parts: Sequence[Part]) -> list[Part]:
    """Parts that were in the order of their places, begun after the widest gap."""
    cut = max(range(1, len(parts)), key=lambda place: abs(parts[place].start - parts[place - 1].start))
    return [*parts[cut:], *parts[:cut]]


def span(parts: Sequence[Part], strand: int | None) -> tuple[int, int]:
    first, last = (parts[-1], parts[0]) if strand == -1 else (parts[0], parts[-1])
    return first.start, last.stop


def translate(coding: dict[Cds, str], code: int | None) -> Counter[int]:
    """Give each CDS its translation, with * for a stop. Returns how many took each code that had to be inferred."""
    standard = dict(zip(coding, _in_standard_code(coding.values()), strict=True))
    codes = dict.fromkeys(coding, code) if code else _inferred(coding, standard)
    for cds, bases in coding.items():
        table = cds.genetic_code or codes.get(cds) or DEFAULT_CODE
        protein = standard[cds] if table == DEFAULT_CODE else _amino_acids(bases, table)
        if not cds.lacks_start and bases[:3] in CodonTable.unambiguous_dna_by_id[table].start_codons:
            protein = "M" + protein[1:]
        cds.translation = protein[:-1].replace("*", cds.recoded_stop or "*") + protein[-1:]
        cds.is_translated_here = True
    return Counter(filter(None, () if code else codes.values()))


def _inferred(coding: dict[Cds, str], standard: dict[Cds, str]) -> dict[Cds, int | None]:
    """For each genome or, since a metagenome mixes codes, for each of its contigs."""
    stops = {cds: _stops(coding[cds], standard[cds]) for cds in coding if not (cds.genetic_code or cds.recoded_stop)}
    groups = defaultdict(list)
    for cds, found in stops.items():
        groups[cds.genome].append(found)
        groups[cds.genome, cds.contig].append(found)
    codes = {group: _fitting_code(genes) for group, genes in groups.items()}
    return {cds: codes[cds.genome] or codes[cds.genome, cds.contig] for cds in stops}


def _fitting_code(genes: list[tuple[list[str], str]]) -> int | None:
    """A stop codon that is often inside genes and hardly ends any is no stop."""
    sense = [
        codon
        for codon in sorted({codon for inner, _ in genes for codon in inner})
        if sum(inner.count(codon) for inner, _ in genes) > 1
        and sum(codon in inner for inner, _ in genes) >= _READ_THROUGH * len(genes)
        and sum(last == codon for _, last in genes) <= _STILL_ENDING * len(genes)
    ]
    return _CODES_BY_SENSE.get(tuple(sense))


def _stops(bases: str, standard: str) -> tuple[list[str], str]:
    """The standard code's stop codons before the last codon, and that codon."""
    inner = re.finditer(r"\*(?!$)", standard)
    return [bases[3 * stop.start() : 3 * stop.end()] for stop in inner], bases[-3:]


def _faults(bases: str) -> int:
    protein = _amino_acids(bases, DEFAULT_CODE)
    return protein[:-1].count("*") + (not protein.endswith("*"))


def _joined(parts: Sequence[Part], contig: str) -> str:
    pieces = []
    for start, stop, strand, _ in parts:
        bases = contig[start - 1 : stop] + contig[: max(0, stop - len(contig))]  # GFF3 counts on past the origin.
        pieces.append(bases.translate(_COMPLEMENT)[::-1] if strand == -1 else bases)
    bases = "".join(pieces)[parts[0].phase :]
    return bases[: len(bases) - len(bases) % 3]


def _in_standard_code(genes: Iterable[str]) -> Iterator[str]:
    """Many at a time, since a gene is too short to be worth an array."""
    genes = iter(genes)
    while some := list(islice(genes, _GENES_AT_ONCE)):
        proteins = _amino_acids("".join(some), DEFAULT_CODE)
        ends = accumulate((len(bases) // 3 for bases in some), initial=0)
        yield from (proteins[start:end] for start, end in pairwise(ends))


def _amino_acids(bases: str, code: int) -> str:
    first, second, third = _NUMBERS.take(np.frombuffer(bases.encode("ascii", "replace"), np.uint8)).reshape(-1, 3).T
    return _table(code).take((first * len(_BASES) + second) * len(_BASES) + third).tobytes().decode()


@cache
def _table(code: int) -> np.ndarray:
    """By codon. One with an ambiguous base gives X, unless all that it may be agree."""
    known, letters = CodonTable.unambiguous_dna_by_id[code].forward_table, []
    for codon in product([IUPACData.ambiguous_dna_values[base] for base in _BASES], repeat=3):
        meanings = {known.get("".join(bases), "*") for bases in product(*codon)}
        letters.append(meanings.pop() if len(meanings) == 1 else "X")
    return np.frombuffer("".join(letters).encode(), np.uint8)
