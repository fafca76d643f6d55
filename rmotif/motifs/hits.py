"""What the scan finds: alignments of proteins to families."""

from typing import NamedTuple

import numpy as np

from rmotif.motifs.compiled import offsets_of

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


class Hits(NamedTuple):
    """Ordered by query, then by falling score."""

    hits: np.ndarray
    blocks: np.ndarray

    def at(self, places: np.ndarray) -> "Hits":
        """A copy of some of the hits. For records, `take` is several times faster than indexing."""
        return Hits(self.hits.take(places), self.blocks)


def joined(parts: list[Hits]) -> Hits:
    """Several scans of the same queries, one after the other."""
    hits = np.concatenate([part.hits for part in parts])
    blocks_before = offsets_of(np.array([len(part.blocks) for part in parts]))[:-1]
    for field in ("first_block", "end_block"):
        hits[field] += np.repeat(blocks_before, [len(part.hits) for part in parts])
    return Hits(hits, np.concatenate([part.blocks for part in parts]))
