"""Bringing any reader's proteins to the stored form: residues A to Z, and sites inside their sequence."""

import re
import string

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.errors import InputError
from rmotif.readers.records import with_columns
from rmotif.readers.source import Source
from rmotif.schemas import RECORDS

MAX_RESIDUES = 100_000
OUTSIDE = "sites outside their sequence"

_LAYOUT = str.maketrans("", "", string.whitespace + string.digits + "-.~\u00a0\u200b\ufeff\x1a")
_ALIGNED = re.compile(r"[-~\d]|\.\.\.|^\.")
_NO_RESIDUE = re.compile(r"[^A-Za-z*?]")
_NUCLEOTIDE_CODES = "^[ACGTUNRYKMSWBDHV]{20}"


def clean(records: pa.Table, source: Source) -> pa.Table:
    records = records.combine_chunks()
    sequences = records["sequence"].chunk(0)
    if len(_unusual_rows(sequences)):
        sequences = pc.ascii_upper(pc.ascii_rtrim(sequences, "*"))
        records = _mend(with_columns(records, sequence=sequences), _unusual_rows(sequences), source)
    _refuse_nucleotides(records, source)
    lengths = pc.binary_length(records["sequence"]).to_numpy()
    if lengths.max() > MAX_RESIDUES:
        row = int(np.argmax(lengths > MAX_RESIDUES))
        problem = f"has {lengths[row]:,} residues, past the limit of {MAX_RESIDUES:,}. Split or remove it."
        raise _error(records, row, problem, source)
    return _without_stray_sites(records, lengths, source)


def _unusual_rows(sequences: pa.StringArray) -> np.ndarray:
    """The rows that hold anything but A to Z."""
    _, offset_buffer, data = sequences.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(sequences) + 1, 4 * sequences.offset)
    letters = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    places = np.flatnonzero(letters - np.uint8(ord("A")) > 25) + offsets[0]
    return np.flatnonzero(np.diff(np.searchsorted(places, offsets)))


def _mend(records: pa.Table, rows: np.ndarray, source: Source) -> pa.Table:
    if not len(rows):
        return records
    sequences, notes = records["sequence"].to_pylist(), records["note"].to_pylist()
    for row in rows.tolist():
        sequence = sequences[row]
        if not _ALIGNED.search(sequence.rstrip(".")):  # gffread writes a stop as a dot.
            sequence = sequence.replace(".", "*")
        sequence = sequence.translate(_LAYOUT).rstrip("*")
        if stray := _NO_RESIDUE.search(sequence):
            advice = "Start each header on a new line." if stray[0] == ">" else "Correct or remove the record."
            raise _error(records, row, f"has {stray[0]!r} in its sequence, which is no amino acid. {advice}", source)
        if stops := sequence.count("*"):
            more = f" and {stops - 1} more" if stops > 1 else ""
            notes[row] = f"internal stop (*) at {sequence.index('*') + 1}{more} read as X"
        sequences[row] = sequence.replace("*", "X").replace("?", "X")
    return with_columns(records, sequence=pa.array(sequences, pa.string()), note=pa.array(notes, pa.string()))


def _refuse_nucleotides(records: pa.Table, source: Source) -> None:
    for row in pc.indices_nonzero(pc.match_substring_regex(records["sequence"], _NUCLEOTIDE_CODES)).to_pylist():
        # TrEMBL does hold a few such entries, and they should not stop a run over all of it.
        if records["reviewed"][row].as_py() is False:
            continue
        sequence = records["sequence"][row].as_py()
        a, c, g, t, u, n = map(sequence.count, "ACGTUN")
        if a and c and g and t + u and a + c + g + t + u + n >= 0.95 * len(sequence):
            advice = "Call genes first, with Prodigal or Bakta for example, and pass the proteins."
            raise _error(records, row, f"is a nucleotide sequence (DNA or RNA), not a protein. {advice}", source)


def _without_stray_sites(records: pa.Table, lengths: np.ndarray, source: Source) -> pa.Table:
    lists = records["sites"].chunk(0)
    sites, rows = lists.flatten(), pc.list_parent_indices(lists).to_numpy()
    start, stop = sites.field("start").to_numpy(), sites.field("stop").to_numpy()
    inside = (start >= 1) & (start <= stop) & (stop <= lengths[rows])
    if inside.all():
        return records
    source.left_out[OUTSIDE] += int((~inside).sum())
    offsets = np.searchsorted(rows[inside], np.arange(len(records) + 1)).astype(np.int32)
    kept = pa.ListArray.from_arrays(offsets, sites.filter(inside), RECORDS.field("sites").type)
    return with_columns(records, sites=kept)


def _error(records: pa.Table, row: int, problem: str, source: Source) -> InputError:
    return source.error(f"{records['protein_id'][row].as_py()[:80]!r} {problem}", records["line"][row].as_py())
