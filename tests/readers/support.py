"""Reading files without a database, and small files of each format written around proteins of the sample."""

import hashlib
import io
import json
from dataclasses import dataclass
from itertools import islice

from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import BeforePosition, SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from rmotif.bundled import SAMPLE
from rmotif.readers.inputs import open_inputs
from rmotif.readers.reading import Reading
from rmotif.readers.taxonomy import Taxonomy

QUERIES = {record.id: str(record.seq) for record in SeqIO.parse(SAMPLE / "query.faa", "fasta")}
A, B, C = islice(QUERIES.values(), 3)


@dataclass
class Read:
    proteins: list
    ecs: list
    sites: list
    hits: list
    notes: list
    taxonomy: Taxonomy

    def column(self, *names):
        rows = [tuple(protein[name] for name in names) for protein in self.proteins]
        return [row[0] for row in rows] if len(names) == 1 else rows

    @property
    def rows(self):
        return self.proteins, self.ecs, self.sites, self.hits


def read(*files, genetic_code=None, **options):
    with open_inputs(files, genetic_code) as inputs:
        reading = Reading(inputs.standing_alone(), Taxonomy(), **options)
        chunks = list(reading.chunks())
    proteins = [row for chunk in chunks for row in chunk.proteins.drop_columns("source_key").to_pylist()]

    def rows(name, *columns):
        found = [row for chunk in chunks for row in getattr(chunk, name).to_pylist()]
        return sorted((proteins[row["ordinal"]]["protein_id"], *map(row.get, columns)) for row in found)

    sites, hits = rows("sites", "kind", "start", "stop", "description"), rows("hits", "interpro_id", "start", "stop")
    return Read(proteins, rows("ecs", "ec"), sites, hits, reading.notes(), reading.taxonomy)


def md5(sequence):
    return hashlib.md5(sequence.encode()).hexdigest()


def fasta(**sequences):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items())


# One invented entry around a real sequence, in each of UniProt's formats.
FLAT = f"""\
ID   TEST_BACSU              Reviewed;         {len(A)} AA.
AC   P00001; Q00002;
DE   RecName: Full=Bifunctional test protein {{ECO:0000305}};
DE            EC=2.1.3.3 {{ECO:0000269|PubMed:1}};
DE   Includes:
DE     RecName: Full=Second domain;
DE              EC=3.5.1.n3;
DE   Contains:
DE     RecName: Full=Small chain;
DE              EC=2.7.1.-;
DE   Flags: Precursor; Fragment;
OS   Bacillus subtilis (strain 168).
OC   Bacteria; Bacillota; Bacilli; Bacillales; Bacillaceae; Bacillus.
OX   NCBI_TaxID=224308 {{ECO:0000313}};
CC   -!- FUNCTION: Unlike EC=1.1.1.1, it needs no cofactor.
CC   -!- CATALYTIC ACTIVITY:
CC       Reaction=A + B = C; Xref=Rhea:RHEA:1;
CC         EC=4.2.1.11; Evidence={{ECO:0000305}};
DR   InterPro; IPR006132; Name.
DR   Pfam; PF02729; Name; 1.
FT   ACT_SITE        57
FT                   /note="Proton donor; for "second" activity, which has a
FT                   long name"
FT   ACT_SITE        ?60
FT   BINDING         <1..9
FT                   /ligand="Mg(2+)"
FT                   /ligand_label="1"
FT                   /note="catalytic"
FT   BINDING         ?..20
FT                   /ligand="ATP"
FT   BINDING         P00001-2:30
FT                   /ligand="ATP"
FT   BINDING         9000
FT                   /ligand="ATP"
FT   SITE            70
FT                   /note="Cleavage"
SQ   SEQUENCE   {len(A)} AA;  33000 MW;  0000000000000000 CRC64;
     {A}
//
"""
LONG_NOTE = 'Proton donor; for "second" activity, which has a long name'
LINEAGE = ["Bacteria", "Bacillota", "Bacilli", "Bacillales", "Bacillaceae", "Bacillus"]
XML = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<uniprot xmlns="https://uniprot.org/uniprot">
<entry dataset="Swiss-Prot"><accession>P00001</accession><accession>Q00002</accession>
<protein><recommendedName><fullName>Bifunctional test protein</fullName><ecNumber>2.1.3.3</ecNumber></recommendedName>
<domain><recommendedName><fullName>Second domain</fullName><ecNumber>3.5.1.n3</ecNumber></recommendedName></domain>
<component><recommendedName><fullName>Small chain</fullName><ecNumber>2.7.1.-</ecNumber></recommendedName></component>
</protein>
<organism><name type="scientific">Bacillus subtilis (strain 168)</name><dbReference type="NCBI Taxonomy" id="224308"/>
<lineage>{"".join(f"<taxon>{name}</taxon>" for name in LINEAGE)}</lineage></organism>
<comment type="catalytic activity"><reaction><text>A + B = C</text><dbReference type="EC" id="4.2.1.11"/></reaction>
</comment>
<comment type="alternative products"><isoform><sequence type="displayed"/></isoform></comment>
<dbReference type="InterPro" id="IPR006132"/><dbReference type="Pfam" id="PF02729"/>
<feature type="active site" description='{LONG_NOTE}'><location><position position="57"/></location></feature>
<feature type="active site"><location><position position="60" status="uncertain"/></location></feature>
<feature type="binding site" description="catalytic">
<location><begin position="1" status="less than"/><end position="9"/></location><ligand><name>Mg(2+)</name></ligand>
</feature>
<feature type="binding site"><location><begin status="unknown"/><end position="20"/></location></feature>
<feature type="binding site"><location sequence="P00001-2"><position position="30"/></location></feature>
<feature type="binding site"><location><position position="9000"/></location></feature>
<feature type="site" description="Cleavage"><location><position position="70"/></location></feature>
<sequence length="{len(A)}" fragment="single">{A}</sequence>
</entry>
<copyright>None</copyright>
</uniprot>
"""


def _name(text, number):
    return {"recommendedName": {"fullName": {"value": text}, "ecNumbers": [{"value": number}]}}


def _feature(kind, start, stop, modifier="EXACT", isoform=None, **rest):
    place = {"start": {"value": start, "modifier": modifier}, "end": {"value": stop, "modifier": "EXACT"}}
    return {"type": kind, "location": place | ({"sequence": isoform} if isoform else {}), **rest}


ENTRY = {
    "entryType": "UniProtKB reviewed (Swiss-Prot)",
    "primaryAccession": "P00001",
    "organism": {"scientificName": "Bacillus subtilis (strain 168)", "taxonId": 224308, "lineage": LINEAGE},
    "proteinDescription": _name("Bifunctional test protein", "2.1.3.3")
    | {"includes": [_name("Second", "3.5.1.n3")], "contains": [_name("Small", "2.7.1.-")], "flag": "Fragment"},
    "comments": [{"commentType": "CATALYTIC ACTIVITY", "reaction": {"ecNumber": "4.2.1.11"}}],
    "features": [
        _feature("Active site", 57, 57, description=LONG_NOTE),
        _feature("Active site", 60, 60, "UNSURE", description=""),
        _feature("Binding site", 1, 9, "OUTSIDE", description="catalytic", ligand={"name": "Mg(2+)"}),
        _feature("Binding site", None, 20, "UNKNOWN"),
        _feature("Binding site", 30, 30, isoform="P00001-2"),
        _feature("Binding site", 9000, 9000),
        _feature("Site", 70, 70),
    ],
    "uniProtKBCrossReferences": [{"database": "InterPro", "id": "IPR006132"}, {"database": "Pfam", "id": "PF02729"}],
    "sequence": {"value": A, "md5": md5(A)},
}
_ROW = {
    "Entry": "P00001",
    "Reviewed": "reviewed",
    "Protein names": "Bifunctional test protein (EC 2.1.3.3) [Includes: Second domain (EC 3.5.1.n3)] (Fragment)",
    "Organism": "Bacillus subtilis (strain 168)",
    "Organism (ID)": "224308",
    "Taxonomic lineage": ", ".join(f"{name} (no rank)" for name in LINEAGE),
    "Fragment": "fragment",
    "EC number": "2.1.3.3; 2.7.1.-; 3.5.1.n3",
    "Catalytic activity": "CATALYTIC ACTIVITY: Reaction=A + B = C; EC=4.2.1.11; Evidence={ECO:0000305};",
    "Active site": f'ACT_SITE 57; /note="{LONG_NOTE}"; /evidence="ECO:0000305"; ACT_SITE ?60',
    "Binding site": 'BINDING <1..9; /ligand="Mg(2+)"; /ligand_label="1"; /note="catalytic"; BINDING ?..20; '
    '/ligand="ATP"; BINDING P00001-2:30; /ligand="ATP"; BINDING 9000; /ligand="ATP"',
    "InterPro": "IPR006132;",
    "Sequence": A,
}
UNIPROT = {
    "dat": FLAT,
    "xml": XML,
    "json": json.dumps({"results": [ENTRY]}, indent=1),
    "tsv": "\t".join(_ROW) + "\n" + "\t".join(_ROW.values()) + "\n",
}

# The protein `a` has two hits of one entry and an unintegrated one; `b` has only an unintegrated one.
HITS = [("a", "IPR006132", 3, 90), ("a", "IPR006132", 100, 140)]


def hit_row(name, sequence, entry="IPR006132", start=3, stop=90):
    columns = [name, md5(sequence), len(sequence), "Pfam", "PF02729", "", start, stop, "1E-9", "T", "01-01-2020"]
    return "\t".join(map(str, columns + ([entry, "Name", "-", "-"] if entry else []))) + "\n"


def _scan_xml(root, match, location):
    def element(entry, *places):
        integrated = f'<entry ac="{entry}"/>' if entry else ""
        spans = "".join(f'<{location} start="{start}" end="{stop}"/>' for start, stop in places)
        return f'<{match}><signature ac="PF02729">{integrated}</signature><locations>{spans}</locations></{match}>\n'

    return (
        f'<?xml version="1.0"?>\n<{root} interproscan-version="5">\n'
        f'<protein><sequence md5="{md5(A)}">{A}</sequence><xref id="a"/>\n'
        f"<matches>{element('IPR006132', (3, 90), (100, 140))}{element(None, (1, 5))}</matches></protein>\n"
        f'<protein><sequence md5="{md5(B).upper()}">{B}</sequence><xref id="b"/>\n'
        f"<matches>{element(None, (1, 5))}</matches></protein>\n</{root.split()[0]}>\n"
    )


def _scan_json(name, sequence, entry):
    places = [{"start": start, "end": stop} for _, _, start, stop in HITS]
    matches = [{"signature": {"entry": entry and {"accession": entry}}, "locations": places}]
    return {"sequence": sequence, "md5": md5(sequence), "matches": matches, "xref": [{"id": name}]}


_RESULTS = [_scan_json("a", A, "IPR006132"), _scan_json("b", B, None)]
INTERPROSCAN = {
    "5.tsv": hit_row("a", A) + hit_row("b", B, None) + hit_row("a", A, start=100, stop=140) + hit_row("a", A, "-"),
    "6.tsv": (hit_row("a", A) + hit_row("a", A, start=100, stop=140)).replace(md5(A), md5(A).upper()),
    "5.xml": _scan_xml('protein-matches xmlns="urn:example"', "hmmer3-match", "hmmer3-location"),
    "6.xml": _scan_xml("results", "match", "location"),
    "5.json": json.dumps({"interproscan-version": "5", "results": _RESULTS}, indent=1),
    "6.jsonl": "".join(json.dumps({"interproscan-version": "6", "results": [result]}) + "\n" for result in _RESULTS),
    "5.gff3": f"##gff-version 3\na\t.\tpolypeptide\t1\t{len(A)}\t.\t+\t.\tID=a;md5={md5(A)}\n"
    + "".join(f'a\tPfam\tprotein_match\t{i}\t{j}\t.\t+\t.\tName=x;Dbxref="InterPro:{e}"\n' for _, e, i, j in HITS)
    + f"a\tCoils\tprotein_match\t1\t5\t.\t+\t.\tName=Coil\n##FASTA\n>a\n{A}\n",
    "6.gff3": f"##gff-version 3.1.26\n##interproscan-version 6.0.0\n##sequence-region a 1 {len(A)}\n"
    + "".join(f"a\tPfam\tpolypeptide_domain\t{i}\t{j}\t.\t.\t.\tName=x;Dbxref=InterPro:{e}\n" for _, e, i, j in HITS),
    "protein2ipr.dat": "".join(f"a\t{entry}\tName\tPF02729\t{start}\t{stop}\n" for _, entry, start, stop in HITS),
}


def genome(format, lineage=LINEAGE, organism="Bacillus novus", taxon="taxon:999001"):
    """A genome as Biopython writes it, with two isoforms of a gene, a pseudogene and a CDS without a locus tag."""

    def cds(location, **qualifiers):
        return SeqFeature(location, "CDS", qualifiers=qualifiers)

    spliced = SimpleLocation(1500, 2000, -1) + SimpleLocation(1000, 1400, -1)
    features = [
        SeqFeature(SimpleLocation(0, 4000), "source", qualifiers={"organism": organism, "db_xref": taxon}),
        SeqFeature(SimpleLocation(9, 900, 1), "gene", qualifiers={"locus_tag": "T_1"}),
        cds(
            SimpleLocation(9, 900, 1), locus_tag="T_1", product="first", EC_number=["2.1.3.3", "2.7.1.-"], translation=A
        ),
        cds(spliced, locus_tag="T_2", protein_id="XP_1.1", translation=B),
        cds(spliced, locus_tag="T_2", protein_id="XP_2.1", translation=B[:-9]),
        cds(SimpleLocation(2100, 2400, 1), locus_tag="T_3", pseudo=None),
        cds(SimpleLocation(BeforePosition(3000), 3900, 1), translation=C),
    ]
    annotations = {"molecule_type": "DNA", "organism": organism, "taxonomy": lineage}
    record = SeqRecord(Seq("ACGT" * 1000), "XX000001.1", "XX000001", "A test", [], features, annotations)
    SeqIO.write(record, text := io.StringIO(), format)
    return text.getvalue()
