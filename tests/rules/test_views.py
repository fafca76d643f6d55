"""The views over the rules, on a small reference whose answers can be counted by hand, and on the sample."""

import pyarrow as pa
import pytest

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.rules.matching import Matcher
from rmotif.rules.mining import mine, read_vocabulary, store_transactions
from rmotif.rules.rule_set import RULE_TABLES
from rmotif.rules.settings import PRESETS
from rmotif.store.connection import connect
from rmotif.training.reference import read_reference
from rmotif.training.settings import TrainingSettings
from tests.rules.examples import A, B, C, D, write_uniprot_table


def learn_rules(connection, settings):
    proteins = read_reference(connection, TrainingSettings())
    transactions = proteins.append_column("items", proteins["interpro"])
    rule_set = mine(transactions, settings, read_vocabulary(connection))
    for name in RULE_TABLES:
        connection.from_arrow(getattr(rule_set, name)).insert_into(name)
    store_transactions(connection, proteins["batch_key"][0].as_py(), transactions, settings)
    return rule_set, transactions


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    fungal = [([A, C], "1.1.1.1", 4751)] * 5 + [([A, C], "", 4751), ([A], "2.7.1.1", 4751), ([C], "", 4751)]
    others = [([A, C], "2.7.1.1", 1385), ([D], "", 1385), ([], "1.1.1.1", 1385)]
    database = rmotif.open(folder / "small.duckdb")
    database.load(write_uniprot_table(folder / "reference.tsv", fungal + others), batch="reference")
    database.load(write_uniprot_table(folder / "new.tsv", [([D, C, B, A], "", 4751), ([A, B], "", 4751)]), batch="new")
    with connect(database.path, write=True) as connection:
        connection.execute("INSERT INTO interpro_entries VALUES (?, 'Domain', 'Kringle')", [A])
        connection.execute(
            "INSERT INTO enzymes (ec, name, state) VALUES ('1.1.1.1', 'Alcohol dehydrogenase', 'active')"
        )
        learn_rules(connection, PRESETS["default"])
        yield connection


def test_support_confidence_and_lift(small):
    rows = small.execute("SELECT clade, ec, n, support, confidence, lift FROM rules WHERE items = ?", [f"{A},{C}"])
    assert sorted(rows.fetchall()) == [
        (1, "1.1.1.1", 5, 5 / 10, 5 / 7, pytest.approx(10 / 7)),
        (4751, "1.1.1.1", 5, 5 / 8, 5 / 6, pytest.approx(8 / 6)),
    ]


def test_names_stand_beside_ids(small):
    query = "SELECT items, item_names, ec_name, clade_name FROM named_rules WHERE len(items) = 2 AND clade = 4751"
    assert small.execute(query).fetchall() == [([A, C], ["Kringle", C], "Alcohol dehydrogenase", "Fungi")]


def test_counterexamples_are_those_of_the_rules_own_clade(small):
    query = "SELECT clade, protein_id, given_ecs FROM rule_counterexamples WHERE items = ? ORDER BY ALL"
    assert small.execute(query, [f"{A},{C}"]).fetchall() == [(1, "T5", None), (1, "T8", "2.7.1.1"), (4751, "T5", None)]


def test_strings_match_where_the_rules_entries_are_not_adjacent(small):
    query = "SELECT protein_id, entries FROM string_matches WHERE batch = 'new' AND clade = 1 AND items = ?"
    assert small.execute(query, [f"{A},{C}"]).fetchall() == [("T0", f"{A},{B},{C},{D}")]


@pytest.mark.parametrize("preset", PRESETS)
def test_on_the_sample_strings_and_the_subset_join_agree(empty, preset):
    empty.load(SAMPLE / "reference.tsv.gz", batch="reference")
    with connect(empty.path, write=True) as connection:
        # Each protein gains an entry that sorts just after each of its own, and so falls between a rule's.
        rule_set, _ = learn_rules(connection, PRESETS[preset])
        connection.execute(
            "INSERT INTO stored_interpro_hits SELECT * REPLACE (format('IPR{:06}', interpro_id[4:]::INT + 1) "
            "AS interpro_id) FROM stored_interpro_hits"
        )
        proteins = read_reference(connection, TrainingSettings())
        by_string = connection.execute("SELECT ordinal, ec, count(*) FROM string_matches GROUP BY ALL").fetchall()
        (apart,) = connection.execute(
            "SELECT count(*) FROM string_matches WHERE NOT contains(entries, items)"
        ).fetchone()
    matches = Matcher(rule_set).match(pa.table({"items": proteins["interpro"], "lineage": proteins["lineage"]}))
    ordinals = proteins["ordinal"].take(matches["row"])
    by_subset = zip(*(column.to_pylist() for column in (ordinals, matches["ec"], matches["rules"])), strict=True)
    assert sorted(by_string) == sorted(by_subset)
    assert apart > 10


def test_every_rule_of_a_trained_model_has_as_many_counterexamples_as_it_counted(trained_path):
    query = """
        SELECT kind, count_if(n_items - n != coalesce(found, 0)), sum(coalesce(found, 0))
        FROM rules
        LEFT JOIN (SELECT rule_id, count(*) AS found FROM rule_counterexamples GROUP BY ALL) USING (rule_id)
        GROUP BY kind
    """
    with connect(trained_path) as connection:
        rows = connection.execute(query).fetchall()
    assert {kind: wrong for kind, wrong, _ in rows} == {"interpro": 0, "motif": 0, "mixed": 0}
    assert sum(found for _, _, found in rows) > 100


def test_site_groups_are_named_by_their_description(trained_path):
    query = "SELECT DISTINCT item_names[1] FROM named_rules WHERE starts_with(items[1], 'S')"
    with connect(trained_path) as connection:
        names = [name for (name,) in connection.execute(query).fetchall()]
    assert names and all(name.startswith("active") for name in names)
