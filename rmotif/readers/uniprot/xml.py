"""UniProt's XML."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.columns import Items, filled, refuse
from rmotif.readers.documents import Records, read_xml
from rmotif.readers.records import Columns, records_table
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot

_SITE_KINDS = {
    "active site": "active",
    "binding site": "binding",
    "metal ion-binding site": "binding",
    "nucleotide phosphate-binding region": "binding",
    "calcium-binding region": "binding",
}
_NAMES = ("recommendedName", "submittedName", "alternativeName")


def read(source: Source) -> Iterator[Columns]:
    return read_xml(source, "entry", _columns)


def _columns(entries: Records) -> Columns:
    count, accessions, sequences = entries.count, filled(entries.first("accession")), entries.first("sequence")
    refuse(accessions.is_null(), "'accession' is missing")
    refuse(sequences.is_null(), "'sequence' is missing from {}", accessions)
    ecs = [entries.all(f"protein/{part}/{name}/ecNumber") for part in ("", "domain", "component") for name in _NAMES]
    ecs.append(entries.where("comment/reaction/dbReference", "@id", "@type", "EC"))
    references = Items(entries.first("@id", "dbReference"), entries.rows("dbReference"))
    databases = pc.if_else(references.values.is_valid(), entries.first("@type", "dbReference"), "")
    ecs.append(references.where(pc.equal(databases, "EC")))
    records = records_table(
        protein_id=accessions,
        sequence=sequences,
        line=pa.array(entries.lines),
        description=filled(pc.coalesce(*(entries.first(f"protein/{name}/fullName") for name in _NAMES))),
        gene=filled(entries.where("gene/name", "", "@type", "primary").first(count)),
        entry_name=filled(entries.first("name")),
        reviewed=pc.equal(pc.index_in(entries.first("@dataset"), pa.array(["TrEMBL", "Swiss-Prot"])), 1),
        fragment=entries.first("sequence/@fragment").is_valid(),
        ecs=uniprot.normal_ecs(Items.merged(*ecs)).lists(count),
        sites=uniprot.site_lists(_features(entries), count, entries.left_out),
        hits=uniprot.hit_lists(references.where(pc.equal(databases, "InterPro")), count),
    )
    taxa = entries.where("organism/dbReference", "@id", "@type", "NCBI Taxonomy").first(count)
    names = entries.where("organism/name", "", "@type", "scientific").first(count)
    return Columns(records, *uniprot.organisms(taxa, names, entries.all("organism/lineage/taxon").joined(count, "; ")))


def _features(entries: Records) -> uniprot.Features:
    def each(path: str) -> pa.Array:
        return entries.first(path, "feature")

    single = each("location/position/@position")
    return uniprot.Features(
        entries.rows("feature"),
        uniprot.kinds_of(each("@type"), _SITE_KINDS),
        each("location/@sequence"),
        pc.coalesce(single, each("location/begin/@position")),
        pc.coalesce(single, each("location/end/@position")),
        each("@description"),
        each("ligand/name"),
    )
