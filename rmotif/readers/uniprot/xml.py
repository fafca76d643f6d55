"""UniProt's XML. Biopython's reader is not used: it drops ligands and the EC numbers of reactions."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rmotif import ec
from rmotif.readers.documents import local_name, xml_records
from rmotif.readers.records import InterProHit, Organism, Protein, Site
from rmotif.readers.source import Source
from rmotif.readers.uniprot import fields as uniprot

_SITE_KINDS = {
    "active site": "active",
    "binding site": "binding",
    "metal ion-binding site": "binding",
    "nucleotide phosphate-binding region": "binding",
    "calcium-binding region": "binding",
}


def read(source: Source) -> Iterator[Protein]:
    for number, entry in enumerate(xml_records(source), 1):
        if local_name(entry) == "entry":
            with source.parsing(f"entry {entry.findtext('{*}accession') or number}"):
                protein = _protein(entry, source)
            yield protein


def _protein(entry: Element, source: Source) -> Protein:
    space = entry.tag.removesuffix("entry")
    accession, sequence = entry.findtext(f"{space}accession"), entry.find(f"{space}sequence")
    if not accession or sequence is None:
        raise KeyError("sequence" if accession else "accession")
    references = [(element.get("type"), element.attrib["id"]) for element in entry.findall(f"{space}dbReference")]
    reactions = [reference for reaction in entry.iter(f"{space}reaction") for reference in reaction]
    numbers = [element.text or "" for element in entry.iter(f"{space}ecNumber")]
    numbers += [element.attrib["id"] for element in reactions if element.get("type") == "EC"]
    numbers += [name for database, name in references if database == "EC"]
    return Protein(
        accession.strip(),
        sequence.text or "",
        description=entry.findtext(f"{space}protein/*/{space}fullName"),
        organism=_organism(entry.find(f"{space}organism"), space),
        reviewed={"Swiss-Prot": True, "TrEMBL": False}.get(entry.get("dataset", "")),
        fragment="fragment" in sequence.attrib,
        ecs=[ec.normalise(number.strip()) for number in numbers],
        sites=list(_sites(entry, space, source)),
        hits=[InterProHit(name) for database, name in references if database == "InterPro"],
    )


def _organism(organism: Element | None, space: str) -> Organism | None:
    if organism is None:
        return None
    taxon = organism.find(f"{space}dbReference[@type='NCBI Taxonomy']")
    return Organism(
        None if taxon is None else int(taxon.attrib["id"]),
        organism.findtext(f"{space}name[@type='scientific']"),
        tuple(element.text or "" for element in organism.iter(f"{space}taxon")),
    )


def _sites(entry: Element, space: str, source: Source) -> Iterator[Site]:
    for feature in entry.findall(f"{space}feature"):
        kind, location = _SITE_KINDS.get(feature.get("type", "")), feature.find(f"{space}location")
        if not kind or location is None:
            continue
        ends = [end.get("position", "") for end in location]
        if location.get("sequence"):
            source.left_out[uniprot.ON_ISOFORM] += 1
        elif not all(ends):
            source.left_out[uniprot.UNPLACED] += 1
        else:
            ligand = feature.findtext(f"{space}ligand/{space}name")
            yield uniprot.site(kind, int(ends[0]), int(ends[-1]), feature.get("description"), ligand)
