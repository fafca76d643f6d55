"""The classifier's examples: what a model that never saw some proteins makes of them, and whether it is right."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from rmotif.calling.annotator import parts_of
from rmotif.calling.evidence import EvidenceCollector
from rmotif.calling.features import Context, FeatureExtractor, Scanned
from rmotif.calling.labels import label_name
from rmotif.constants import MIN_LENGTH
from rmotif.kernels.arrays import in_parallel, sizes_of
from rmotif.schemas import QUERIES
from rmotif.training.fitting import Examples
from rmotif.training.holdout import entry_weights
from rmotif.training.reference import is_enzyme

# As shares of the held-out proteins.
_FUSED_SHARE, _FRAGMENT_SHARE, _TRUNCATED_SHARE = 0.04, 0.5, 0.05
_READ_SHARE, _READ_LENGTHS = 0.7, (30, 140)  # Of the fragments, those as short as a read's. Others have any length.
_PARTIAL_SHARE, _FAST_SHARE = 0.5, 0.5
_LINEAGE_WITHOUT_ENTRIES, _LINEAGE_WITH_ENTRIES = 0.3, 0.7  # Shares of examples that keep their lineage.


def examples_of(collector: EvidenceCollector, proteins: pa.Table, group: np.ndarray, threads: int) -> list[Examples]:
    """Every protein by its sequence alone, and again with its entries or lineage, so that each use is calibrated."""
    random = np.random.default_rng(0)
    whole = proteins.select([*QUERIES.names, "ecs"]).append_column("weight", pa.array(entry_weights(proteins, group)))
    whole = whole.append_column("sites_hidden", pa.repeat(False, len(whole)))
    altered = _fusions(whole, random) + _fragments(whole, random) + _truncated(whole, proteins["sites"], random)
    queries = pa.concat_tables([whole, pa.Table.from_pylist(altered, whole.schema)])
    for draw in ("lineage_draw", "partial_draw"):
        queries = queries.append_column(draw, pa.array(random.random(len(queries))))
    for_fast = queries.filter(random.random(len(queries)) < _FAST_SHARE)
    jobs = [(part, fast) for some, fast in ((queries, False), (for_fast, True)) for part in parts_of(some, 1)]
    made = in_parallel(lambda job: list(_judged(collector, *job)), jobs, threads)
    return [examples for some in made for examples in some]


def _fusions(queries: pa.Table, random: np.random.Generator) -> list[dict]:
    """Enzymes joined end to end with other proteins. Real fusions are too rare in a reference to learn from."""
    enzymes = np.flatnonzero(is_enzyme(queries))
    count = int(_FUSED_SHARE * len(queries)) if len(enzymes) else 0
    pairs = np.column_stack((random.choice(enzymes, count), random.choice(len(queries), count)))
    lefts, rights = (queries.take(side).to_pylist() for side in random.permuted(pairs, axis=1).T)
    return [
        left
        | {name: sorted({*left[name], *right[name]}) for name in ("interpro", "ecs")}
        | {"sequence": left["sequence"] + right["sequence"], "weight": min(left["weight"], right["weight"])}
        for left, right in zip(lefts, rights, strict=True)
    ]


def _fragments(queries: pa.Table, random: np.random.Generator) -> list[dict]:
    """Marked pieces of proteins, which have the EC numbers of their genes. A short one seldom has an InterPro hit."""
    pieces = []
    for protein in queries.filter(random.random(len(queries)) < _FRAGMENT_SHARE).to_pylist():
        sequence, is_read = protein["sequence"], random.random() < _READ_SHARE
        length = random.integers(*_READ_LENGTHS) if is_read else random.uniform(0.1, 1.2) * len(sequence)
        piece = sequence[_somewhere(len(sequence), int(length), random)]
        pieces.append(protein | {"sequence": piece, "fragment": True, "weight": protein["weight"] * (not is_read)})
    return pieces


def _truncated(queries: pa.Table, sites: pa.ChunkedArray, random: np.random.Generator) -> list[dict]:
    """Unmarked pieces of enzymes. Taken for a whole protein, a piece works if it has every active site.

    For half of them the family's sites are hidden, which teaches what to make of a piece where no site is known.
    """
    active = [[site["position"] - 1 for site in own if site["kind"] == "active"] for own in sites.to_pylist()]
    rows = random.permutation(np.flatnonzero((sizes_of(queries["ecs"]) == 1) & np.array([*map(bool, active)], bool)))
    rows, pieces = rows[: int(_TRUNCATED_SHARE * len(queries))], []
    for row, enzyme in zip(rows, queries.take(rows).to_pylist(), strict=True):
        sequence = enzyme["sequence"]
        kept = _somewhere(len(sequence), int(random.uniform(0.1, 0.9) * len(sequence)), random)
        ecs = enzyme["ecs"] if kept.start <= min(active[row]) and max(active[row]) < kept.stop else []
        pieces.append(
            enzyme | {"sequence": sequence[kept], "ecs": ecs, "weight": 0.0, "sites_hidden": random.random() < 0.5}
        )
    return pieces


def _somewhere(whole: int, length: int, random: np.random.Generator) -> slice:
    length = min(max(length, MIN_LENGTH), whole)
    start = round(min(max(random.uniform(-0.2, 1.2), 0), 1) * (whole - length))
    return slice(start, start + length)


def _judged(collector: EvidenceCollector, part: pa.Table, fast: bool) -> Iterator[Examples]:
    scan, for_partial = collector.scan(part, fast), part["partial_draw"].to_numpy() < _PARTIAL_SHARE
    draw, with_entries = part["lineage_draw"].to_numpy(), part["weight"].to_numpy()
    for weight, interpro, lineage in (
        (np.ones(len(part)), np.zeros(len(part), bool), draw < _LINEAGE_WITHOUT_ENTRIES),
        (with_entries, with_entries > 0, draw < _LINEAGE_WITH_ENTRIES),
    ):
        known = pa.table({"interpro": _only(part["interpro"], interpro), "lineage": _only(part["lineage"], lineage)})
        [context] = collector.contexts([known], threads=1)
        yield _against_truth(collector.complete, scan, context, part, weight)
        yield _against_truth(collector.partial, scan, context, part, weight * for_partial)


def _only(column: pa.ChunkedArray, kept: np.ndarray) -> pa.ChunkedArray:
    return column.take(pa.array(np.arange(len(column)), mask=~kept))


def _against_truth(
    extractor: FeatureExtractor, scan: Scanned, context: Context, part: pa.Table, weight: np.ndarray
) -> Examples:
    truth = [{label_name(ec, extractor.labels.partial) for ec in numbers} for numbers in part["ecs"].to_pylist()]
    # An enzyme whose numbers are too partial to tell is no example either way.
    usable = (weight > 0) & np.array([names != {None} for names in truth], bool)
    evidence = extractor.extract(scan.of(usable), context.of(usable))
    query, names = evidence.candidates["query"], extractor.labels.names.take(evidence.candidates["label"].copy())
    right = np.array([name in truth[row] for row, name in zip(query.tolist(), names.to_pylist(), strict=True)], bool)
    shown = ~np.asarray(part["sites_hidden"])[query]
    features = evidence.features | {
        name: evidence.features[name] * shown for name in ("sites", "sites_missed", "active_cut_off")
    }
    return Examples({name: values.astype(np.float32) for name, values in features.items()}, right, weight[query])
