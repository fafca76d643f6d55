"""Protein FASTA, a megabyte at a time, with what UniProt's and Prodigal's headers say."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.records import block
from rmotif.readers.source import Source

_INDENTED_HEADER = re.compile(r"\n[ \t\ufeff]+>")
_COMMENT = re.compile(r"\n[;#].*")
_PRODIGAL = r"^# (?P<start>\d{1,12}) # (?P<stop>\d{1,12}) # (?P<strand>-?1) # ID=\d+_\d+;partial=(?P<partial>[01]{2})"


def read(source: Source) -> Iterator[pa.Table]:
    """Yields whole blocks: a Python object for each protein would cost more than all the rest of reading."""
    for line, piece in source.pieces("\n>"):
        if (table := _parse("\n" + piece, line, source)) is not None:
            yield table


def _parse(text: str, first_line: int, source: Source, tidied: bool = False) -> pa.Table | None:
    before, *records = text.split("\n>")
    parts = [record.partition("\n") for record in records]
    sequences = [body.replace("\n", "") for _, _, body in parts]
    residues = "".join(sequences)
    if not tidied and any(mark in residues or mark in before for mark in ">;#"):
        return _parse(_COMMENT.sub("\n", _INDENTED_HEADER.sub("\n>", text)), first_line, source, tidied=True)
    if not records:
        return None
    sequence = pa.array(sequences, pa.string())
    # A record's lines are its header, and the newlines that its sequence has lost.
    heights = np.array([len(end) + len(body) + 1 for _, end, body in parts]) - np.array([*map(len, sequences)])
    lines = first_line + before.count("\n") + np.cumsum(heights) - heights
    words = [header.split(None, 1) for header, _, _ in parts]
    if not all(words):
        raise source.error("this record has no id. Write one after the `>`.", int(lines[words.index([])]))
    ids = pa.array([word[0] for word in words], pa.string())
    rests = [word[1].rstrip() if len(word) > 1 else None for word in words]
    descriptions = pa.array(rests, pa.string())
    flags = _header_fields(ids, descriptions, "\n".join(filter(None, rests)))
    return block(protein_id=ids, sequence=sequence, description=descriptions, line=pa.array(lines), **flags)


def _header_fields(ids: pa.Array, descriptions: pa.Array, all_descriptions: str) -> dict[str, pa.Array]:
    unknown = pa.scalar(None, pa.bool_())
    is_swiss_prot = pc.starts_with(ids, "sp|")
    from_uniprot = pc.or_(is_swiss_prot, pc.starts_with(ids, "tr|"))
    fields = {"reviewed": pc.if_else(from_uniprot, is_swiss_prot, unknown)}
    fragment = pc.if_else(from_uniprot, False, unknown)
    if "OX=" in all_descriptions:
        taxa = [_taxon(description) for description in descriptions.to_pylist()]
        fields["taxon_id"] = pa.array(taxa, pa.int32())
    if "(Fragment" in all_descriptions or ", partial" in all_descriptions:
        marked = pc.match_substring_regex(descriptions, r"\(Fragments?\)|, partial(?: \[|$)")
        fragment = pc.if_else(marked.fill_null(False), True, fragment)
    if ";partial=" in all_descriptions:
        gene = pc.extract_regex(descriptions, _PRODIGAL)
        start, stop, strand, partial = gene.flatten()
        fragment = pc.coalesce(pc.not_equal(partial, "00"), fragment)
        contig = pc.replace_substring_regex(ids, r"_\d+$", "")
        fields["contig"] = pc.if_else(gene.is_valid(), contig, pa.scalar(None, pa.string()))
        fields |= {"gene_start": start.cast("int64"), "gene_stop": stop.cast("int64"), "strand": strand.cast("int8")}
    return fields | {"fragment": fragment}


_TAXON = re.compile(r"OX=([0-9]{1,9})\b")


def _taxon(description: str | None) -> int | None:
    found = _TAXON.search(description or "")
    return int(found[1]) if found else None
