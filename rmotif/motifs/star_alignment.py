"""A multiple alignment of short windows, made by aligning each to the first."""

import numpy as np

from rmotif.motifs.alphabet import BLOSUM62, GAP
from rmotif.motifs.banded import GAP_OPEN
from rmotif.motifs.compiled import kernel


def aligned_to_first(windows: np.ndarray) -> np.ndarray:
    """Each window's residue, or GAP, at each column of the first. End gaps are free; inserted residues are dropped."""
    aligned = np.full_like(windows, GAP)
    width = windows.shape[1]
    _align_all(windows, np.zeros((width + 1, width + 1), np.int32), np.empty(width + 1, np.int32), aligned)
    return aligned


@kernel
def _align_all(windows: np.ndarray, scores: np.ndarray, inserting: np.ndarray, aligned: np.ndarray) -> None:
    centre, width = windows[0], windows.shape[1]
    for member in range(len(windows)):
        window = windows[member]
        inserting[:] = -GAP_OPEN
        for row in range(1, width + 1):
            skipping = -GAP_OPEN
            for column in range(1, width + 1):
                inserting[column] = max(inserting[column], scores[row - 1, column] - GAP_OPEN) - 1
                skipping = max(skipping, scores[row, column - 1] - GAP_OPEN) - 1
                matched = scores[row - 1, column - 1] + BLOSUM62[window[row - 1], centre[column - 1]]
                scores[row, column] = max(matched, inserting[column], skipping)
        _trace(centre, window, scores, aligned[member])


@kernel
def _trace(centre: np.ndarray, window: np.ndarray, scores: np.ndarray, aligned: np.ndarray) -> None:
    width = len(centre)
    row, column = width, width
    for end in range(width - 1, 0, -1):
        if scores[end, width] > scores[row, column]:
            row, column = end, width
        if scores[width, end] > scores[row, column]:
            row, column = width, end
    while row and column:
        score = scores[row, column]
        if score == scores[row - 1, column - 1] + BLOSUM62[window[row - 1], centre[column - 1]]:
            row, column = row - 1, column - 1
            aligned[column] = window[row]
            continue
        for gap in range(1, width + 1):
            if gap <= row and scores[row - gap, column] == score + GAP_OPEN + gap:
                row -= gap
                break
            if gap <= column and scores[row, column - gap] == score + GAP_OPEN + gap:
                column -= gap
                break
