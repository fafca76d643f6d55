"""The EC numbers that a model can call, and the families that carry each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import frozen, offsets_of, sizes_of


class FamilyLabels(NamedTuple):
    """Each family's labels, with the columns that carry them."""

    first: np.ndarray  # Per family.
    label: np.ndarray
    start: np.ndarray
    end: np.ndarray
    is_enzyme: np.ndarray  # Per family; one known only by a partial EC number may have no label.


@dataclass(frozen=True)
class Labels:
    """Complete EC numbers or, if `partial`, their first three fields. A label is a place in `names`."""

    partial: bool
    names: pa.Array
    given: pa.Array  # EC numbers as the model's tables spell them,
    label_of_given: np.ndarray  # and the label of each, or -1.
    by_family: FamilyLabels

    def of(self, ecs: pa.Array | pa.ChunkedArray) -> np.ndarray:
        places = np.asarray(pc.index_in(ecs, self.given).fill_null(-1)) if len(ecs) else np.empty(0, int)
        return np.asarray(np.append(self.label_of_given, -1)[places])

    def covering(self, ecs: pa.Array) -> np.ndarray:
        """The partial label of each complete EC number."""
        return np.asarray(pc.index_in(pc.replace_substring_regex(ecs, r"[^.]+$", "-"), self.names).fill_null(-1))


def label_name(ec: str, partial: bool) -> str | None:
    subclass, serial = ec.rsplit(".", 1)
    if partial:
        return None if "-" in subclass else f"{subclass}.-"
    return None if serial == "-" else ec


def labels_of(families: pa.Table, retired: Mapping[str, str], partial: bool) -> Labels:
    """`retired` maps EC numbers that are no longer in use to what stands for them."""
    ecs = pc.list_flatten(families["ecs"].combine_chunks()).cast(pa.string()).dictionary_encode()
    named = [label_name(retired.get(ec, ec), partial) for ec in ecs.dictionary.to_pylist()]
    place = {name: index for index, name in enumerate(sorted(set(filter(None, named))))}
    label_of_given = np.array([place[name] if name else -1 for name in named], np.int32)
    label, counts = label_of_given[ecs.indices.to_numpy()], sizes_of(families["ecs"])
    kept = label >= 0
    family = np.repeat(np.arange(len(families)), counts)[kept]
    family_labels = FamilyLabels(
        offsets_of(np.bincount(family, minlength=len(families))),
        frozen(label[kept]),
        frozen(np.asarray(pc.list_flatten(families["ec_starts"]))[kept] - 1),
        frozen(np.asarray(pc.list_flatten(families["ec_stops"]))[kept]),
        frozen(counts > 0),
    )
    return Labels(partial, pa.array(list(place), pa.string()), ecs.dictionary, label_of_given, family_labels)
