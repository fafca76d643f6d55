"""Telling new ids from repeated ones in a stream of any length, from hashes kept in sorted runs."""

import mmap
import tempfile
import zlib
from dataclasses import dataclass

import numpy as np

_VALUES = np.dtype([("id_check", np.uint32), ("sequence", np.uint32), ("ordinal", np.int64)])
# A run of this many ids (24 bytes each) is merged no further, and moves to a temporary file.
_FULL_RUN = 1 << 21


@dataclass(frozen=True)
class Numbered:
    """For each record: its protein's ordinal, whether it is that protein's first, and whether its sequence differs."""

    ordinals: np.ndarray
    is_new: np.ndarray
    conflicts: np.ndarray


class Numbering:
    """Gives each distinct id the next ordinal. Ids are compared by 96 bits of hash."""

    def __init__(self, full_run: int = _FULL_RUN) -> None:
        self.count = 0
        self._full_run = full_run
        self._runs: list[tuple[np.ndarray, np.ndarray]] = []

    def number(self, ids: list[bytes], sequences: list[bytes]) -> Numbered:
        size = len(ids)
        keys = np.fromiter(map(hash, ids), np.int64, size)
        values = np.empty(size, _VALUES)
        values["id_check"] = np.fromiter(map(zlib.crc32, ids), np.uint32, size)
        values["sequence"] = np.fromiter(map(hash, sequences), np.int64, size)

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
        return Numbered(ordinals, is_new, earlier["sequence"] != values["sequence"])

    def _keep(self, keys: np.ndarray, values: np.ndarray) -> None:
        while self._runs and len(self._runs[-1][0]) < min(2 * len(keys), self._full_run):
            older_keys, older_values = self._runs.pop()
            keys = np.concatenate([older_keys, keys])
            order = np.argsort(keys, kind="stable")
            keys, values = keys[order], np.concatenate([older_values, values])[order]
        self._runs.append((_on_disk(keys), _on_disk(values)) if len(keys) >= self._full_run else (keys, values))


def _on_disk(array: np.ndarray) -> np.ndarray:
    with tempfile.TemporaryFile() as file:
        file.write(array.view(np.uint8).data)
        file.flush()
        return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), array.dtype)
