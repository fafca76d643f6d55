"""The settings that trade the scan's speed for its sensitivity."""

from typing import NamedTuple


class Sensitivity(NamedTuple):
    """How hard to look. Scores are in half bits."""

    # Every how many positions a seed is looked up: after finding nothing, after a remote match, and after one so
    # close that only close rivals matter.
    strides: tuple[int, int, int]
    min_flank_matches: int  # Of the 16 letters around a seed.
    min_window_matches: int  # Of the 64.
    min_chain: int
    min_rough_score: int  # For a weak chain to be aligned.
    depth: int  # Families rescored for any one part of a protein.
    # The share of the best chain there that another family's must reach, from a remote match to a close one.
    trailing: tuple[float, float]


FAST = Sensitivity(
    (2, 1, 8),
    min_flank_matches=6,
    min_window_matches=21,
    min_chain=40,
    min_rough_score=56,
    depth=5,
    trailing=(0.5, 0.6),
)
THOROUGH = Sensitivity(
    (1, 1, 6),
    min_flank_matches=4,
    min_window_matches=18,
    min_chain=22,
    min_rough_score=58,
    depth=14,
    trailing=(0.15, 0.45),
)
