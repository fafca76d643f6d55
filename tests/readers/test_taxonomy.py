import pytest

from rmotif.errors import RmotifError
from rmotif.readers.records import Organism
from rmotif.readers.taxonomy import Taxonomy


def organism(taxon_id, name, **lineage):
    return Organism(taxon_id, name, tuple(lineage), tuple(lineage.values()), (None,) * len(lineage))


@pytest.fixture
def taxonomy():
    taxonomy = Taxonomy()
    taxonomy.meet(organism(1423, "Bacillus subtilis", Bacteria=2, Bacillota=1239, Bacillus=1386))
    taxonomy.meet(organism(7013, "Bacillus rossius", Eukaryota=2759, Insecta=50557, Bacillus=55087))
    return taxonomy


@pytest.mark.parametrize("wanted", [1239, "1239", "Bacillota", " bacillota ", "Firmicutes"])
def test_a_taxon_by_id_name_or_old_name(taxonomy, wanted):
    assert taxonomy.find(wanted) == Taxonomy().find(wanted) == 1239


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("Bacilota", r"nearest names are: Bacillota \(1239"),
        ("Bacillus", r"ambiguous.*1386, in Bacillota.*55087, in Insecta"),
        ("Bacillus novus", r"nearest names are: Bacillus \(1386"),
        ("99999999", "Unknown taxon 99999999"),
    ],
)
def test_an_unknown_or_ambiguous_taxon_lists_names(taxonomy, wanted, message):
    with pytest.raises(RmotifError, match=message):
        taxonomy.find(wanted)


def test_names_are_placed_by_their_context(taxonomy):
    taxonomy.meet(Organism(901, "A microbe", ("Bacteria", "Firmicutes", "Unheard-of", "Bacillus")))
    taxonomy.meet(Organism(902, "An insect", ("Eukaryota", "Insecta", "Bacillus")))
    assert taxonomy.lineage(901) == [2, 1239, 1386, 901]
    assert taxonomy.lineage(902) == [2759, 50557, 55087, 902]
    assert taxonomy.meet(Organism(None, "Either", ("Bacillus",))) is None
