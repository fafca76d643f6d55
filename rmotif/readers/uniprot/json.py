"""The JSON of UniProt's REST service: a search, a stream, an id mapping or one entry."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.readers.columns import NO_TEXT, Items, filled, mask, refuse
from rmotif.readers.documents import Records, read_json
from rmotif.readers.records import Columns, records_table
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot

_SITE_KINDS = {
    "active site": "active",
    "binding site": "binding",
    "metal binding": "binding",
    "nucleotide binding": "binding",
    "calcium binding": "binding",
}
_NAMES = ("recommendedName", "submissionNames", "alternativeNames")


def read(source: Source) -> Iterator[Columns]:
    return read_json(source, _columns)


def _columns(entries: Records) -> Columns:
    count, accessions, sequences = (
        entries.count,
        filled(entries.first("primaryAccession")),
        entries.first("sequence/value"),
    )
    is_active = mask(entries.first("inactiveReason").is_null())
    entries.left_out[uniprot.OBSOLETE] += int((~is_active).sum())
    refuse(mask(accessions.is_null()) & is_active, "'primaryAccession' is missing")
    refuse(mask(sequences.is_null()) & is_active, "'sequence' is missing from {}", accessions)
    names = [f"proteinDescription/{part}/{name}" for part in ("", "includes", "contains") for name in _NAMES]
    ecs = [*(entries.all(f"{name}/ecNumbers/value") for name in names), entries.all("comments/reaction/ecNumber")]
    records = records_table(
        protein_id=accessions,
        sequence=sequences,
        line=pa.array(entries.lines),
        description=filled(pc.coalesce(*(entries.first(f"{name}/fullName/value") for name in names[: len(_NAMES)]))),
        gene=filled(entries.first("genes/geneName/value")),
        entry_name=filled(entries.first("uniProtkbId")),
        reviewed=pc.match_substring(filled(entries.first("entryType")), "Swiss-Prot"),
        fragment=pc.match_substring(
            pc.ascii_lower(entries.all("proteinDescription/flag").joined(count, " ")), "fragment"
        ),
        ecs=uniprot.normal_ecs(Items.merged(*ecs).apply(filled)).lists(count),
        sites=uniprot.site_lists(_features(entries), count, entries.left_out),
        hits=uniprot.hit_lists(entries.where("uniProtKBCrossReferences", "id", "database", "InterPro"), count),
    )
    organism = entries.first("organism/taxonId"), entries.first("organism/scientificName")
    organisms, choices = uniprot.organisms(*organism, entries.all("organism/lineage").joined(count, "; "))
    return Columns(records.filter(is_active), organisms, choices.filter(is_active))


def _features(entries: Records) -> uniprot.Features:
    def each(path: str) -> pa.Array:
        return entries.first(path, "features")

    def positions(end: str) -> pa.Array:
        is_unknown = mask(pc.equal(each(f"location/{end}/modifier"), "UNKNOWN"))
        return pc.if_else(is_unknown, NO_TEXT, each(f"location/{end}/value"))

    return uniprot.Features(
        entries.rows("features"),
        uniprot.kinds_of(pc.ascii_lower(each("type")), _SITE_KINDS),
        each("location/sequence"),
        positions("start"),
        positions("end"),
        each("description"),
        each("ligand/name"),
    )
