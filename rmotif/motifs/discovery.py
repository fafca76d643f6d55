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
from rmotif.search.hits import Hits, joined
from rmotif.search.profiles import alignments_of, summarise
from rmotif.search.scan import scan
from rmotif.search.sensitivity import THOROUGH, Sensitivity
from rmotif.store.connection import scratch
from rmotif.store.statements import statement

FAMILY_IDENTITY = 0.45
_RELATIVES = THOROUGH._replace(min_window_matches=20, min_chain=32, depth=24, trailing=(0.0, 0.0))
_LOOKALIKES = _RELATIVES._replace(depth=1)
_MIN_DECOY_SCORE = 80


@dataclass(frozen=True)
class Discovery:
    """Proteins come as a table of protein_id, sequence, ecs, sites (position, kind, description) and clades."""

    completion: Completion
    threads: int

    def enzyme_families(self, enzymes: pa.Table) -> tuple[MotifTables, Library]:
        """Families with their sites carried over and their EC numbers placed, and a draft library of them."""
        families, members = self._families(enzymes, first_id=0)
        draft, library = self._with_motifs(families, members, annotated_sites(members))
        representatives = members.filter(pc.equal(members["rank"], 0))["alignment"]
        related = self._scan(library, representatives, _RELATIVES)
        related = related.at(np.flatnonzero(related.hits["query"] != related.hits["family"]))
        ecs = families["ecs"].to_pylist()
        regions = ec_regions(ecs, families["width"].to_numpy(), related.hits)
        # The same fold with another chemistry keeps some residues, but not their roles.
        subclasses = [{ec.rsplit(".", 2)[0] for ec in numbers} for numbers in ecs]
        alike = [not subclasses[a].isdisjoint(subclasses[b]) for a, b in related.hits[["query", "family"]].tolist()]
        related = related.at(np.flatnonzero(alike))
        sites = with_carried_sites(draft.family_sites, library, encode(representatives), related)
        return replace(draft, families=_with_regions(families, regions), family_sites=sites), library

    def lookalikes(self, library: Library, sequences: pa.ChunkedArray) -> np.ndarray:
        """Which of these non-enzymes resemble an enzyme, and so are needed as decoys."""
        hits = self._scan(library, sequences, _LOOKALIKES).hits
        return np.isin(np.arange(len(sequences)), hits["query"][hits["score"] >= _MIN_DECOY_SCORE])

    def with_decoys(self, enzymes: MotifTables, non_enzymes: pa.Table) -> tuple[MotifTables, Library]:
        """The finished tables, and their library."""
        families, members = enzymes.families, enzymes.family_members
        if len(non_enzymes):
            decoys, decoy_members = self._families(non_enzymes, first_id=len(families))
            families = pa.concat_tables([families, _with_regions(decoys, [[]] * len(decoys))])
            members = pa.concat_tables([members, decoy_members.select(members.column_names)])
        return self._with_motifs(families, members, enzymes.family_sites)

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

    def _with_motifs(self, families: pa.Table, members: pa.Table, sites: pa.Table) -> tuple[MotifTables, Library]:
        members = members.select(["family_id", "rank", "protein_id", "alignment"]).combine_chunks()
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
        return MotifTables(families, members, sites, motifs), assemble(alignments, columns, motifs, sites)

    def _scan(self, library: Library, sequences: pa.ChunkedArray, sensitivity: Sensitivity) -> Hits:
        queries, pieces = encode(sequences), spans(len(sequences), 500) or [(0, 0)]
        return joined(
            in_parallel(
                lambda span: scan(library.targets, queries, sensitivity, np.arange(*span)), pieces, self.threads
            )
        )


def _with_regions(families: pa.Table, regions: list[list[tuple[int, int]]]) -> pa.Table:
    starts = pa.array([[start + 1 for start, _ in family] for family in regions], pa.list_(pa.int32()))
    stops = pa.array([[end for _, end in family] for family in regions], pa.list_(pa.int32()))
    return families.append_column("ec_starts", starts).append_column("ec_stops", stops)
