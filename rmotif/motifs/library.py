"""The motif library: the model's tables, and the flat arrays that are derived from them for the search."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import frozen, offsets_of
from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.patterns import groups_of
from rmotif.search.alphabet import ANY, STANDARD
from rmotif.search.profiles import Alignments, Columns, alignments_of, profile_base, summarise
from rmotif.search.scan import Targets
from rmotif.search.seeds import SeedIndex, index_words

GROUP_FLOOR = 1  # The least that a member of a motif column's completed group scores there, in half bits.


@dataclass(frozen=True)
class MotifTables:
    """As the database's tables of the same names, each ordered by family."""

    families: pa.Table
    family_members: pa.Table
    family_sites: pa.Table
    family_motifs: pa.Table
    family_relatives: pa.Table


class Motifs(NamedTuple):
    first_motif: np.ndarray  # Per family.
    start: np.ndarray
    site_group: np.ndarray  # Numbered from 1 in the order of their names; 0 for a conserved motif.
    groups: np.ndarray


class Sites(NamedTuple):
    first_site: np.ndarray  # Per family.
    column: np.ndarray
    active: np.ndarray


class Relatives(NamedTuple):
    first_relative: np.ndarray  # Per family.
    family: np.ndarray
    score: np.ndarray
    first_column: np.ndarray
    end_column: np.ndarray


class Library(NamedTuple):
    alignments: Alignments
    columns: Columns
    motifs: Motifs
    sites: Sites
    relatives: Relatives
    seeds: SeedIndex

    @property
    def targets(self) -> Targets:
        return Targets(self.alignments, self.columns, self.seeds)


def library_of(tables: MotifTables, threads: int) -> Library:
    alignments = alignments_of(tables.families["width"].to_numpy(), tables.family_members)
    return assemble(alignments, summarise(alignments, threads), tables)


def assemble(alignments: Alignments, columns: Columns, tables: MotifTables) -> Library:
    """Takes over `columns`."""
    motifs, sites, relatives = tables.family_motifs, tables.family_sites, tables.family_relatives

    def per_family(table: pa.Table) -> np.ndarray:
        return offsets_of(np.bincount(table["family_id"].to_numpy(), minlength=len(columns.diversity)))

    starts = frozen(motifs["start"].to_numpy() - 1)
    names = motifs["site_group"].drop_null().unique().sort()
    site_groups = frozen(pc.index_in(motifs["site_group"], names).fill_null(-1).to_numpy() + 1)
    active = frozen(pc.equal(sites["kind"], "active").to_numpy())
    motif_arrays = Motifs(per_family(motifs), starts, site_groups, frozen(groups_of(motifs["pattern"])))
    _admit_groups(alignments.first_column, motif_arrays, columns.profile)
    motif_columns = alignments.first_column[motifs["family_id"].to_numpy()] + starts
    relative, score, start, stop = (relatives[name].to_numpy() for name in ("relative_id", "score", "start", "stop"))
    return Library(
        alignments,
        Columns(*map(frozen, columns)),
        motif_arrays,
        Sites(per_family(sites), frozen(sites["position"].to_numpy() - 1), active),
        Relatives(per_family(relatives), *map(frozen, (relative, score, start - 1, stop))),
        index_words(alignments.first_column, columns.letter, motif_columns, WIDTH),
    )


@kernel
def _admit_groups(first_column: np.ndarray, motifs: Motifs, profile: np.ndarray) -> None:
    for family in range(len(first_column) - 1):
        base, width = profile_base(first_column, family), first_column[family + 1] - first_column[family]
        for motif in range(motifs.first_motif[family], motifs.first_motif[family + 1]):
            for offset in range(WIDTH):
                group = motifs.groups[motif, offset]
                if group == ANY or group & (group - 1) == 0:
                    continue
                for residue in range(STANDARD):
                    place = base + residue * width + motifs.start[motif] + offset
                    if group >> residue & 1:
                        profile[place] = max(profile[place], GROUP_FLOOR)
