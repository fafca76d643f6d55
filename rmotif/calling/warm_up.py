"""Compiles the kernels of annotation by running them on nothing, in the order in which training first needs them.

The demo runs this module on a second core, which takes a third off its first run.
"""

import numpy as np
import pyarrow as pa

from rmotif.calling.candidates import candidates_of
from rmotif.calling.choosing import choose
from rmotif.calling.classifier import SPLITS, Classifier
from rmotif.calling.features import Scanned
from rmotif.calling.labels import Carried
from rmotif.calling.losses import lost_sites
from rmotif.motifs.alphabet import encode
from rmotif.motifs.compiled import frozen
from rmotif.motifs.library import Library, Motifs, Sites
from rmotif.motifs.likeness import likeness
from rmotif.motifs.measures import measure
from rmotif.motifs.motif_fits import fits_of, motifs_found
from rmotif.motifs.profiles import Alignments, Columns
from rmotif.motifs.scan import scan
from rmotif.motifs.seeds import SeedIndex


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
    carried, nobody = Carried(*_empty("int64", "int32", "int32", "int32", "bool")), pa.array([], pa.string())
    queries = encode(nobody)
    found = scan(library, queries)
    motifs_found(library, queries, found)
    measures, named = measure(library, queries, found), np.empty((0, 2), np.int64)
    candidates = candidates_of(found, measures, carried, library.columns.diversity, np.empty(0, np.int64), named)
    fits_of(library, queries, found)
    no_trees = np.empty((0, SPLITS))
    confidence = Classifier(("",), 0.0, np.zeros(1), no_trees, no_trees, no_trees).probabilities({"": np.empty(0)})
    choose(candidates, confidence, 0.0, found.hits, carried)
    lost_sites(library, Scanned(queries, found, measures), carried, candidates)
    likeness(queries, found, nobody)


if __name__ == "__main__":
    compile_annotation()
