from rmotif.cli.app import main
from tests.readers.support import A, B
from tests.store.loading.support import VOCABULARIES, query


def test_each_vocabulary_loads_without_a_batch_and_replaces_itself(empty, write):
    files = [write(text) for text in VOCABULARIES.values()]
    empty.load(*files)
    empty.load(*reversed(files), batch="reference", replace=True)
    assert query(empty, "SELECT * EXCLUDE synonyms FROM enzymes ORDER BY ec") == [
        ("1.-.-.-", "Oxidoreductases", "active", None),
        ("1.1.1.1", "Alcohol dehydrogenase", "active", None),
        ("1.1.1.2", "A long name with 3-oxo in it", "active", None),
        ("1.1.1.5", None, "transferred", ["1.1.1.303", "1.1.1.304"]),
        ("1.1.1.74", None, "deleted", None),
        ("1.1.1.n9", None, "transferred", ["1.1.1.1"]),
        ("1.14.13.-", "With NADH", "active", None),
    ]
    assert query(empty, "FROM interpro_entries ORDER BY 1")[0] == ("IPR000001", "Domain", "First, a domain")
    assert query(empty, "SELECT interpro_id[-1], parent_id[-1] FROM interpro_parents ORDER BY 1") == [
        ("2", "1"),
        ("3", "2"),
        ("4", "1"),
    ]
    assert query(empty, "FROM interpro_go") == [("IPR000001", "GO:0004022")]
    assert query(empty, "FROM ec_go ORDER BY 1") == [
        ("1.1.-.-", "GO:0016614", "a class", True),
        ("1.1.1.1", "GO:0004022", "an activity", False),
    ]
    releases = query(empty, "SELECT list(release ORDER BY source_key) FROM stored_sources")
    assert releases == [(["01-Jan-2020", "02-Feb-2020", None, None, "2020-03-04", "2020-03-05"],)]
    assert query(empty, "FROM stored_batches") == query(empty, "FROM stored_ecs") == []


def test_a_transferred_ec_is_mapped_and_retired_ones_are_reported(empty, write, capsys):
    table = write(f"id,sequence,ec\na,{A},1.1.1.n9\nb,{B},1.1.1.5 1.1.1.74 7.1.1.1\n")
    assert main(["load", str(table), str(write(VOCABULARIES["enzyme.dat"])), "--batch=x", f"--db={empty.path}"]) == 0
    assert query(empty, "SELECT ec, given_ec, fate FROM protein_ecs ORDER BY ec") == [
        ("1.1.1.1", "1.1.1.n9", "transferred"),
        ("1.1.1.5", "1.1.1.5", "split"),
        ("1.1.1.74", "1.1.1.74", "deleted"),
        ("7.1.1.1", "7.1.1.1", None),
    ]
    said = capsys.readouterr().err
    assert "present ones: 1.1.1.n9 to 1.1.1.1." in said
    assert "split into several, kept as given: 1.1.1.5." in said
    assert "deleted, kept as given: 1.1.1.74." in said
