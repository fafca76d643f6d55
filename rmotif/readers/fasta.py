"""Protein FASTA, a megabyte at a time, with what its headers say of taxa, places and fragments."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.records import Columns, records_table
from rmotif.readers.source import Source

_INDENTED_HEADER = re.compile(r"^[ \t\ufeff]+>", re.MULTILINE)
_INDENTS = [character.encode()[0] for character in " \t\ufeff"]
_PRODIGAL = r"^# (?P<start>\d{1,12}) # (?P<stop>\d{1,12}) # (?P<strand>-?1) # ID=[^;]+;partial=(?P<partial>[01]{2})"
_PARTIAL = r"\[partial=|\[location=[^\]]*[<>]|\btype:(?:[35]prime_partial|internal) len:"  # NCBI's and TransDecoder's.


def read(source: Source) -> Iterator[Columns]:
    """Works on arrays of lines: a Python object for each protein would cost more than all the rest of reading."""
    for first_line, piece in source.pieces("\n>"):
        lines, initials = _lines(piece)
        if np.isin(initials, _INDENTS).any():
            lines, initials = _lines(_INDENTED_HEADER.sub(">", piece))
        if len(at := np.flatnonzero(initials == ord(">"))):
            yield Columns(_records(lines, initials, at, first_line, source))


def _lines(text: str) -> tuple[pa.Array, np.ndarray]:
    """Line i, without a copy, as item 2i of an array whose other items are the newlines; and each line's first byte."""
    data = np.frombuffer(text.encode() + b"\n", np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    offsets = np.zeros(2 * len(ends) + 1, np.int32)
    offsets[1::2], offsets[2::2] = ends, ends + 1
    return pa.StringArray.from_buffers(2 * len(ends), pa.py_buffer(offsets), pa.py_buffer(data)), data[offsets[:-1:2]]


def _records(lines: pa.Array, initials: np.ndarray, headers: np.ndarray, first_line: int, source: Source) -> pa.Table:
    rows = np.flatnonzero((initials != ord(">")) & (initials != ord(";")) & (initials != ord("#")))
    _, line_offsets, residues = lines.take(2 * rows).buffers()
    offsets = np.frombuffer(line_offsets, np.int32)[np.searchsorted(rows, np.append(headers, len(initials)))]
    sequences = pa.StringArray.from_buffers(len(headers), pa.py_buffer(offsets), residues)

    titles = pc.utf8_trim_whitespace(pc.utf8_replace_slice(lines.take(2 * headers), 0, 1, ""))
    if (row := pc.index(titles, "").as_py()) >= 0:
        raise source.error("this record has no id. Write one after the `>`.", first_line + int(headers[row]))
    words = pc.utf8_split_whitespace(titles, max_splits=1)
    places = words.offsets.to_numpy()
    ids = words.values.take(places[:-1])
    descriptions = words.values.take(pa.array(places[1:] - 1, mask=np.diff(places) < 2))
    fields = _header_fields(ids, descriptions, (descriptions.buffers()[2] or pa.py_buffer(b"")).to_pybytes())
    return records_table(
        protein_id=ids, sequence=sequences, description=descriptions, line=pa.array(first_line + headers), **fields
    )


def _header_fields(ids: pa.Array, descriptions: pa.Array, all_descriptions: bytes) -> dict[str, pa.Array]:
    unknown = pa.scalar(None, pa.bool_())
    is_swiss_prot = pc.starts_with(ids, "sp|")
    from_uniprot = pc.or_(is_swiss_prot, pc.starts_with(ids, "tr|"))
    fields = {"reviewed": pc.if_else(from_uniprot, is_swiss_prot, unknown)}
    fragment = pc.if_else(from_uniprot, False, unknown)
    if b"OX=" in all_descriptions:
        (taxa,) = pc.extract_regex(descriptions, r"\bOX=(?P<taxon>\d{1,9})\b").flatten()
        fields["taxon_id"] = taxa.cast("int32")
    if b"(Fragment" in all_descriptions or b", partial" in all_descriptions:
        marked = pc.match_substring_regex(descriptions, r"\(Fragments?\)|, partial(?: \[|$)")
        fragment = pc.if_else(marked.fill_null(False), True, fragment)
    if any(mark in all_descriptions for mark in (b"[location=", b"[partial=", b"type:")):
        marked = pc.match_substring_regex(descriptions, _PARTIAL)
        said = pc.match_substring_regex(descriptions, r"\[location=|\btype:complete len:")
        fragment = pc.coalesce(pc.if_else(pc.or_(marked, said), marked, unknown), fragment)
    if b";partial=" in all_descriptions:
        gene = pc.extract_regex(descriptions, _PRODIGAL)
        start, stop, strand, partial = gene.flatten()
        fragment = pc.coalesce(pc.not_equal(partial, "00"), fragment)
        contig = pc.replace_substring_regex(ids, r"_\d+$", "")
        fields["contig"] = pc.if_else(gene.is_valid(), contig, pa.scalar(None, pa.string()))
        fields |= {"gene_start": start.cast("int64"), "gene_stop": stop.cast("int64"), "strand": strand.cast("int8")}
    return fields | {"fragment": fragment}
