from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pyarrow as pa
import pytest
from hypothesis import given, settings

from rmotif.errors import RmotifError
from rmotif.rules.mining import Vocabulary, mine
from rmotif.rules.settings import PRESETS, RuleSettings, preset
from tests.rules.examples import BACILLALES, FUNGI, A, B, C, D, references, table


def mined(proteins, rule_settings=PRESETS["default"], vocabulary=None):
    rules = mine(table(proteins), rule_settings, vocabulary).stored_rules.to_pylist()
    found = {
        (r["clade"], tuple(r["items"]), r["ec"]): (r["n"], r["n_items"], r["n_ec"], r["population"]) for r in rules
    }
    assert len(found) == len(rules)
    return found


def brute_force(proteins, wanted):
    """Count every itemset in every population, with no pruning."""
    if wanted.single_ec_enzymes_only:
        proteins = [protein for protein in proteins if len(protein[1]) == 1]
    with_entries = [protein for protein in proteins if any(item.startswith("IPR") for item in protein[0])]
    universe = sorted({item for items, _, _ in proteins for item in items})
    itemsets = [itemset for size in range(1, wanted.max_items + 1) for itemset in combinations(universe, size)]

    def counts(population, itemset, ec):
        holders = [ecs for items, ecs, _ in population if set(itemset) <= set(items)]
        n_ec = sum(ec in ecs for _, ecs, _ in population)
        return sum(ec in ecs for ecs in holders), len(holders), n_ec, len(population)

    def strength(n, n_items, *_):
        return Fraction(n, n_items + 1)

    rules = {}
    for clade in (1, 4751, 1385):
        members = [protein for protein in with_entries if clade == 1 or clade in protein[2]]
        for itemset in itemsets:
            entries = sum(item.startswith("IPR") for item in itemset)
            if entries < len(itemset) and (clade != 1 or not wanted.motif_items):
                continue
            population = members if entries else proteins
            subsets = [subset for size in range(1, len(itemset)) for subset in combinations(itemset, size)]
            for ec in {ec for _, ecs, _ in population for ec in ecs}:
                n, n_items, _, size = own = counts(population, itemset, ec)
                if n < wanted.min_n or n / size < wanted.min_support or n / n_items < wanted.min_confidence:
                    continue
                rivals = [counts(population, subset, ec) for subset in subsets]
                rivals += [rules[clade, subset, ec] for subset in subsets if (clade, subset, ec) in rules]
                adds = all(strength(*own) > strength(*rival) for rival in rivals)
                if (adds or wanted.keep_redundant) and (clade == 1 or n_items >= wanted.min_evidence):
                    rules[clade, itemset, ec] = own
    return rules


@pytest.mark.parametrize(
    "wanted",
    [PRESETS["default"], RuleSettings(min_n=1, min_confidence=0.4), replace(PRESETS["paper"], min_support=0.1)],
    ids=["default", "single proteins", "paper"],
)
@settings(max_examples=6)
@given(references)
def test_the_miner_agrees_with_a_brute_force_count(wanted, proteins):
    assert mined(proteins, wanted) == brute_force(proteins, wanted)


def test_no_proteins_give_no_rules():
    assert mined([]) == mined([(None, None, None)]) == {}


def test_rules_do_not_depend_on_the_order_of_proteins_or_on_threads():
    proteins = [([A, B], ["1.1.1.1"], FUNGI), ([B, C], ["2.7.1.1"], BACILLALES), ([C, A], [], FUNGI)] * 5
    forward = mine(table(proteins), PRESETS["default"])
    assert len(forward.stored_rules) > 5
    assert forward == mine(table(proteins[::-1]), PRESETS["default"], threads=2)


def test_filtered_entries_make_no_rules_but_still_count():
    vocabulary = Vocabulary(
        interpro_entries=pa.table({"interpro_id": [D], "type": ["PTM"]}),
        interpro_parents=pa.table({"interpro_id": [C, B], "parent_id": [B, A]}),
    )
    proteins = [([A, C, D], ["1.1.1.1"], [])] * 2 + [([A], ["2.7.1.1"], [])] * 4 + [([D], [], [])]
    assert mined(proteins, vocabulary=vocabulary) == {
        (1, (C,), "1.1.1.1"): (2, 2, 2, 7),
        (1, (A,), "2.7.1.1"): (4, 6, 4, 7),
    }


def test_clades_come_from_the_data():
    taxa = pa.table(
        {"taxon_id": [2, 20, 21, 22, 200], "name": list("abcde"), "rank": ["domain", *["phylum"] * 3, "genus"]}
    )
    sizes = {(2, 20, 200): 200, (2, 20): 100, (2, 21): 250, (2, 22): 199, (2759, 4751): 1}
    proteins = [([A], [], lineage) for lineage, size in sizes.items() for _ in range(size)]
    clades = mine(table(proteins), PRESETS["default"], Vocabulary(taxa=taxa)).rule_clades.to_pydict()
    # 2 is nearly everything, 22 is too small, 200 is a genus, and 4751 is one of the paper's.
    assert dict(zip(clades["clade"], clades["population"], strict=True)) == {1: 750, 20: 300, 21: 250, 4751: 1}


@pytest.mark.parametrize(("name", "expected"), [("default", 100), ("paper", 100 + 45 + 120 + 210)])
def test_a_hundred_entries_make_few_rules(name, expected):
    entries = [f"IPR{number:06}" for number in range(100)]
    assert len(mined([(entries, ["1.1.1.1"], [])] * 3, PRESETS[name])) == expected


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(RmotifError, match="default, paper"):
        preset("papre")
