"""The first stage: cutting 15-column blocks from the families' alignments, around sites and where best conserved."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.kernels.compiler import kernel
from rmotif.kernels.vectors import count_bits
from rmotif.search.profiles import Columns

WIDTH = 15
COLUMNS_PER_BLOCK = 24
MIN_BLOCKS = 6
_MIN_KINDS = 5  # A window with fewer kinds of residue is a repeat, which unrelated proteins share.


class Blocks(NamedTuple):
    """Ordered by family and start. `site` is a row of the sites table, or -1 for a conserved block."""

    family: np.ndarray
    start: np.ndarray
    site: np.ndarray


def cut_blocks(first_column: np.ndarray, columns: Columns, sites: pa.Table) -> Blocks:
    """A block around every site, then the most conserved windows that overlap no other."""
    widths = np.diff(first_column)
    family = sites["family_id"].to_numpy().astype(np.int64)
    start = np.clip(sites["position"].to_numpy() - 1 - WIDTH // 2, 0, widths[family] - WIDTH)
    taken = np.zeros(first_column[-1], bool)
    taken[(first_column[family] + start)[:, None] + np.arange(WIDTH)] = True
    chosen = np.zeros(first_column[-1], bool)
    _choose_conserved(first_column, columns, taken, np.empty(widths.max(), np.int32), chosen)
    conserved = np.flatnonzero(chosen)
    conserved_family = np.searchsorted(first_column, conserved, side="right") - 1
    blocks = Blocks(
        np.concatenate((family, conserved_family)),
        np.concatenate((start, conserved - first_column[conserved_family])),
        np.concatenate((np.arange(len(family)), np.full(len(conserved), -1))),
    )
    order = np.lexsort((blocks.start, blocks.family))
    return Blocks(*(field[order] for field in blocks))


def observed_groups(first_column: np.ndarray, columns: Columns, blocks: Blocks) -> np.ndarray:
    """One row of 15 substitution groups per block."""
    windows = np.lib.stride_tricks.sliding_window_view(columns.observed, WIDTH)
    return np.asarray(windows[first_column[blocks.family] + blocks.start])


@kernel
def _choose_conserved(
    first_column: np.ndarray, columns: Columns, taken: np.ndarray, merits: np.ndarray, chosen: np.ndarray
) -> None:
    for family in range(len(first_column) - 1):
        first, end = first_column[family], first_column[family + 1]
        merit, covered = merits[: end - first - WIDTH + 1], 0
        for start in range(len(merit)):
            conservation, kinds, free = 1000, 0, True
            for column in range(first + start, first + start + WIDTH):
                conservation += columns.expected[column]
                kinds |= 1 << columns.consensus[column]
                free &= not taken[column]
            merit[start] = conservation if free and count_bits(kinds) >= _MIN_KINDS else 0
        for column in range(first, end):
            covered += taken[column]
        for _ in range(max(MIN_BLOCKS, (end - first) // COLUMNS_PER_BLOCK) - covered // WIDTH):
            best = top = 0
            for start in range(len(merit)):
                if merit[start] > top:
                    best, top = start, merit[start]
            if top == 0:
                break
            chosen[first + best] = True
            merit[max(best - WIDTH + 1, 0) : best + WIDTH] = 0
