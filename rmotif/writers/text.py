"""Users' text, made fit for formats that go line by line."""

import re

# Prodigal's coordinates, UniProt's organism and the rest, NCBI's [organism], and [key=value] tags.
_NOT_THE_PRODUCT = re.compile(r"^# \d+ # .*|(^| )OS=.*| \[[A-Z][^\[\] ]* [^\[\]]*\]$|\[\w+=[^\]]*\]")
# RefSeq's header for a protein that several species share, where the organism can be one word.
_MULTISPECIES = re.compile(r"MULTISPECIES: (.*) \[[^\[\]]*\]")
_PRODUCT_TAG = re.compile(r"\[(?:protein|product)=([^\]]+)\]")


def one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)


def product_in(protein_id: str, description: str | None) -> str | None:
    """The protein's name in the rest of its FASTA header, if there is one."""
    if tag := _PRODUCT_TAG.search(description or ""):
        return tag.group(1)
    shared = _MULTISPECIES.fullmatch(description or "")
    product = (shared[1] if shared else _NOT_THE_PRODUCT.sub("", description or "")).strip().removesuffix(", partial")
    # funannotate follows a transcript's id with its gene's.
    return None if protein_id.startswith(product) else product
