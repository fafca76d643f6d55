"""The proteins that the rule study learns from and tests on."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.constants import REFERENCE
from rmotif.errors import RmotifError
from rmotif.kernels.arrays import sizes_of
from rmotif.store import batches
from rmotif.store.connection import Connection
from rmotif.store.selection import unknown_batch
from rmotif.studies.held_out import folds_of
from rmotif.studies.paper_2006 import CANDIDATES
from rmotif.training.reference import is_enzyme, read_proteins, read_reference
from rmotif.training.settings import TrainingSettings

FUNGI = 4751
_FOLDS = 5  # One of them is held out.


@dataclass(frozen=True)
class RuleData:
    """Tables as from `read_reference`. All but `candidates` hold only proteins with InterPro entries."""

    training: pa.Table
    test: pa.Table
    fungal_non_enzymes: pa.Table
    candidates: pa.Table  # Those proteins of the paper's Table 9 that the reference has.
    notes: list[str]


def rule_data(connection: Connection, batch: str | None, seed: int) -> RuleData:
    reference = read_reference(connection, TrainingSettings())
    candidates = reference.filter(pc.field("protein_id").isin([candidate.protein_id for candidate in CANDIDATES]))
    reference = _with_entries(reference, REFERENCE)
    training = reference.filter(~_shares_sequence(reference, candidates))
    if batch is None:
        held_out = folds_of(training, _FOLDS, seed) == 0
        training, test = training.filter(~held_out), training.filter(held_out)
        notes = [
            f"Tested on one in {_FOLDS} of the reference's proteins with InterPro entries, held out by seed {seed}."
        ]
    else:
        test = _with_entries(_read_batch(connection, batch), batch)
        notes = [
            f"Tested on the batch {batch}. If its EC numbers are predictions, as in TrEMBL, precision is agreement."
        ]
        if repeats := int(_shares_sequence(test, training).sum()):
            notes.append(f"{repeats:,} of its proteins are in the reference too, which flatters every method.")
    fungal = np.array([FUNGI in lineage for lineage in reference["lineage"].to_pylist()])
    return RuleData(training, test, reference.filter(fungal & ~is_enzyme(reference)), candidates, notes)


def _read_batch(connection: Connection, batch: str) -> pa.Table:
    if batch == REFERENCE:
        raise RmotifError(f"The rules are learned from `{REFERENCE}`. Leave out --batch to test on a held-out part.")
    if batches.find(connection, batch) is None:
        raise unknown_batch(connection, batch)
    return read_proteins(connection, batch, fragments=True, unreviewed=True)


def _with_entries(proteins: pa.Table, batch: str) -> pa.Table:
    proteins = proteins.filter(sizes_of(proteins["interpro"]) > 0)
    if not (sizes_of(proteins["ecs"]) == 1).any():
        raise RmotifError(
            f"The batch `{batch}` has no protein with both an EC number and an InterPro entry. "
            f"Load UniProt entries, or proteins beside their InterProScan hits: `rmotif load FILE... --batch {batch}`."
        )
    return proteins


def _shares_sequence(proteins: pa.Table, others: pa.Table) -> np.ndarray:
    return np.isin(proteins["sequence_hash"].to_numpy(), others["sequence_hash"].to_numpy())
