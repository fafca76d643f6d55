"""The motif pipeline, from reference proteins to the tables of families, sites and motifs."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import in_parallel, spans
from rmotif.motifs.blocks import cut_blocks, observed_groups
from rmotif.motifs.clustering import cluster
from rmotif.motifs.completion import Completion, complete
from rmotif.motifs.library import Library, MotifTables, assemble
from rmotif.motifs.patterns import patterns_of
from rmotif.motifs.regions import ec_regions
from rmotif.motifs.sites import annotated_sites, with_carried_sites
from rmotif.search.alphabet import encode
from rmotif.search.hits import HIT, Hits, joined
from rmotif.search.masking import masked
from rmotif.search.profiles import alignments_of, summarise
from rmotif.search.scan import scan
from rmotif.search.sensitivity import THOROUGH, Sensitivity
from rmotif.store.connection import scratch
from rmotif.store.statements import statement

FAMILY_IDENTITY = 0.45
_RELATIVES = THOROUGH._replace(strides=(1, 1, 1), min_flank_matches=5, min_chain=26, depth=24, trailing=(0.0, 0.0))
_LOOKALIKES = _RELATIVES._replace(min_window_matches=20, min_chain=32, depth=1)
_MIN_DECOY_SCORE = 80
_MIN_RELATIVE_SCORE = 64
_MEMBER_COLUMNS = ["family_id", "rank", "protein_id", "alignment"]


@dataclass(frozen=True)
class Discovery:
    """Proteins come as a table of protein_id, sequence, ecs, sites (position, kind, description) and clades."""

    completion: Completion
    threads: int

    def enzyme_families(self, enzymes: pa.Table) -> tuple[MotifTables, Library]:
        """Families with their relatives found, sites carried over and EC numbers placed; and a draft library."""
        families, members = self._families(enzymes, first_id=0)
        draft, library = self._with_motifs(families, members, annotated_sites(members), _relatives(np.empty(0, HIT)))
        representatives = _representatives(members)
        related = self._scan(library, representatives, _RELATIVES)
        related = related.at(np.flatnonzero(related.hits["query"] != related.hits["family"]))
        ecs = families["ecs"].to_pylist()
        # The same fold with another chemistry keeps some residues, but not their roles.
        subclasses = [{ec.rsplit(".", 2)[0] for ec in numbers} for numbers in ecs]
        alike = [not subclasses[a].isdisjoint(subclasses[b]) for a, b in related.hits[["query", "family"]].tolist()]
        sites = with_carried_sites(
            draft.family_sites, library, encode(representatives), related.at(np.flatnonzero(alike))
        )
        regions = ec_regions(ecs, families["width"].to_numpy(), related.hits, sites)
        changes = {"family_sites": sites, "family_relatives": _relatives(related.hits)}
        return replace(draft, families=_with_regions(families, regions), **changes), library

    def lookalikes(self, library: Library, sequences: pa.ChunkedArray) -> np.ndarray:
        """Which of these non-enzymes resemble an enzyme, and so are needed as decoys."""
        hits = self._scan(library, sequences, _LOOKALIKES).hits
        return np.isin(np.arange(len(sequences)), hits["query"][hits["score"] >= _MIN_DECOY_SCORE])

    def with_decoys(self, enzymes: MotifTables, draft: Library, non_enzymes: pa.Table) -> MotifTables:
        """The enzymes' tables with the families of these non-enzymes, which have no motifs yet."""
        if not len(non_enzymes):
            return enzymes
        decoys, members = self._families(non_enzymes, first_id=len(enzymes.families))
        related = self._scan(draft, _representatives(members), _RELATIVES).hits
        related["query"] += len(enzymes.families)
        return replace(
            enzymes,
            families=pa.concat_tables([enzymes.families, _with_regions(decoys, [[]] * len(decoys))]),
            family_members=pa.concat_tables([enzymes.family_members, members.select(_MEMBER_COLUMNS)]),
            family_relatives=pa.concat_tables([enzymes.family_relatives, _relatives(related)]).sort_by("family_id"),
        )

    def finished(self, tables: MotifTables) -> tuple[MotifTables, Library]:
        """With the motifs of all families and all sites, and their library."""
        return self._with_motifs(tables.families, tables.family_members, tables.family_sites, tables.family_relatives)

    def _families(self, proteins: pa.Table, first_id: int) -> tuple[pa.Table, pa.Table]:
        labels = pc.rank(pc.binary_join(proteins["ecs"], ";"), tiebreaker="dense").to_numpy().astype(np.int64)
        sequences = proteins["sequence"].cast(pa.large_string()).combine_chunks()
        representative, alignment = cluster(sequences, labels, FAMILY_IDENTITY, self.threads)
        follows = representative != np.arange(len(proteins))
        order = np.lexsort((follows, representative, labels))
        first_member = np.flatnonzero(~follows[order])
        family = np.cumsum(~follows[order]) - 1
        members = proteins.select(["protein_id", "sites", "clades"]).append_column("alignment", alignment).take(order)
        members = members.add_column(0, "family_id", pa.array(family + first_id, pa.int32()))
        members = members.add_column(1, "rank", pa.array(np.arange(len(order)) - first_member[family], pa.int32()))
        with scratch() as connection:
            connection.register("members", members.select(["family_id", "clades"]))
            families = connection.sql(statement("training/family_clades")).to_arrow_table()
        leaders = order[first_member]
        families = families.append_column("ecs", proteins["ecs"].take(leaders))
        return families.append_column("width", pc.binary_length(sequences).take(leaders).cast(pa.int32())), members

    def _with_motifs(
        self, families: pa.Table, members: pa.Table, sites: pa.Table, relatives: pa.Table
    ) -> tuple[MotifTables, Library]:
        members = members.select(_MEMBER_COLUMNS).combine_chunks()
        alignments = alignments_of(families["width"].to_numpy(), members)
        columns = summarise(alignments, self.threads)
        blocks = cut_blocks(alignments.first_column, columns, sites)
        groups = complete(observed_groups(alignments.first_column, columns, blocks), self.completion)
        site = sites.take(pa.array(blocks.site, mask=blocks.site < 0))
        named = pc.binary_join_element_wise(site["kind"], site["description"], ": ")
        motifs = pa.table(
            {
                "motif_key": np.arange(len(groups), dtype=np.int32),
                "family_id": blocks.family.astype(np.int32),
                "kind": pc.if_else(blocks.site >= 0, "reactive", "conserved"),
                "start": blocks.start.astype(np.int32) + 1,
                "site": site["position"],
                "site_group": pc.coalesce(named, site["kind"]),
                "pattern": patterns_of(groups),
            }
        )
        tables = MotifTables(families, members, sites, motifs, relatives)
        return tables, assemble(alignments, columns, tables)

    def _scan(self, library: Library, sequences: pa.ChunkedArray, sensitivity: Sensitivity) -> Hits:
        queries, pieces = masked(encode(sequences)), spans(len(sequences), 500) or [(0, 0)]
        return joined(
            in_parallel(
                lambda span: scan(library.targets, queries, sensitivity, np.arange(*span)), pieces, self.threads
            )
        )


def _with_regions(families: pa.Table, regions: list[list[tuple[int, int]]]) -> pa.Table:
    starts = pa.array([[start + 1 for start, _ in family] for family in regions], pa.list_(pa.int32()))
    stops = pa.array([[end for _, end in family] for family in regions], pa.list_(pa.int32()))
    return families.append_column("ec_starts", starts).append_column("ec_stops", stops)


def _representatives(members: pa.Table) -> pa.ChunkedArray:
    return members.filter(pc.equal(members["rank"], 0))["alignment"]


def _relatives(hits: np.ndarray) -> pa.Table:
    hits = hits[hits["score"] >= _MIN_RELATIVE_SCORE]
    columns = hits["family"], hits["query"], hits["score"], hits["first_column"] + 1, hits["end_column"]
    names = ["family_id", "relative_id", "score", "start", "stop"]
    return pa.table([column.copy() for column in columns], names).sort_by("family_id")
