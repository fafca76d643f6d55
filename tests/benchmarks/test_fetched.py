from benchmarks.corpus import ecs_of, lineage_of, random_split
from benchmarks.fetched import write_corpus
from tests import sample


def test_a_corpus_made_from_a_database_has_its_reference_split_by_sequence(trained_path, tmp_path):
    write_corpus(trained_path, tmp_path)
    split = random_split(tmp_path)
    assert 60 < len(split.queries) < 180
    assert {row["Sequence"] for row in split.queries}.isdisjoint(row["Sequence"] for row in split.reference)
    for row in split.reference + split.queries:
        given = sample.reference()[row["Entry"]]
        assert (row["Sequence"], ecs_of(row)) == (given["Sequence"], ecs_of(given))
        assert row["Active site"].count("ACT_SITE") == given["Active site"].count("ACT_SITE")


def test_its_lineages_are_those_that_were_loaded(empty, tmp_path):
    rows = [f"{name}\t562\t2 (domain), 561 (genus)\t\t{sequence}\n" for name, sequence in sample.queries().items()]
    table = tmp_path / "entries.tsv"
    table.write_text("Entry\tOrganism (ID)\tTaxonomic lineage (Ids)\tEC number\tSequence\n" + "".join(rows))
    empty.load(table, batch="reference")
    write_corpus(empty.path, tmp_path)
    assert {tuple(lineage_of(row)) for row in random_split(tmp_path).queries} == {(2, 561, 562)}
