"""Which part of a family carries each of its EC numbers, judged by where its simpler relatives align."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from rmotif.constants import MIN_DOMAIN

_MIN_SCORE = 120
_MIN_RELATIVE_COVERED = 0.6  # For the hit to hold the relative's activity, where its sites do not tell.
_MAX_SHARED = 0.3  # Of a region, for another enzyme to lie beside it and not on it.

Region = tuple[int, int]  # From 0, the end exclusive.


class _Relative(NamedTuple):
    numbers: frozenset[str]
    region: Region  # Of the family that it is aligned to.


def ec_regions(ecs: list[list[str]], widths: np.ndarray, hits: np.ndarray, sites: pa.Table) -> list[list[Region]]:
    """Per family, a region for each of its EC numbers. `hits` are the representatives', ordered by query."""
    regions = [[(0, int(width))] * len(numbers) for numbers, width in zip(ecs, widths, strict=True)]
    columns: list[list[int]] = [[] for _ in ecs]
    active: list[list[int]] = [[] for _ in ecs]
    for family, position, kind in zip(
        *sites.select(["family_id", "position", "kind"]).to_pydict().values(), strict=True
    ):
        columns[family].append(position - 1)
        if kind == "active":
            active[family].append(position - 1)
    catalytic = _with_active_sites(ecs, columns, active)
    covered = (hits["end_column"] - hits["first_column"]) / widths[hits["family"]]
    hits = hits[(hits["score"] >= _MIN_SCORE) & (covered >= _MIN_RELATIVE_COVERED)]
    bounds = np.searchsorted(hits["query"], np.arange(len(ecs) + 1))
    for family in np.unique(hits["query"][hits["end"] - hits["start"] <= widths[hits["query"]] - MIN_DOMAIN]).tolist():
        own = hits[bounds[family] : bounds[family + 1]][["family", "start", "end", "first_column", "end_column"]]
        relatives = [
            _Relative(frozenset(ecs[other]), (start, end))
            for other, start, end, first, last in own.tolist()
            if not active[other] or _holds((first, last), active[other])
            # A subunit or a piece can be listed under a number whose catalytic residues lie elsewhere.
            if not active[family] or _holds((start, end), active[family]) or catalytic.isdisjoint(ecs[other])
        ]
        regions[family] = _divide(ecs[family], int(widths[family]), relatives, columns[family], active[family])
    return regions


def _with_active_sites(ecs: list[list[str]], sites: list[list[int]], active: list[list[int]]) -> set[str]:
    """The numbers whose families mostly have active sites, if they have any site. Failing those, their class's."""
    votes: Counter[str] = Counter()
    for numbers, any_kind, own in zip(ecs, sites, active, strict=True):
        for name in (numbers[0], numbers[0].rpartition(".")[0]) if any_kind and len(numbers) == 1 else ():
            votes[name] += 1 if own else -1
    return {ec for numbers in ecs for ec in numbers if votes.get(ec, votes[ec.rpartition(".")[0]]) > 0}


def _divide(
    numbers: list[str], width: int, relatives: list[_Relative], sites: list[int], active: list[int]
) -> list[Region]:
    parts = [relative for relative in relatives if _size(relative.region) <= width - MIN_DOMAIN]
    parts.sort(key=lambda part: len(part.numbers))
    # A fusion may be listed under one of its numbers, and a relative of the same length then gives it away.
    whole = (other.numbers for other in relatives if other not in parts and other.numbers >= set(numbers))
    activities = set(numbers).union(*whole)
    placed: dict[str, Region] = {}
    for part in parts:
        for number in part.numbers & activities:
            if not part.numbers >= activities or _has_an_enzyme_beside(part, parts):
                region = placed.setdefault(number, part.region)
                if len(part.numbers) == 1 and _are_apart(region, part.region):  # Elsewhere, these are its subunits.
                    placed[number] = min(region[0], part.region[0]), max(region[1], part.region[1])
    # Where the active sites lie elsewhere, with a number of the same chemistry, the relative was a subunit.
    elsewhere = {_subclass(number) for number in numbers if number not in placed} if active else set()
    placed = {ec: region for ec, region in placed.items() if _subclass(ec) not in elsewhere or _holds(region, active)}
    if len(numbers) == 1 and not _is_fusion(numbers[0], placed, parts):
        return [(0, width)]
    rest = _unexplained(placed.values(), width) or (0, width)
    # A number with the chemistry of a placed one may be a second use of its site, and the rest a mere accessory.
    sharing = {_subclass(number) for number in placed} if sites and not _holds(rest, sites) else set()
    return [placed.get(number, (0, width) if _subclass(number) in sharing else rest) for number in numbers]


def _is_fusion(number: str, placed: dict[str, Region], parts: list[_Relative]) -> bool:
    if number in placed:
        return _has_an_enzyme_beside(_Relative(frozenset([number]), placed[number]), parts)
    return any(_subclass(other) != _subclass(number) for other in placed)


def _has_an_enzyme_beside(part: _Relative, parts: list[_Relative]) -> bool:
    alike = [other.region for other in parts if not other.numbers.isdisjoint(part.numbers)]
    return any(all(_are_apart(region, other.region) for region in alike) for other in parts)


def _are_apart(one: Region, other: Region) -> bool:
    return min(one[1], other[1]) - max(one[0], other[0]) <= _MAX_SHARED * min(_size(one), _size(other))


def _unexplained(placed: Iterable[Region], width: int) -> Region | None:
    """From the first to the last stretch that no relative accounts for and that is large enough to be an enzyme."""
    gaps, reached = [], 0
    for start, end in [*sorted(placed), (width, width)]:
        if start - reached >= MIN_DOMAIN:
            gaps.append((reached, start))
        reached = max(reached, end)
    return (gaps[0][0], gaps[-1][1]) if gaps else None


def _holds(region: Region, columns: list[int]) -> bool:
    return any(region[0] <= column < region[1] for column in columns)


def _size(region: Region) -> int:
    return region[1] - region[0]


def _subclass(number: str) -> str:
    return number.rsplit(".", 2)[0]
