"""Compiles the kernels of annotation by running them on nothing, in the order in which training first needs them.

The demo runs this module on a second core, which takes a third off its first run.
"""

import numpy as np
import pyarrow as pa

from rmotif.calling.candidates import candidates_of
from rmotif.calling.choosing import are_apart, choose
from rmotif.calling.classifier import RULE_OF_THUMB
from rmotif.calling.features import Scanned
from rmotif.calling.labels import FamilyLabels
from rmotif.calling.relatives import tally_relatives
from rmotif.calling.site_checks import lost_sites
from rmotif.kernels.arrays import frozen
from rmotif.motifs.library import Library, Motifs, Relatives, Sites
from rmotif.motifs.matching import match_motifs
from rmotif.search.alphabet import encode
from rmotif.search.identity import identity_and_coverage
from rmotif.search.linking import link
from rmotif.search.masking import masked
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
        Relatives(*_empty("int64", "int32", "int32", "int32", "int32")),
        SeedIndex(*_empty("int32", "uint64")),
    )
    labels, nobody = FamilyLabels(*_empty("int64", "int32", "int32", "int32", "bool")), pa.array([], pa.string())
    queries, fragments = masked(encode(nobody)), frozen(np.empty(0, bool))
    found = scan(library.targets, queries)
    match_motifs(library, queries, found)
    link(library.targets, queries, found, np.empty(0, bool))
    measures, named = measure(library.targets, queries, found), np.empty((0, 2), np.int64)
    candidates = candidates_of(
        found, measures, labels, library.columns.diversity, np.empty(0, np.int64), fragments, named
    )
    tally_relatives(library.relatives, found, labels, candidates)
    confidence = RULE_OF_THUMB.probabilities(dict.fromkeys(RULE_OF_THUMB.features, np.empty(0)))
    lost_sites(library, Scanned(queries, found, measures, fragments, False), labels, candidates)
    choose(candidates, confidence, 0.0, found.hits, labels)
    are_apart(candidates, candidates)
    identity_and_coverage(queries, found, nobody)


if __name__ == "__main__":
    compile_annotation()
