"""The scan: motif seeds, extended without gaps into anchors, chained per family, and the best families rescored."""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.alphabet import PAIR_SCORES, Sequences
from rmotif.motifs.banded import ANCHOR, Band, align, band_for, chain, follow
from rmotif.motifs.compiled import kernel, offsets_of, prefetch, touch
from rmotif.motifs.lanes import BYTES_AT_ONCE, count_equal
from rmotif.motifs.library import Library
from rmotif.motifs.profiles import Columns, profile_base
from rmotif.motifs.seeds import STEP, LookUp, SeedIndex, look_up, look_up_for
from rmotif.motifs.words import LETTER_OF, QUERY_BLANK, SPAN, pack


class Effort(NamedTuple):
    """How hard to look. Scores are in half bits."""

    # Every how many positions a seed is looked up: at first and after finding nothing, after a remote match, and
    # after one so close that only close rivals matter.
    strides: tuple[int, int, int]
    min_flank_matches: int  # Of the 16 letters around a seed.
    min_window_matches: int  # Of the 64.
    min_chain: int
    depth: int  # Families rescored for any one part of a protein.
    # The share of the best chain there that another family's must reach, from a remote match to a close one.
    trailing: tuple[float, float]


USUAL = Effort((2, 1, 5), min_flank_matches=5, min_window_matches=21, min_chain=28, depth=8, trailing=(0.3, 0.45))
THOROUGH = Effort((1, 1, 1), min_flank_matches=5, min_window_matches=0, min_chain=26, depth=12, trailing=(0.25, 0.45))
_CLOSE_ANCHOR = 130
_SHORT = 200  # Residues. A short protein has few seeds, so it starts with all of them.
_MIN_ANCHOR = 40
MIN_SCORE = 56
_ANCHOR_COST = 18  # What chance alone gives, taken off so that weak anchors do not add up.
_BEFORE, _AFTER = 16, 32  # The window in which a seed is extended.
_ANCHORS_PER_RESIDUE = 24
_WINDOW_BEFORE = (BYTES_AT_ONCE - SPAN) // 2
_AHEAD = 12
_REACH = 60  # How far beyond its anchors a family is taken to match, before it is aligned.
_TRAILING_PER_DENSITY = 0.3  # How fast the bar for rivals rises with the best chain's score per residue.

# Ends are exclusive, and everything counts from 0.
HIT = np.dtype(
    [
        (name, np.int32)
        for name in (
            "query",
            "family",
            "score",
            "start",
            "end",
            "first_column",
            "end_column",
            "first_block",
            "end_block",
        )
    ]
)
_SHORTLISTED = np.dtype([(name, np.int32) for name in ("family", "anchor", "total", "start", "end")])


class Hits(NamedTuple):
    """Ordered by query, then by falling score."""

    hits: np.ndarray
    blocks: np.ndarray


class _Work(NamedTuple):
    letters: np.ndarray
    packed: np.ndarray
    look_up: LookUp
    anchors: np.ndarray
    latest: np.ndarray  # Per family, its latest anchor.
    touched: np.ndarray
    shortlist: np.ndarray


def scan(library: Library, queries: Sequences, effort: Effort = USUAL, chosen: np.ndarray | None = None) -> Hits:
    """The hits of all queries, or of those at the chosen places."""
    chosen = np.arange(len(queries.offsets) - 1) if chosen is None else chosen
    depth = effort.depth
    lengths = queries.offsets[chosen + 1] - queries.offsets[chosen]
    longest, families = int(lengths.max(initial=0)), len(library.columns.diversity)
    work = _Work(
        np.empty(longest + BYTES_AT_ONCE, np.uint8),
        np.empty(longest + 2 * SPAN + 1, np.uint32),
        look_up_for(len(library.columns.letter)),
        np.empty(_ANCHORS_PER_RESIDUE * (longest + STEP), ANCHOR),
        np.full(families, -1, np.int32),
        np.empty(families, np.int32),
        np.empty(_shortlist_size(longest, depth), _SHORTLISTED),
    )
    # Room for the worst case; the pages that stay untouched cost nothing.
    hits = np.empty(int(_shortlist_size(lengths, depth).sum()), HIT)
    blocks = np.empty((depth * lengths.sum() // 2 + longest + 1, 3), np.int32)
    first_column, columns = library.alignments.first_column, library.columns
    band = band_for(longest)
    count, used = _scan(queries, chosen, library.seeds, first_column, columns, effort, work, band, hits, blocks)
    return Hits(hits[:count].copy(), blocks[:used].copy())


def joined(parts: list[Hits]) -> Hits:
    """Several scans of the same queries, one after the other."""
    hits = np.concatenate([part.hits for part in parts])
    blocks_before = offsets_of(np.array([len(part.blocks) for part in parts]))[:-1]
    for field in ("first_block", "end_block"):
        hits[field] += np.repeat(blocks_before, [len(part.hits) for part in parts])
    return Hits(hits, np.concatenate([part.blocks for part in parts]))


def _shortlist_size(length: int | np.ndarray, depth: int) -> np.ndarray:
    return np.asarray(depth * (4 + length // 200))


@kernel
def _scan(
    queries: Sequences,
    wanted: np.ndarray,
    seeds: SeedIndex,
    first_column: np.ndarray,
    columns: Columns,
    effort: Effort,
    work: _Work,
    band: Band,
    hits: np.ndarray,
    blocks: np.ndarray,
) -> tuple[int, int]:
    count = used = 0
    depth, profile = effort.depth, columns.profile
    for query in wanted:
        sequence = queries.residues[queries.offsets[query] : queries.offsets[query + 1]]
        touched = _find_anchors(sequence, seeds, first_column, columns, effort, work)
        ranked = _rank(work, touched, effort.min_chain, work.shortlist[: depth * (4 + len(sequence) // 200)])
        chosen = work.shortlist[: _choose(work.anchors, work.shortlist[:ranked], effort, len(sequence), band.guide)]
        first_hit, limit = count, used + depth * len(sequence) // 2
        for candidate in chosen:
            family = np.int64(candidate.family)
            base, width = profile_base(first_column, family), first_column[family + 1] - first_column[family]
            anchors = follow(work.anchors, np.int64(candidate.anchor), band.guide)
            for line in range(base, base + 20 * min(width, 1000), 64):
                touch(profile, line)
            score, pieces = align(sequence, profile, base, width, band, anchors, blocks[used:])
            if score < MIN_SCORE or used + pieces > limit:
                continue
            place = count
            while place > first_hit and hits[place - 1].score < score:
                hits[place] = hits[place - 1]
                place -= 1
            hit, last = hits[place], blocks[used + pieces - 1]
            hit.query, hit.family, hit.score, hit.first_block, hit.end_block = query, family, score, used, used + pieces
            hit.start, hit.first_column = blocks[used, 0], blocks[used, 1]
            hit.end, hit.end_column = last[0] + last[2], last[1] + last[2]
            count, used = count + 1, used + pieces
    return count, used


@kernel
def _find_anchors(
    sequence: np.ndarray, seeds: SeedIndex, first_column: np.ndarray, columns: Columns, effort: Effort, work: _Work
) -> int:
    """Link each family's anchors from work.latest. Returns how many families have any."""
    for position in range(len(sequence)):
        work.letters[position] = LETTER_OF[sequence[position]]
    pack(work.letters[: len(sequence)], QUERY_BLANK, work.packed)
    work.letters[len(sequence) : len(sequence) + BYTES_AT_ONCE] = QUERY_BLANK
    consensus, anchors, touched, stride = columns.consensus, 0, 0, effort.strides[int(len(sequence) < _SHORT)]
    for first in range(0, len(sequence) - SPAN + 1, STEP):
        end = min(first + STEP, len(sequence) - SPAN + 1)
        found = look_up(seeds, work.packed, first, end, stride, effort.min_flank_matches, work.look_up)
        matches = work.look_up.matches[:found]
        matches = matches[: _sift(matches, work.letters, first_column, columns, effort.min_window_matches)]
        # The allowance grows along the protein, so a repetitive start cannot starve its end.
        allowance = _ANCHORS_PER_RESIDUE * (first + STEP)
        best = 0
        for index in range(-_AHEAD, len(matches)):
            if index + _AHEAD < len(matches):
                coming = first_column[matches[index + _AHEAD].family] + matches[index + _AHEAD].column
                prefetch(consensus, coming - _BEFORE)
                prefetch(consensus, coming + _AFTER)
            if index < 0:
                continue
            family, position = matches[index].family, matches[index].position
            diagonal, latest = matches[index].column - position, work.latest[family]
            if latest >= 0 and work.anchors[latest].diagonal == diagonal:
                unseen = work.anchors[latest].position + _AFTER
                if position + SPAN <= unseen:
                    continue
            score = _extend(sequence, consensus[first_column[family] : first_column[family + 1]], position, diagonal)
            if score < _MIN_ANCHOR or anchors == allowance:
                continue
            best = max(best, score)
            if latest < 0:
                work.touched[touched] = family
                touched += 1
            anchor = work.anchors[anchors]
            anchor.position, anchor.diagonal, anchor.earlier = position, diagonal, latest
            anchor.score = score - _ANCHOR_COST
            work.latest[family] = anchors
            anchors += 1
        stride = effort.strides[(best > 0) + (best >= _CLOSE_ANCHOR)]
    return touched


@kernel
def _sift(matches: np.ndarray, letters: np.ndarray, first_column: np.ndarray, columns: Columns, least: int) -> int:
    """Move to the front the matches that agree in enough of the 64 letters around them. Returns how many."""
    for match in matches:
        # Its place in the index is no longer needed, so this holds its place among all columns.
        match.entry = first_column[np.uint32(match.family)] + match.column
        prefetch(columns.letter, match.entry - _WINDOW_BEFORE)
        prefetch(columns.letter, match.entry - _WINDOW_BEFORE + BYTES_AT_ONCE - 1)
    count = 0
    for index in range(len(matches)):
        match = matches[index]
        before = min(_WINDOW_BEFORE, match.position, match.column)
        agreeing = count_equal(letters, match.position - before, columns.letter, match.entry - before, BYTES_AT_ONCE)
        matches[np.uint32(count)] = match
        count += agreeing >= least
    return count


@kernel
def _extend(sequence: np.ndarray, columns: np.ndarray, position: int, diagonal: int) -> int:
    """The best ungapped score against the consensus, in a window around a seed."""
    start = max(position - _BEFORE, 0, -diagonal)
    end = min(position + _AFTER, len(sequence), len(columns) - diagonal)
    left, right = sequence[start:end], columns[start + diagonal : end + diagonal]
    best = running = 0
    for step in range(len(left)):
        running = max(running + PAIR_SCORES[np.uint32(left[step] << 5 | right[step])], 0)
        best = max(best, running)
    return best


@kernel
def _rank(work: _Work, touched: int, min_chain: int, shortlist: np.ndarray) -> int:
    """Fill the shortlist with the families that have the best chains, best first, and clear work.latest."""
    count = 0
    for family in work.touched[:touched]:
        anchor = chain(work.anchors, np.int64(work.latest[family]))
        work.latest[family] = -1
        total = work.anchors[anchor].total
        if total < min_chain or (count == len(shortlist) and total <= shortlist[count - 1].total):
            continue
        count = min(count + 1, len(shortlist))
        place = count - 1
        while place > 0 and shortlist[place - 1].total < total:
            shortlist[place] = shortlist[place - 1]
            place -= 1
        shortlist[place].family, shortlist[place].anchor, shortlist[place].total = family, anchor, total
    return count


@kernel
def _choose(anchors: np.ndarray, shortlist: np.ndarray, effort: Effort, length_of_query: int, guide: np.ndarray) -> int:
    """Move to the front the families worth rescoring: the best few for each part of the protein."""
    count = 0
    for index in range(len(shortlist)):
        candidate = shortlist[index]
        length = follow(anchors, np.int64(candidate.anchor), guide)
        candidate.start, candidate.end = guide[0, 0] - _REACH, guide[length - 1, 0] + _REACH
        rivals = best = 0
        for chosen in shortlist[:count]:
            shared = min(chosen.end, candidate.end) - max(chosen.start, candidate.start)
            if 2 * shared > candidate.end - candidate.start:
                rivals, best = rivals + 1, max(best, chosen.total)
        trailing = max(effort.trailing[0], min(_TRAILING_PER_DENSITY * best / length_of_query, effort.trailing[1]))
        if rivals < effort.depth and candidate.total >= trailing * best:
            shortlist[count] = candidate
            count += 1
    return count
