"""What the scan finds: gapped local alignments of queries to target families, each a list of ungapped segments."""

from typing import NamedTuple

import numpy as np

from rmotif.kernels.arrays import offsets_of
from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import CACHE_LINE, prefetch
from rmotif.search.alphabet import Sequences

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
            "first_segment",
            "end_segment",
        )
    ]
)


class Hits(NamedTuple):
    """Ordered by query, then by falling score."""

    hits: np.ndarray
    segments: np.ndarray

    def at(self, places: np.ndarray) -> "Hits":
        """A copy of some of the hits. For records, `take` is several times faster than indexing."""
        return Hits(self.hits.take(places), self.segments)

    def by_family(self) -> np.ndarray:
        """The order in which to read their families' data: that of a common family then stays in the CPU's cache."""
        return np.argsort(self.hits["family"])


def joined(parts: list[Hits]) -> Hits:
    """Several scans of the same queries, one after the other."""
    hits = np.concatenate([part.hits for part in parts])
    segments_before = offsets_of(np.array([len(part.segments) for part in parts]))[:-1]
    for field in ("first_segment", "end_segment"):
        hits[field] += np.repeat(segments_before, [len(part.hits) for part in parts])
    return Hits(hits, np.concatenate([part.segments for part in parts]))


def positions_for(found: Hits) -> np.ndarray:
    return np.empty(found.hits["end_column"].max(initial=0), np.int32)


@kernel
def lay_out(segments: np.ndarray, positions: np.ndarray) -> None:
    """Write the query's position at each column of a hit, and -1 where it has a gap."""
    end = segments[0, 1]
    for segment in segments:
        positions[end : segment[1]] = -1
        target = positions[segment[1] :]
        for step in range(segment[2]):
            target[step] = segment[0] + step
        end = segment[1] + segment[2]


@kernel
def prefetch_query(queries: Sequences, found: Hits, hit: np.void) -> None:
    """The residues and segments of a hit whose turn is next."""
    prefetch(found.segments, 3 * hit["first_segment"])
    for position in range(hit["start"], hit["end"] + CACHE_LINE, CACHE_LINE):
        prefetch(queries.residues, queries.offsets[hit["query"]] + position)


@kernel
def overlap(start: int, end: int, other_start: int, other_end: int) -> int:
    return max(min(end, other_end) - max(start, other_start), 0)
