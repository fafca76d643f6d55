"""Telling new ids from repeated ones in a stream of any length, from hashes kept in sorted runs."""

import mmap
import tempfile
import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_VALUES = np.dtype([("id_check", np.uint32), ("sequence", np.uint32), ("evidence", np.uint32), ("ordinal", np.int64)])
# A run of this many ids (28 bytes each) is merged no further, and moves to a temporary file.
_FULL_RUN = 1 << 21


@dataclass(frozen=True)
class Numbered:
    """For each record: its protein's ordinal, whether it is that protein's first, and whether its sequence differs."""

    ordinals: np.ndarray
    is_new: np.ndarray
    conflicts: np.ndarray
    other_evidence: np.ndarray  # Whether it has other hits than that record, or a taxon or a mark that that lacks.


class Numbering:
    """Gives each distinct id the next ordinal. Ids are compared by 96 bits of hash."""

    def __init__(self, full_run: int = _FULL_RUN) -> None:
        self.count = 0
        self._full_run = full_run
        self._runs: list[tuple[np.ndarray, np.ndarray]] = []

    def number(self, ids: list[bytes], sequences: list[bytes], evidence: np.ndarray | None = None) -> Numbered:
        size = len(ids)
        keys = np.fromiter(map(hash, ids), np.int64, size)
        values = np.empty(size, _VALUES)
        values["id_check"] = np.fromiter(map(zlib.crc32, ids), np.uint32, size)
        values["sequence"] = np.fromiter(map(hash, sequences), np.int64, size)
        values["evidence"] = 0 if evidence is None else evidence

        order = np.argsort(keys, kind="stable")
        sorted_keys = keys[order]
        first = np.empty(size, np.int64)
        first[order] = order[np.searchsorted(sorted_keys, sorted_keys)]
        first = np.where(values["id_check"][first] == values["id_check"], first, np.arange(size))

        earlier, is_known = values[first], np.zeros(size, bool)
        for run_keys, run_values in self._runs:
            places = np.minimum(np.searchsorted(run_keys, sorted_keys), len(run_keys) - 1)
            found = run_keys[places] == sorted_keys
            rows, matches = order[found], run_values[places[found]]
            same = matches["id_check"] == values["id_check"][rows]
            earlier[rows[same]], is_known[rows[same]] = matches[same], True

        is_new = ~is_known & (first == np.arange(size))
        values["ordinal"] = self.count + np.cumsum(is_new) - 1
        self.count += int(is_new.sum())
        if len(new := order[is_new[order]]):
            self._keep(keys[new], values[new])
        ordinals = np.where(is_known, earlier["ordinal"], values["ordinal"][first])
        own, first_own = values["evidence"], earlier["evidence"]
        other_evidence = (own & ~first_own & 3 > 0) | ((own >> 2 > 0) & (own >> 2 != first_own >> 2))
        return Numbered(ordinals, is_new, earlier["sequence"] != values["sequence"], other_evidence)

    def _keep(self, keys: np.ndarray, values: np.ndarray) -> None:
        while self._runs and len(self._runs[-1][0]) < min(2 * len(keys), self._full_run):
            older_keys, older_values = self._runs.pop()
            keys = np.concatenate([older_keys, keys])
            order = np.argsort(keys, kind="stable")
            keys, values = keys[order], np.concatenate([older_values, values])[order]
        self._runs.append((_on_disk(keys), _on_disk(values)) if len(keys) >= self._full_run else (keys, values))


def evidence_of(records: pa.Table) -> np.ndarray:
    """What each record gives a call besides the sequence: flags for a taxon and a fragment mark, and its hits' hash."""
    sums = np.zeros(len(records), np.uint64)
    lists = records["hits"].combine_chunks()
    if len(hits := lists.flatten()):
        entries = pc.dictionary_encode(hits.field("interpro_id"))
        hashes = np.fromiter(map(zlib.crc32, entries.dictionary.cast(pa.binary()).to_pylist()), np.uint64)
        np.add.at(sums, pc.list_parent_indices(lists).to_numpy(), hashes[entries.indices.to_numpy()])
    has_taxon, has_mark = (records[name].is_valid().to_numpy() for name in ("taxon_id", "fragment"))
    return (sums.astype(np.uint32) << 2 | has_taxon << 1 | has_mark).astype(np.uint32)


def _on_disk(array: np.ndarray) -> np.ndarray:
    with tempfile.TemporaryFile() as file:
        file.write(array.view(np.uint8).data)
        file.flush()
        return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), array.dtype)
