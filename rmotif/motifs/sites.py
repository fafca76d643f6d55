"""Active and binding sites: from proteins onto their families' columns, and on to related families."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.compiler import kernel
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.library import Library
from rmotif.motifs.matching import window_score
from rmotif.search.alphabet import Sequences, text_of
from rmotif.search.hits import Hits, lay_out, positions_for
from rmotif.search.profiles import profile_base
from rmotif.store.connection import scratch
from rmotif.store.statements import statement

_MIN_HIT_SCORE = 100
_MIN_WINDOW_SCORE = 16


def annotated_sites(members: pa.Table) -> pa.Table:
    """The members' own sites, by column. A site on an inserted residue has none, and is left out."""
    members = members.filter(pc.greater(pc.list_value_length(members["sites"]), 0))
    sites = pa.Table.from_struct_array(pc.list_flatten(members["sites"]))
    owner = pc.list_parent_indices(members["sites"]).to_numpy()
    text, offsets = text_of(members["alignment"])
    is_column, residue_places = text < ord("a"), np.flatnonzero(text != ord("-"))
    columns_before = np.concatenate(([0], np.cumsum(is_column, dtype=np.int32)))
    place = residue_places[np.searchsorted(residue_places, offsets[owner]) + sites["position"].to_numpy() - 1]
    table = pa.table(
        {
            "family_id": members["family_id"].take(owner),
            "position": columns_before[place + 1] - columns_before[offsets[owner]],
            "kind": sites["kind"],
            "description": sites["description"],
            "source_id": members["protein_id"].take(owner),
            "remoteness": np.zeros(len(owner), np.int32),
        }
    )
    return _one_per_column(table.filter(is_column[place]))


def with_carried_sites(sites: pa.Table, library: Library, representatives: Sequences, related: Hits) -> pa.Table:
    """Add the sites of related families, where the residue and its surroundings are conserved.

    `related` holds hits of the representatives, so a hit's query is a family too.
    """
    per_family = np.diff(library.sites.first_site)
    carried = np.empty((per_family[related.hits["family"]].sum(), 3), np.int32)
    carried = carried[: _carry(library, representatives, related, positions_for(related), carried)]
    hits, sources = related.hits[carried[:, 0]], sites.take(carried[:, 1])
    table = pa.table(
        {
            "family_id": hits["query"].copy(),
            "position": carried[:, 2] + 1,
            **{name: sources[name] for name in ("kind", "description", "source_id")},
            "remoteness": carried[:, 0] + 1,  # A query's hits come best first.
        }
    )
    own = sites.append_column("remoteness", pa.array(np.zeros(len(sites), np.int32)))
    return _one_per_column(pa.concat_tables([own, table.cast(own.schema)]))


def _one_per_column(sites: pa.Table) -> pa.Table:
    with scratch() as connection:
        connection.register("proposed_sites", sites)
        return connection.sql(statement("training/one_site_per_column")).to_arrow_table()


@kernel
def _carry(
    library: Library, representatives: Sequences, related: Hits, positions: np.ndarray, carried: np.ndarray
) -> int:
    """Write rows of (hit, site, column of the query's family). Returns how many."""
    first_column, consensus, sites = library.alignments.first_column, library.columns.consensus, library.sites
    count = 0
    for index in range(len(related.hits)):
        hit = related.hits[index]
        family = np.int64(hit.family)
        if hit.score < _MIN_HIT_SCORE or sites.first_site[family] == sites.first_site[family + 1]:
            continue
        sequence = representatives.residues[representatives.offsets[hit.query] : representatives.offsets[hit.query + 1]]
        profile = library.columns.profile[profile_base(first_column, family) :]
        width = first_column[family + 1] - first_column[family]
        lay_out(related.segments[hit.first_segment : hit.end_segment], positions)
        for site in range(sites.first_site[family], sites.first_site[family + 1]):
            column = np.int64(sites.column[site])
            position = np.int64(positions[column]) if hit.first_column <= column < hit.end_column else -1
            if (
                position < 0
                or consensus[first_column[hit.query] + position] != consensus[first_column[family] + column]
            ):
                continue
            if window_score(sequence, profile, width, position - WIDTH // 2, column - WIDTH // 2) >= _MIN_WINDOW_SCORE:
                carried[count, 0], carried[count, 1], carried[count, 2] = index, site, position
                count += 1
    return count
