"""Which part of a family with several EC numbers carries each, judged by where its simpler relatives align."""

import numpy as np

_MIN_SCORE = 120
_MIN_DOMAIN = 100  # Columns that a second enzyme needs.
_MIN_RELATIVE_COVERED = 0.6

Region = tuple[int, int]  # From 0, the end exclusive.


def ec_regions(ecs: list[list[str]], widths: np.ndarray, hits: np.ndarray) -> list[list[Region]]:
    """Per family, a region for each of its EC numbers. `hits` are the representatives', ordered by query."""
    regions = [[(0, int(width))] * len(numbers) for numbers, width in zip(ecs, widths, strict=True)]
    covered = (hits["end_column"] - hits["first_column"]) / widths[hits["family"]]
    hits = hits[(hits["score"] >= _MIN_SCORE) & (covered >= _MIN_RELATIVE_COVERED)]
    bounds = np.searchsorted(hits["query"], np.arange(len(ecs) + 1))
    for family, numbers in enumerate(ecs):
        if len(numbers) > 1:
            relatives = [
                (set(ecs[hit["family"]]), (int(hit["start"]), int(hit["end"])))
                for hit in hits[bounds[family] : bounds[family + 1]]
            ]
            regions[family] = _divide(numbers, int(widths[family]), relatives)
    return regions


def _divide(numbers: list[str], width: int, relatives: list[tuple[set[str], Region]]) -> list[Region]:
    placed: dict[str, Region] = {}
    for their_numbers, (start, end) in relatives:
        if not their_numbers >= set(numbers):
            for number in their_numbers.intersection(numbers):
                placed.setdefault(number, (start, end))
    # What no relative accounts for belongs to the remaining numbers, if it is large enough to be an enzyme.
    rest, reached = (0, 0), 0
    for start, end in [*sorted(placed.values()), (width, width)]:
        rest = max(rest, (reached, start), key=lambda region: region[1] - region[0])
        reached = max(reached, end)
    return [placed.get(number, rest if rest[1] - rest[0] >= _MIN_DOMAIN else (0, width)) for number in numbers]
