"""The 2012 paper's first stage: a block grown from each site's window, with no families."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from Bio.Align import PairwiseAligner

from rmotif.kernels.arrays import in_parallel
from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.search.alphabet import ANY, BLOSUM62, GAP, STANDARD, UNKNOWN, Sequences, encode
from rmotif.search.banded import GAP_OPEN

MIN_INVARIANT = 3
_FLANK = "X" * (WIDTH // 2)
_CODES = len(BLOSUM62)


class SiteBlocks(NamedTuple):
    """One block per distinct window, site group and EC number. Each has a row of 15 observed substitution groups."""

    site_group: list[str]
    ec: list[str]
    groups: np.ndarray
    aligned_groups: np.ndarray  # After a multiple alignment of the block's windows.


def padded(sequences: pa.Array | pa.ChunkedArray) -> Sequences:
    """With unknown residues at both ends, so that every residue is the centre of a window."""
    return encode(pc.binary_join_element_wise(_FLANK, sequences.cast(pa.string()), _FLANK, ""))


def site_blocks(enzymes: pa.Table, threads: int) -> SiteBlocks:
    """From a table of `sequence`, `ecs` (one each) and `sites` (position, kind, description)."""
    ecs = np.array([numbers[0] for numbers in enzymes["ecs"].to_pylist()])
    sequences = padded(enzymes["sequence"])
    seeds = sorted(
        {
            (str(ec), _site_group(site), sequences.residues[start + site["position"] - 1 :][:WIDTH].tobytes())
            for ec, start, sites in zip(ecs, sequences.offsets, enzymes["sites"].to_pylist(), strict=False)
            for site in sites
        }
    )
    windows = np.frombuffer(b"".join(window for _, _, window in seeds), np.uint8).reshape(-1, WIDTH)
    seed_ecs, site_groups = [ec for ec, _, _ in seeds], [group for _, group, _ in seeds]
    described = {group: windows[np.array(site_groups) == group] for group in set(site_groups)}
    relatives = {ec: padded(enzymes["sequence"].filter(ecs == ec)) for ec in set(seed_ecs)}

    def observe(seed: int) -> tuple[np.ndarray, np.ndarray]:
        gathered = np.concatenate(
            (described[site_groups[seed]], best_windows(windows[seed], relatives[seed_ecs[seed]]))
        )
        block = grow_block(windows[seed], gathered)
        return groups_in(block), groups_in(align_block(block))

    observed = np.array(in_parallel(observe, range(len(seeds)), threads), np.uint32).reshape(-1, 2, WIDTH)
    return SiteBlocks(site_groups, seed_ecs, observed[:, 0], observed[:, 1])


def best_windows(seed: np.ndarray, sequences: Sequences) -> np.ndarray:
    """Each sequence's window with the highest ungapped BLOSUM62 score against the seed."""
    starts = np.empty(len(sequences.offsets) - 1, np.int64)
    _best_starts(BLOSUM62[seed].ravel(), sequences, starts)
    return np.asarray(sequences.residues[starts[:, None] + np.arange(WIDTH)])


def grow_block(seed: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """The seed, then the windows from the most similar on, for as long as three columns stay invariant."""
    ranked = windows[np.argsort(-BLOSUM62[seed, windows].sum(axis=1), kind="stable")]
    invariant = np.logical_and.accumulate((ranked == seed) & (seed != UNKNOWN)).sum(axis=1)
    return np.concatenate((seed[None], ranked[invariant >= MIN_INVARIANT]))


def aligned_to_first(windows: np.ndarray) -> np.ndarray:
    """Each window's residue, or GAP, at each column of the first. End gaps are free; inserted residues are dropped."""
    aligner = PairwiseAligner(
        substitution_matrix=BLOSUM62.astype(float), open_gap_score=-GAP_OPEN - 1, extend_gap_score=-1, end_gap_score=0
    )
    distinct, copy_of = np.unique(windows.astype(np.int32), axis=0, return_inverse=True)
    aligned, centre = np.full(distinct.shape, GAP, windows.dtype), windows[0].astype(np.int32)
    for row, window in zip(aligned, distinct, strict=True):
        for (first, start), (last, end) in pairwise(aligner.align(centre, window)[0].coordinates.T.tolist()):
            if first < last and start < end:
                row[first:last] = window[start:end]
    return aligned[copy_of]


def align_block(block: np.ndarray) -> np.ndarray:
    """Align the windows to the seed. One whose alignment would break an invariant column stays as it is."""
    aligned, invariant = aligned_to_first(block), (block == block[0]).all(axis=0)
    return np.where((aligned == block)[:, invariant].all(axis=1, keepdims=True), aligned, block)


def groups_in(block: np.ndarray) -> np.ndarray:
    """The amino acids of each column. One with a gap or an unknown residue admits anything."""
    return np.asarray(np.bitwise_or.reduce(np.where(block < STANDARD, 1 << block.astype(np.int64), ANY)))


def _site_group(site: dict[str, str]) -> str:
    return f"{site['kind']}: {site['description']}" if site["description"] else site["kind"]


@kernel
def _best_starts(profile: np.ndarray, sequences: Sequences, starts: np.ndarray) -> None:
    for protein in range(len(starts)):
        residues = sequences.residues[sequences.offsets[protein] : sequences.offsets[protein + 1]]
        best, best_start = -1000, 0
        for start in range(len(residues) - WIDTH + 1):
            score = 0
            for column in range(WIDTH):
                score += profile[column * _CODES + residues[np.uint64(start + column)]]
            if score > best:
                best, best_start = score, start
        starts[protein] = sequences.offsets[protein] + best_start
