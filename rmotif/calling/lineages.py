"""The broad clades by which a query's kinship with a family is judged."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import sizes_of

_CELLULAR_ORGANISMS = 131567
CLADE_LEVELS = 3


def broad_clades(lineages: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The top three taxa of each lineage, such as Eukaryota, Opisthokonta and Fungi; 0 where it has fewer."""
    sizes, taxa = sizes_of(lineages), np.append(np.asarray(pc.list_flatten(lineages)), 0)
    ends = np.cumsum(sizes)
    starts = ends - sizes
    places = (starts + (taxa[starts] == _CELLULAR_ORGANISMS))[:, None] + np.arange(CLADE_LEVELS)
    return np.asarray(taxa[np.where(places < ends[:, None], places, -1)], np.int32)


def last_taxa(lineages: pa.ChunkedArray) -> np.ndarray:
    sizes = sizes_of(lineages)
    return np.where(sizes > 0, np.append(np.asarray(pc.list_flatten(lineages)), 0)[np.cumsum(sizes) - 1], 0)
