"""The baselines: the best hit of DIAMOND or MMseqs2, and DIAMOND's hits under a learned ranking."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.corpus import Split, ecs_of, write_fasta
from benchmarks.scoring import Call
from benchmarks.support import Measured, measure

_DIAMOND_FIELDS = ("qseqid", "sseqid", "pident", "bitscore", "qlen", "slen", "qcovhsp", "scovhsp")
_MMSEQS_FIELDS = "query,target,pident,bits,qlen,tlen,qcov,tcov"
RANKING_THRESHOLD = 0.4


class Hit(NamedTuple):
    ecs: set[str]
    identity: float
    bits: float
    query_length: float
    target_length: float
    query_covered: float
    target_covered: float


Hits = dict[str, list[Hit]]  # Per query, best first.


@dataclass
class Aligners:
    """Databases are built beforehand and not timed, as rmotif's training is not."""

    split: Split
    folder: Path
    threads: int

    @cached_property
    def _reference(self) -> Path:
        return write_fasta(self.folder / f"{self.split.name}.reference.faa", self.split.reference)

    @cached_property
    def _diamond_database(self) -> Path:
        measure(["diamond", "makedb", "--in", self._reference, "-d", self._reference.with_suffix(".dmnd")])
        return self._reference.with_suffix(".dmnd")

    def diamond(self, queries: Path, *options: str, top: int = 1) -> tuple[Hits, Measured]:
        found = self.folder / "hits.tsv"
        search = ["diamond", "blastp", "-d", self._diamond_database, "-q", queries, "-o", found]
        measured = measure([*search, "-k", top, "-p", self.threads, *options, "--outfmt", 6, *_DIAMOND_FIELDS])
        return self._read(found), measured

    def mmseqs(self, queries: Path) -> tuple[Hits, Measured]:
        found = self.folder / "hits.tsv"
        with TemporaryDirectory(dir=self.folder) as scratch:
            measure(["mmseqs", "createdb", self._reference, f"{scratch}/reference"])
            search = ["mmseqs", "easy-search", queries, f"{scratch}/reference", found, scratch]
            measured = measure([*search, "--threads", self.threads, "--format-output", _MMSEQS_FIELDS])
        return self._read(found), measured

    def _read(self, table: Path) -> Hits:
        ecs, hits = {row["Entry"]: ecs_of(row) for row in self.split.reference}, defaultdict(list)
        with table.open() as lines:
            for query, target, *figures in map(str.split, lines):
                hits[query].append(Hit(ecs[target], *map(float, figures)))
        return hits


def best_hit_calls(hits: Hits) -> list[Call]:
    """Identity stands in for a confidence."""
    return [Call(query, ec, found[0].identity / 100) for query, found in hits.items() for ec in found[0].ecs]


def ranked_calls(hits: Hits, lessons: list[tuple[Split, Hits]]) -> list[Call]:
    """Boosted trees over the top hits, fitted on other left-out organisms."""
    rows, right = [], []
    for split, their_hits in lessons:
        truth = {row["Entry"]: ecs_of(row) for row in split.queries}
        for (query, ec), row in _candidates(their_hits).items():
            if not any("-" in given for given in truth[query]):
                rows.append(row)
                right.append(ec in truth[query])
    trees = HistGradientBoostingClassifier(max_depth=4, max_iter=150, learning_rate=0.06, random_state=0)
    candidates = _candidates(hits)
    confidences = trees.fit(np.array(rows), right).predict_proba(np.array(list(candidates.values())))[:, 1]
    return [Call(*pair, p) for pair, p in zip(candidates, confidences, strict=True) if p >= RANKING_THRESHOLD]


def _candidates(hits: Hits) -> dict[tuple[str, str], list[float]]:
    candidates = {}
    for query, found in hits.items():
        for ec in sorted({ec for hit in found for ec in hit.ecs if "-" not in ec}):
            own = [hit for hit in found if ec in hit.ecs]
            best = own[0]
            candidates[query, ec] = [
                best.bits,
                best.bits / best.query_length,
                best.bits / best.target_length,
                best.bits / found[0].bits,
                best.identity,
                best.query_covered,
                best.target_covered,
                next((hit.bits for hit in found if ec not in hit.ecs), 0) / best.bits,
                next((hit.bits for hit in found if not hit.ecs), 0) / best.bits,
                len(own),
                len(own) / len(found),
                len(best.ecs),
            ]
    return candidates
