"""The classifier's examples: what a model that never saw some proteins makes of them, and whether it is right."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.annotator import parts_of
from rmotif.calling.evidence import EvidenceCollector
from rmotif.calling.features import Context, FeatureExtractor, Scanned
from rmotif.calling.labels import label_name
from rmotif.kernels.arrays import in_parallel
from rmotif.schemas import QUERIES
from rmotif.training.fitting import Examples
from rmotif.training.holdout import entry_weights
from rmotif.training.reference import is_enzyme

_FUSED_SHARE = 0.04
_FRAGMENT_SHARE = 0.1  # Of the enzymes.
_WHOLE_ENOUGH = 0.85  # A fragment earns its enzyme's EC numbers in proportion to its share of this much of it.
_PARTIAL_SHARE = 0.5
_LINEAGE_WITHOUT_ENTRIES, _LINEAGE_WITH_ENTRIES = 0.3, 0.7  # Shares of examples that keep their lineage.


def examples_of(collector: EvidenceCollector, proteins: pa.Table, group: np.ndarray, threads: int) -> list[Examples]:
    """Every protein by its sequence alone, and again with its entries or lineage, so that each use is calibrated."""
    random = np.random.default_rng(0)
    queries = proteins.select([*QUERIES.names, "ecs"]).append_column("weight", pa.array(entry_weights(proteins, group)))
    queries = queries.append_column("credit", pa.array(np.ones(len(queries))))
    queries = pa.concat_tables([queries, _fusions(queries, random), _fragments(queries, random)])
    for draw in ("lineage_draw", "credit_draw", "partial_draw"):
        queries = queries.append_column(draw, pa.array(random.random(len(queries))))
    parts = parts_of(queries, 1)

    examples: list[Examples] = []
    for informed in (False, True):
        variants = [_informed(part) if informed else _sequence_alone(part) for part in parts]
        scans = in_parallel(collector.scan, variants, threads)
        for part, scan, context in zip(variants, scans, collector.contexts(variants, threads), strict=True):
            examples.extend(_judged(collector, scan, context, part))
    return examples


def _fusions(queries: pa.Table, random: np.random.Generator) -> pa.Table:
    """Enzymes joined end to end with other proteins. Real fusions are too rare in a reference to learn from."""
    enzymes = np.flatnonzero(is_enzyme(queries))
    count = int(_FUSED_SHARE * len(queries)) if len(enzymes) else 0
    pairs = np.column_stack((random.choice(enzymes, count), random.choice(len(queries), count)))
    lefts, rights = (queries.take(side).to_pylist() for side in random.permuted(pairs, axis=1).T)
    fused = [
        {
            "sequence": left["sequence"] + right["sequence"],
            "interpro": sorted({*left["interpro"], *right["interpro"]}),
            "lineage": left["lineage"],
            "fragment": False,
            "ecs": sorted({*left["ecs"], *right["ecs"]}),
            "weight": min(left["weight"], right["weight"]),
            "credit": 1.0,
        }
        for left, right in zip(lefts, rights, strict=True)
    ]
    return pa.Table.from_pylist(fused, queries.schema)


def _fragments(queries: pa.Table, random: np.random.Generator) -> pa.Table:
    """Pieces of enzymes. A reference has none, and they would otherwise be as sure as the whole."""
    enzymes = queries.filter(is_enzyme(queries) & (random.random(len(queries)) < _FRAGMENT_SHARE)).to_pylist()
    pieces = []
    for enzyme in enzymes:
        share, length = random.uniform(0.1, _WHOLE_ENOUGH), len(enzyme["sequence"])
        start = round(np.clip(random.uniform(-0.5, 1.5), 0, 1) * (1 - share) * length)
        piece = enzyme["sequence"][start : start + round(share * length)]
        pieces.append(enzyme | {"sequence": piece, "credit": share / _WHOLE_ENOUGH})
    return pa.Table.from_pylist(pieces, queries.schema)


def _with(part: pa.Table, interpro: np.ndarray, lineage: np.ndarray, weight: np.ndarray) -> pa.Table:
    for name, kept in (("interpro", interpro), ("lineage", lineage)):
        column = part[name].take(pa.array(np.arange(len(part)), mask=~kept))
        part = part.set_column(part.column_names.index(name), name, column)
    return part.set_column(part.column_names.index("weight"), "weight", pa.array(weight))


def _sequence_alone(part: pa.Table) -> pa.Table:
    never = np.zeros(len(part), bool)
    return _with(part, never, part["lineage_draw"].to_numpy() < _LINEAGE_WITHOUT_ENTRIES, np.ones(len(part)))


def _informed(part: pa.Table) -> pa.Table:
    part = part.filter(part["weight"].to_numpy() > 0)
    with_lineage = part["lineage_draw"].to_numpy() < _LINEAGE_WITH_ENTRIES
    return _with(part, np.ones(len(part), bool), with_lineage, part["weight"].to_numpy())


def _judged(collector: EvidenceCollector, scan: Scanned, context: Context, part: pa.Table) -> Iterator[Examples]:
    weight, ecs = part["weight"].to_numpy(), part["ecs"].to_pylist()
    earns = part["credit_draw"].to_numpy() < part["credit"].to_numpy()
    for_partial = part["partial_draw"].to_numpy() < _PARTIAL_SHARE
    for extractor, wanted in ((collector.complete, weight > 0), (collector.partial, (weight > 0) & for_partial)):
        yield _against_truth(extractor, scan, context, ecs, weight * wanted, earns)


def _against_truth(
    extractor: FeatureExtractor,
    scan: Scanned,
    context: Context,
    ecs: list[list[str]],
    weight: np.ndarray,
    earns: np.ndarray,
) -> Examples:
    truth = [{label_name(ec, extractor.labels.partial) for ec in numbers} for numbers in ecs]
    # An enzyme whose numbers are too partial to tell is no example either way.
    usable = (weight > 0) & np.array([names != {None} for names in truth], bool)
    evidence = extractor.extract(scan.of(usable), context.of(usable))
    query, names = (
        evidence.candidates["query"],
        pc.take(extractor.labels.names, evidence.candidates["label"]).to_pylist(),
    )
    right = np.array([name in truth[row] for row, name in zip(query, names, strict=True)], bool)
    return Examples(evidence.features, right & earns[query], weight[query])
