"""Seeded splits that keep identical sequences together."""

import hashlib

import numpy as np
import pyarrow as pa


def folds_of(proteins: pa.Table, folds: int, seed: int) -> np.ndarray:
    """Each protein's fold, which depends on its sequence and the seed alone."""
    digests = (hashlib.sha256(f"{seed} {key}".encode()).digest() for key in proteins["sequence_hash"].to_pylist())
    return np.array([int.from_bytes(digest[:8]) % folds for digest in digests], np.int64)
