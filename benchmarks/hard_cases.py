"""Test enzymes made into pseudoenzymes, fusions and fragments."""

import random
import re
from collections import defaultdict
from collections.abc import Callable

from benchmarks.corpus import Row, ecs_of

Annotate = Callable[[list[Row]], list[Row]]
_PAIRS = 2000


def hard_cases(queries: list[Row], annotate: Annotate) -> list[tuple[str, int, str]]:
    """Rows of (case, proteins, result)."""

    def rows_of(sequences: list[str]) -> list[list[Row]]:
        found = defaultdict(list)
        for row in annotate([{"Entry": str(place), "Sequence": each} for place, each in enumerate(sequences)]):
            found[int(row["protein_id"])].append(row)
        return [found[place] for place in range(len(sequences))]

    def share(case: str, outcomes: list[bool]) -> tuple[str, int, str]:
        return case, len(outcomes), f"{sum(outcomes) / len(outcomes):.1%}"

    def lost(case: str, sequences: list[str]) -> tuple[str, int, str]:
        return share(case, [any(row["status"] == "site_lost" for row in rows) for rows in rows_of(sequences)])

    def sure(case: str, fraction: float) -> tuple[str, int, str]:
        middles = [_middle(row["Sequence"], fraction) for row in left]
        confidences = [float(rows[0]["confidence"] or 0) for rows in rows_of(middles)]
        return case, len(left), f"{sum(confidences) / len(left):.2f}"

    enzymes = [row for row in queries if ecs_of(row) and "-" not in row["EC number"]]
    with_sites = [row for row in enzymes if row["Active site"]]
    single = [row for row in enzymes if len(ecs_of(row)) == 1]
    left, right = (random.Random(seed).sample(single, _PAIRS) for seed in (0, 1))
    pairs = [(a, b) for a, b in zip(left, right, strict=True) if ecs_of(a) != ecs_of(b)]
    fused = rows_of([a["Sequence"] + b["Sequence"] for a, b in pairs])
    both = [ecs_of(a) | ecs_of(b) <= {row["ec"] for row in rows} for (a, b), rows in zip(pairs, fused, strict=True)]
    return [
        lost("`site_lost`, active sites set to alanine", [_without_sites(row) for row in with_sites]),
        lost("`site_lost`, the same enzymes intact", [row["Sequence"] for row in with_sites]),
        lost("`site_lost`, all enzymes intact", [row["Sequence"] for row in enzymes]),
        share("Two enzymes end to end get both ECs", both),
        sure("Mean confidence, whole enzymes", 1),
        sure("Mean confidence, their middle half", 0.5),
        sure("Mean confidence, their middle quarter", 0.25),
    ]


def _without_sites(row: Row) -> str:
    positions = set(map(int, re.findall(r"ACT_SITE (\d+)", row["Active site"])))
    return "".join("A" if at in positions else residue for at, residue in enumerate(row["Sequence"], 1))


def _middle(sequence: str, fraction: float) -> str:
    margin = round(len(sequence) * (1 - fraction) / 2)
    return sequence[margin : len(sequence) - margin]
