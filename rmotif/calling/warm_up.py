"""Compiles the kernels of annotation by running them on nothing, in the order in which training first needs them.

The demo runs this module on a second core, which takes a third off its first run.
"""

import numpy as np
import pyarrow as pa

from rmotif.calling.candidates import candidates_of
from rmotif.calling.choosing import choose
from rmotif.calling.classifier import SPLITS, Classifier
from rmotif.calling.features import Scanned
from rmotif.calling.labels import FamilyLabels
from rmotif.calling.site_checks import lost_sites
from rmotif.kernels.arrays import frozen
from rmotif.motifs.library import Library, Motifs, Sites
from rmotif.motifs.matching import match_motifs
from rmotif.search.alphabet import encode
from rmotif.search.identity import identity_and_coverage
from rmotif.search.measures import measure
from rmotif.search.profiles import Alignments, Columns
from rmotif.search.scan import scan
from rmotif.search.seeds import SeedIndex


def _empty(*kinds: str) -> list[np.ndarray]:
    return [frozen(np.empty(0, kind)) for kind in kinds]


def compile_annotation() -> None:
    library = Library(
        Alignments(*_empty("uint8", "int64", "int64", "int64")),
        Columns(*_empty("int8", "uint8", "uint8", "uint32", "int8", "float32")),
        Motifs(*_empty("int64", "int32", "int32", "(1,)uint32")),
        Sites(*_empty("int64", "int32", "bool")),
        SeedIndex(*_empty("int32", "uint64")),
    )
    family_labels, nobody = FamilyLabels(*_empty("int64", "int32", "int32", "int32", "bool")), pa.array([], pa.string())
    queries = encode(nobody)
    found = scan(library.targets, queries)
    match_motifs(library, queries, found)
    measures, named = measure(library.targets, queries, found), np.empty((0, 2), np.int64)
    candidates = candidates_of(found, measures, family_labels, library.columns.diversity, np.empty(0, np.int64), named)
    no_trees = np.empty((0, SPLITS))
    confidence = Classifier(("",), 0.0, np.zeros(1), no_trees, no_trees, no_trees).probabilities({"": np.empty(0)})
    choose(candidates, confidence, 0.0, found.hits, family_labels)
    lost_sites(library, Scanned(queries, found, measures), family_labels, candidates)
    identity_and_coverage(queries, found, nobody)


if __name__ == "__main__":
    compile_annotation()
