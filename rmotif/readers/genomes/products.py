"""What an annotation's own text says: the product in a FASTA header, and EC numbers wherever providers put them."""

import re
from collections.abc import Iterable

from rmotif import ec
from rmotif.readers.source import Source

_HYPOTHETICAL = re.compile(
    r"((conserved|putative) )*"
    r"(hypothetical( conserved)?( protein(,? \S+)?)?"
    r"|(uncharacteri[sz]ed|unknown|predicted)( conserved)? protein"
    r"|protein of unknown function|unnamed protein product|unspecified product|unknown( function)?|ORF)",
    re.IGNORECASE,
)
_TAGGED_PRODUCT = re.compile(
    r"\[(?:protein|product)=((?:[^\[\]]|\[[^\[\]]*\])+)\]"  # NCBI
    r'|\b(?:gene_)?product=(?:"([^"]*)"|(.+?)(?= \| |;| \w+=|$))'  # WormBase, VEuPathDB
    r"|\bdescription:(.+?)(?: \[Source:.*)?$"  # Ensembl
    r"|^MULTISPECIES: (.*) \[[^\[\]]*\]$"  # RefSeq, where the organism can be one word.
)
# From here on a header gives something else: an [organism], a tag with its value, or a place.
_AFTER_THE_PRODUCT = re.compile(
    r"^# \d+ # | \[[A-Z][^\[\] ]* [^\[\]]*\]$|(?:^|\s)(?:[|>]|\[?\w+=|\S*~~|\S*\d\.\.\d|\S+ \d+ \d+ [+-](?: |$)"
    r"|(?:type|gene|transcript|Name|e?AED|chromosome|scaffold|supercontig|contig|primary_assembly):"
    r"|(?!\W?EC:)\S+:[A-Z]*\d\d+(?![\w-]*[a-z]))"
)
_NO_NAME = re.compile(r"(?:pep|cdna)(?: known| novel| putative)?|protein|ORF|CDS|(?!\S*(?:ase|in)\b)\S*[\d_]\S*|")
_EC_IN_TEXT = re.compile(
    r"\b(?:E\.?C\.?[ :=_-]{0,2}|KEGG_ENZYME:)(\d\.[\d-]+\.[\d-]+\.(?:n?\d+|[n-])(?:[ ,;/]+\d\.[\d.n-]+)*)"
)
_EC_WORD = re.compile(r"\d\.[\d-]+\.[\d-]+\.(?:n?\d+|[n-])")


def is_hypothetical(product: str) -> bool:
    return _HYPOTHETICAL.fullmatch(" ".join(product.split())) is not None


def product_in(protein_id: str, description: str | None) -> str | None:
    """The protein's name in the rest of its FASTA header, if there is one."""
    if tagged := _TAGGED_PRODUCT.search(description or ""):
        return tagged[tagged.lastindex or 0].strip().removesuffix(", partial") or None
    product = _AFTER_THE_PRODUCT.split(description or "", 1)[0].strip().removesuffix(", partial")
    # funannotate follows a transcript's id with its gene's.
    return None if protein_id.startswith(product) or _NO_NAME.fullmatch(product) else product


def ecs_in_text(text: str) -> list[str]:
    """Such as `Enolase (EC 4.2.1.11)`, `[EC:1.1.1.1 1.1.1.2]` or `KEGG_ENZYME:2.7.4.3`."""
    return _valid(" ".join(_EC_IN_TEXT.findall(text))) if "E" in text else []


def own_ecs(fields: Iterable[str], source: Source, line: int) -> tuple[list[str], bool]:
    """The numbers in fields that are meant for them, and whether all were well formed. If not, that is a flaw."""
    text = ";".join(fields)
    try:
        return list(ec.parse(text)), True
    except ec.BadEc as error:
        source.flaws.append(source.error(str(error), line))
        return _valid(text), False


def _valid(text: str) -> list[str]:
    found = []
    for word in _EC_WORD.findall(text):
        try:
            found.append(ec.normalise(word))
        except ec.BadEc:
            continue
    return found
