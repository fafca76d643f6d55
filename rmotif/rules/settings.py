"""What the miner keeps, and the two presets."""

from dataclasses import dataclass

from rmotif.errors import RmotifError

# Ecdysozoa stands for the paper's nematodes and arthropods, which are nearly all of its proteins.
PAPER_CLADES = {
    201174: "Actinobacteria",
    1385: "Bacillales",
    4751: "Fungi",
    1206794: "Nematodes and arthropods",
    33090: "Viridiplantae",
}

_INSIGNIFICANT_TYPES = ("PTM", "Repeat", "Homologous_superfamily", "Conserved_site", "Binding_site")


@dataclass(frozen=True)
class RuleSettings:
    """The defaults favour recall, because the rules are evidence for a classifier rather than calls."""

    min_n: int = 2
    min_support: float = 0.0
    min_confidence: float = 0.1
    max_items: int = 4
    # Of a protein's entries, and of its motifs, only so many combine: a hundred would make four million itemsets.
    max_combined: int = 10
    ignored_types: tuple[str, ...] = _INSIGNIFICANT_TYPES
    single_ec_enzymes_only: bool = False
    keep_redundant: bool = False
    motif_items: bool = True
    # A clade speaks for itself on an itemset that at least this many of its proteins have.
    min_evidence: int = 5
    # A clade is mined if it has this many proteins and this share of all; the paper's five need only have one.
    min_clade_size: int = 200
    min_clade_share: float = 0.02


PRESETS = {
    "default": RuleSettings(),
    "paper": RuleSettings(
        min_n=1,
        min_support=0.0009,
        min_confidence=0.6,
        ignored_types=(*_INSIGNIFICANT_TYPES, "Active_site"),
        single_ec_enzymes_only=True,
        keep_redundant=True,
        motif_items=False,
        min_evidence=1,
    ),
}


def preset(name: str) -> RuleSettings:
    if name not in PRESETS:
        raise RmotifError(f"There is no preset {name!r}. Choose one of: {', '.join(PRESETS)}.")
    return PRESETS[name]
