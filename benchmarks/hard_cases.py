"""Test enzymes made into pseudoenzymes, fusions and fragments."""

import random
import re
from collections import defaultdict
from collections.abc import Callable

from benchmarks.corpus import Row, ecs_of
from benchmarks.scoring import accuracy, calls_of

Annotate = Callable[..., list[Row]]  # Takes proteins, and options of `rmotif annotate`.
_PAIRS, _PIECE, _LEAST_CUT = 2000, 80, 150


def hard_cases(queries: list[Row], annotate: Annotate) -> list[tuple[str, int, str]]:
    """Rows of (case, proteins, result)."""

    def rows_of(sequences: list[str]) -> list[list[Row]]:
        found = defaultdict(list)
        for row in annotate([{"Entry": str(place), "Sequence": each} for place, each in enumerate(sequences)]):
            found[int(row["protein_id"])].append(row)
        return [found[place] for place in range(len(sequences))]

    def share(case: str, outcomes: list[bool]) -> tuple[str, int, str]:
        return case, len(outcomes), f"{sum(outcomes) / len(outcomes):.1%}"

    def having(case: str, results: list[list[Row]], status: str, least: float = 0) -> tuple[str, int, str]:
        fits = [[row["status"] == status and float(row["confidence"]) >= least for row in rows] for rows in results]
        return share(case, list(map(any, fits)))

    enzymes = [row for row in queries if ecs_of(row) and "-" not in row["EC number"]]
    with_sites = [row for row in enzymes if row["Active site"]]
    cut = rows_of([piece for piece in map(_beside_sites, with_sites) if len(piece) >= _LEAST_CUT])
    single = [row for row in enzymes if len(ecs_of(row)) == 1]
    left, right = (random.Random(seed).sample(single, _PAIRS) for seed in (0, 1))
    pairs = [(a, b) for a, b in zip(left, right, strict=True) if ecs_of(a) != ecs_of(b)]
    fused = rows_of([a["Sequence"] + b["Sequence"] for a, b in pairs])
    both = [ecs_of(a) | ecs_of(b) <= {row["ec"] for row in rows} for (a, b), rows in zip(pairs, fused, strict=True)]
    pieces = _pieces(queries)
    of_pieces = accuracy(calls_of(annotate(pieces, "--fragments")), pieces)
    return [
        having("Active sites set to alanine: `site_lost`", rows_of([*map(_without_sites, with_sites)]), "site_lost"),
        having("The same enzymes intact: `site_lost`", rows_of([row["Sequence"] for row in with_sites]), "site_lost"),
        having("All enzymes intact: `site_lost`", rows_of([row["Sequence"] for row in enzymes]), "site_lost"),
        having("Cut to leave out every active site: `site_lost`", cut, "site_lost"),
        having("The same: `called`", cut, "called"),
        having("The same: `called` from 0.9", cut, "called", 0.9),
        share("Two enzymes end to end: both ECs", both),
        (f"Fragments of {_PIECE} residues: F1", len(pieces), f"{of_pieces.f1:.3f}"),
        ("The same: calibration error", len(pieces), f"{of_pieces.calibration_error:.3f}"),
    ]


def _active_sites(row: Row) -> set[int]:
    return set(map(int, re.findall(r"ACT_SITE (\d+)", row["Active site"])))


def _without_sites(row: Row) -> str:
    positions = _active_sites(row)
    return "".join("A" if at in positions else residue for at, residue in enumerate(row["Sequence"], 1))


def _beside_sites(row: Row) -> str:
    """All that lies before the first active site or after the last, whichever is longer."""
    positions = _active_sites(row)
    return max(row["Sequence"][: min(positions) - 1], row["Sequence"][max(positions) :], key=len)


def _pieces(queries: list[Row]) -> list[Row]:
    draw, long_enough = random.Random(0), [row for row in queries if len(row["Sequence"]) >= 100]
    starts = [draw.randrange(len(row["Sequence"]) - _PIECE + 1) for row in long_enough]
    return [row | {"Sequence": row["Sequence"][at : at + _PIECE]} for row, at in zip(long_enough, starts, strict=True)]
