"""Naming calls after their relatives, as the view `annotations` does for stored ones. No name bears on a call."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.ec import CLASS_NAMES
from rmotif.store.connection import Connection

# Percent identity to the nearest relative, from which its own name is taken, and its family's with a gene symbol.
_CLOSE, _RELATED = 90, 40
_WHOLE = 80  # Percent of a relative with several activities that a protein must cover to take its name.
_SURE = 0.9  # A less confident call's product is putative, and it has no gene name.
_CLASSES = pa.array(list(CLASS_NAMES.values()))
_NOTHING = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Names:
    members: pa.Table
    enzymes: pa.Table

    @classmethod
    def read(cls, connection: Connection) -> "Names":
        members = connection.sql("SELECT * EXCLUDE (entry_name) FROM member_names").to_arrow_table()
        return cls(members, connection.table("ec_products").to_arrow_table())

    def of(self, calls: pa.Table) -> dict[str, pa.ChunkedArray]:
        """The columns of `annotations` that hold names."""
        ec, identity = calls["ec"], calls["identity"]
        # The few members in question are picked out first: a look-up would hash them all.
        members = self.members.filter(pc.is_in(self.members["protein_id"], calls["nearest_id"].combine_chunks()))
        nearest = members.take(pc.index_in(calls["nearest_id"], members["protein_id"]))
        enzyme = self.enzymes.take(pc.index_in(ec, self.enzymes["ec"]))

        owners = pc.list_parent_indices(nearest["ecs"])
        has_ec = np.zeros(len(calls), bool)
        has_ec[owners.filter(pc.equal(pc.list_flatten(nearest["ecs"]), ec.take(owners))).to_numpy()] = True
        is_whole = pc.or_kleene(pc.greater_equal(calls["coverage"], _WHOLE), pc.invert(nearest["has_several_ecs"]))
        is_namesake = pc.and_(has_ec, is_whole)
        is_sure = pc.greater_equal(calls["confidence"], _SURE)

        nearness = pc.make_struct(pc.greater_equal(identity, _CLOSE), pc.greater_equal(identity, _RELATED))
        lent = pc.case_when(nearness, nearest["close_product"], nearest["product"], nearest["distant_product"])
        of_class = _CLASSES.take(pc.subtract(pc.utf8_slice_codeunits(ec, 0, 1).cast(pa.int64()), 1))
        product = pc.coalesce(pc.if_else(is_namesake, lent, _NOTHING), enzyme["product"], of_class)
        gene = pc.case_when(nearness, pc.coalesce(nearest["gene"], nearest["agreed_gene"]), nearest["agreed_gene"])
        return {
            "ec_name": enzyme["ec_name"],
            "product": pc.if_else(
                is_sure, product, pc.replace_substring_regex(product, "^(?:putative )?", "putative ")
            ),
            "gene": pc.if_else(pc.and_(is_namesake, is_sure), gene, _NOTHING),
            "nearest_name": nearest["name"],
            "nearest_organism": nearest["organism"],
        }
