"""Groups proteins with the same EC numbers into families, each aligned to its longest member."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import in_parallel, offsets_of
from rmotif.kernels.compiler import kernel
from rmotif.search.alphabet import Sequences, encode, strings_of, text_of
from rmotif.search.banded import MARGIN, Band, align, band_for, count_matches, profile_for, sequence_profile
from rmotif.search.chains import ANCHOR, chain, follow
from rmotif.search.words import LETTER_OF, QUERY_BLANK, SPAN

MIN_COVERAGE = 0.7  # Of the representative; of the member, which is no longer, follows.
_TRIES = 3  # Representatives that a protein is aligned to before it becomes one itself.
_SAME_WORD_LIMIT = 12  # Places of one word that are looked at, newest first, so that repeats cost little.
_FIRST_WORD, _FURTHER_WORD = 16, 4  # An anchor's score: words on one diagonal overlap, so further ones say less.
_ANCHOR_LENGTH = 32  # Residues after which a word on the same diagonal starts a new anchor.
_MIN_CHAIN = _FIRST_WORD + _FURTHER_WORD  # One shared word alone is chance.
_EIGHT_LETTERS, _SIX_LETTERS = 0xFFFFFFFF, 0xF0FFF0FF  # Masks over eight letters of four bits.
_GOLDEN_RATIO = 0x9E3779B1  # Knuth's multiplier, which spreads words over the table.
_LARGE_GROUP = 1_000_000  # Residues above which six-letter words are shared by chance too often.


class Clusters(NamedTuple):
    """Per protein: the representative of its family, and its A3M row in that family's alignment."""

    representative: np.ndarray
    alignment: pa.Array


class _WordTable(NamedTuple):
    """The representatives' words, as linked lists."""

    letters_mask: int
    newest: np.ndarray
    entries: np.ndarray  # Rows of (word, protein, position, older entry).


class _Work(NamedTuple):
    band: Band
    profile: np.ndarray
    letters: np.ndarray
    packed: np.ndarray
    anchors: np.ndarray
    latest: np.ndarray  # Per representative, its latest anchor.
    touched: np.ndarray
    segments: np.ndarray


def cluster(sequences: pa.Array, labels: np.ndarray, min_identity: float, threads: int) -> Clusters:
    """Within a label, longest first, each protein joins a representative that is alike enough, or becomes one."""
    lengths = pc.binary_length(sequences).to_numpy()
    order = np.lexsort((-lengths, labels))
    groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    groups.sort(key=lambda group: -lengths[group].sum())
    parts = in_parallel(lambda group: _cluster_group(sequences.take(group), min_identity), groups, threads)
    back = np.argsort(np.concatenate(groups))
    representative = np.concatenate([group[part.representative] for group, part in zip(groups, parts, strict=True)])
    return Clusters(representative[back], pa.concat_arrays([part.alignment for part in parts]).take(back))


def _cluster_group(strings: pa.Array, min_identity: float) -> Clusters:
    sequences = encode(strings)
    count, residues, lengths = len(strings), len(sequences.residues), np.diff(sequences.offsets)
    longest = int(lengths[0])
    table = _WordTable(
        _EIGHT_LETTERS if residues > _LARGE_GROUP else _SIX_LETTERS,
        np.full(1 << min(residues.bit_length(), 24), -1, np.int32),
        np.empty((residues, 4), np.int32),
    )
    work = _Work(
        band_for(longest),
        profile_for(longest),
        np.empty(longest, np.uint8),
        np.empty(longest, np.uint32),
        np.empty(longest * _SAME_WORD_LIMIT, ANCHOR),
        np.full(count, -1, np.int32),
        np.empty(count, np.int32),
        np.empty((longest, 3), np.int32),
    )
    representative, column_of = np.empty(count, np.int64), np.full(residues, -1, np.int32)
    _assign(sequences, min_identity, table, work, representative, column_of)
    widths = lengths[representative]
    sizes = widths + np.add.reduceat(column_of < 0, sequences.offsets[:-1], dtype=np.int64)
    rows = np.full(sizes.sum(), ord("-"), np.uint8)
    _write_rows(text_of(strings), column_of, offsets_of(sizes), rows)
    return Clusters(representative, strings_of(rows, sizes))


@kernel
def _pack(letters: np.ndarray, packed: np.ndarray) -> None:
    """packed[i] becomes the eight letters from position i on, which fill 32 bits."""
    eight = QUERY_BLANK * 0x11111111
    for position in range(len(letters) - 1, -1, -1):
        eight = (eight << 4 | letters[position]) & _EIGHT_LETTERS
        packed[position] = eight


@kernel
def _slot(table: _WordTable, word: int) -> int:
    return (word * _GOLDEN_RATIO >> 24) & len(table.newest) - 1


@kernel
def _assign(
    sequences: Sequences,
    min_identity: float,
    table: _WordTable,
    work: _Work,
    representative: np.ndarray,
    column_of: np.ndarray,
) -> None:
    entries = 0
    for protein in range(len(representative)):
        start, end = sequences.offsets[protein], sequences.offsets[protein + 1]
        for position in range(end - start):
            work.letters[position] = LETTER_OF[sequences.residues[start + position]]
        _pack(work.letters[: end - start], work.packed)
        representative[protein] = _join(sequences, protein, min_identity, table, work, column_of[start:end])
        if representative[protein] != protein:
            continue
        for position in range(end - start):
            column_of[start + position] = position
            word = work.packed[position] & table.letters_mask
            entry, slot = table.entries[entries], _slot(table, word)
            entry[0], entry[1], entry[2], entry[3] = word >> 1, protein, position, table.newest[slot]
            table.newest[slot] = entries
            entries += 1


@kernel
def _shared_words(sequences: Sequences, length: int, table: _WordTable, work: _Work) -> int:
    """Turn the words shared with representatives into anchors. Returns how many representatives have any."""
    anchors = touched = 0
    for position in range(length - SPAN + 1):
        word = work.packed[position] & table.letters_mask
        index = table.newest[_slot(table, word)]
        for _ in range(_SAME_WORD_LIMIT):
            if index < 0:
                break
            entry = table.entries[index]
            index, other, diagonal = entry[3], entry[1], entry[2] - position
            if entry[0] != word >> 1 or length < MIN_COVERAGE * (
                sequences.offsets[other + 1] - sequences.offsets[other]
            ):
                continue
            latest = work.latest[other]
            if latest < 0:
                work.touched[touched] = other
                touched += 1
            elif (
                work.anchors[latest].diagonal == diagonal and position - work.anchors[latest].position < _ANCHOR_LENGTH
            ):
                work.anchors[latest].score += _FURTHER_WORD
                continue
            anchor = work.anchors[anchors]
            anchor.position, anchor.diagonal, anchor.score, anchor.earlier = position, diagonal, _FIRST_WORD, latest
            work.latest[other] = anchors
            anchors += 1
    return touched


@kernel
def _join(
    sequences: Sequences, protein: int, min_identity: float, table: _WordTable, work: _Work, column_of: np.ndarray
) -> int:
    sequence = sequences.residues[sequences.offsets[protein] : sequences.offsets[protein + 1]]
    touched = work.touched[: _shared_words(sequences, len(sequence), table, work)]
    for other in touched:
        work.latest[other] = chain(work.anchors, np.int64(work.latest[other]))
    joined = protein
    for _ in range(min(_TRIES, len(touched))):
        best = touched[0]
        for other in touched:
            if work.anchors[work.latest[other]].total > work.anchors[work.latest[best]].total:
                best = other
        first = np.int64(work.latest[best])
        if work.anchors[first].total < _MIN_CHAIN:
            break
        target = sequences.residues[sequences.offsets[best] : sequences.offsets[best + 1]]
        sequence_profile(target, work.profile, np.int64(MARGIN))
        anchors = follow(work.anchors, first, work.band.guide)
        work.anchors[first].total = 0
        count = align(sequence, work.profile, MARGIN, len(target), work.band, anchors, work.segments)[1]
        aligned, identical = count_matches(sequence, target, work.segments[:count])
        if aligned >= MIN_COVERAGE * len(target) and identical >= min_identity * aligned:
            for segment in work.segments[:count]:
                for step in range(segment[2]):
                    column_of[segment[0] + step] = segment[1] + step
            joined = best
            break
    for other in touched:
        work.latest[other] = -1
    return joined


@kernel
def _write_rows(text: Sequences, column_of: np.ndarray, row_offsets: np.ndarray, rows: np.ndarray) -> None:
    for protein in range(len(row_offsets) - 1):
        place, columns = row_offsets[protein], 0
        for index in range(text.offsets[protein], text.offsets[protein + 1]):
            if column_of[index] < 0:
                rows[place] = text.residues[index] | 32
            else:
                place += column_of[index] - columns
                columns = column_of[index] + 1
                rows[place] = text.residues[index]
            place += 1
