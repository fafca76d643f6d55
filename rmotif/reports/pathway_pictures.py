"""The report's pictures of pathways: a clustered heat map of genomes, and each pathway's steps."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from rmotif.reports import reading
from rmotif.reports.pathways import STEP_VIEWS, shortcomings
from rmotif.store.connection import Connection

MOST_GENOMES = 500
MOST_ROWS = 200
_WORTH_A_ROW = 0.5  # Completeness in the best genome.


@dataclass(frozen=True)
class HeatMap:
    columns: list[int]  # Places among the batches, and
    rows: list[int]  # among the pathways, with like beside like.
    tree: list[tuple[list[float], list[float]]]  # The corners of each fork: x in columns, y from 0 to 1.


@dataclass(frozen=True)
class Pictures:
    batches: list[str]
    pathways: list[SimpleNamespace]  # The user's own, and those with a step found in any batch.
    found: np.ndarray  # Steps, by pathway and batch.
    steps: list[dict[int, list]]  # For the script: by batch and pathway, as in sql/reports/drawn_steps.sql.
    heat_map: HeatMap | None
    notes: list[str]

    def complete(self, batch: int) -> int:
        return int(sum(self.found[:, batch] == [len(pathway.steps) for pathway in self.pathways]))


def read_pictures(connection: Connection, batches: list[str]) -> Pictures | None:
    if reading.is_empty(connection, "stored_steps"):
        return None
    batches = batches[:MOST_GENOMES]
    reading.focus(connection, batches, STEP_VIEWS)
    pathways = reading.fetch(connection, SimpleNamespace, "drawn_pathways")
    row_of = {pathway.id: row for row, pathway in enumerate(pathways)}
    column_of = {batch: column for column, batch in enumerate(batches)}
    found = np.zeros((len(pathways), len(batches)), int)
    steps: list[dict[int, list]] = [{} for _ in batches]
    for it in reading.fetch(connection, SimpleNamespace, "drawn_steps"):
        row, column = row_of[it.pathway_id], column_of[it.batch]
        found[row, column], steps[column][row] = it.found, it.steps
    heat_map = _heat_map(pathways, found) if len(batches) > 1 and pathways else None
    return Pictures(batches, pathways, found, steps, heat_map, shortcomings(connection))


def _heat_map(pathways: list[SimpleNamespace], found: np.ndarray) -> HeatMap:
    """UniPathway's routes of one step would swamp the others, so they come in only where there is nothing else."""
    sizes = np.array([len(pathway.steps) for pathway in pathways])
    shares = found / sizes[:, None]
    is_own = np.array([pathway.is_own for pathway in pathways])
    telling = is_own | ((sizes > 1) & (shares.max(axis=1) >= _WORTH_A_ROW))
    rows = np.flatnonzero(telling) if telling.any() else np.arange(len(pathways))
    rows = np.sort(rows[np.lexsort((-shares[rows].var(axis=1), ~is_own[rows]))[:MOST_ROWS]])
    columns, tree = cluster(shares[rows].T)
    return HeatMap(columns, rows[cluster(shares[rows])[0]].tolist(), tree)


def cluster(profiles: np.ndarray) -> tuple[list[int], list[tuple[list[float], list[float]]]]:
    """The rows' order and tree under average linkage."""
    from scipy.cluster.hierarchy import dendrogram, linkage
    from scipy.spatial.distance import pdist

    if len(profiles) < 2:
        return [0], []
    links = linkage(pdist(profiles, "cityblock"), "average", optimal_ordering=True)
    tree, height = dendrogram(links, no_plot=True), links[:, 2].max() or 1
    forks = zip(
        np.divide(tree["icoord"], 10).tolist(), np.divide(tree["dcoord"], height).round(3).tolist(), strict=True
    )
    return tree["leaves"], [*forks]
