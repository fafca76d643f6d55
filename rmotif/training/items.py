"""A protein's motifs and site groups as items for the association rules."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import offsets_of, sizes_of
from rmotif.motifs.library import Library
from rmotif.motifs.matching import match_motifs
from rmotif.search.alphabet import Sequences
from rmotif.search.hits import Hits

FAMILIES_ITEMISED = 2


def items_of(
    library: Library, is_enzyme: np.ndarray, queries: Sequences, found: Hits, entries: pa.Array | pa.ChunkedArray
) -> pa.Array:
    """Per query: its InterPro entries, the best motif of its best enzyme families, and those motifs' site groups."""
    hits = found.hits
    rank = np.arange(len(hits)) - np.searchsorted(hits["query"], hits["query"])
    hits = hits[(rank < FAMILIES_ITEMISED) & is_enzyme[hits["family"]]]
    motifs = match_motifs(library, queries, found._replace(hits=hits), most=1).best[:, 0]
    query, key = hits["query"][motifs["merit"] > 0], motifs["key"][motifs["merit"] > 0]
    groups = np.unique(np.column_stack((query, library.motifs.site_group[key])), axis=0)
    groups = groups[groups[:, 1] > 0]
    owner = np.concatenate((np.repeat(np.arange(len(entries)), sizes_of(entries)), query, groups[:, 0]))
    own = pa.chunked_array(pc.list_flatten(entries)).cast(pa.string()).chunks
    items = pa.chunked_array([*own, _ids("M", key), _ids("S", groups[:, 1])]).combine_chunks()
    offsets = offsets_of(np.bincount(owner, minlength=len(entries))).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, items.take(np.argsort(owner, kind="stable")))


def _ids(prefix: str, numbers: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")
