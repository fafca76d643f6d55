"""The tables that the motif pipeline makes."""

from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class MotifTables:
    """As the database's tables of the same names, each ordered by family."""

    families: pa.Table
    family_members: pa.Table
    family_sites: pa.Table
    family_motifs: pa.Table
