from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from rmotif.rules import matching
from rmotif.rules.matching import Matcher
from rmotif.rules.mining import mine
from rmotif.rules.settings import PRESETS, RuleSettings
from rmotif.schemas import MATCHES
from tests.rules.examples import BACILLALES, FUNGI, A, B, C, proteins, references, table


def matcher_of(reference, rule_settings=PRESETS["default"]):
    return Matcher(mine(table(reference), rule_settings))


def fired(matcher, items, lineage):
    return {m["ec"]: (m["clade"], m["confidence"]) for m in matcher.match(table([(items, [], lineage)])).to_pylist()}


@settings(max_examples=8)
@given(references, st.lists(proteins, min_size=5, max_size=20))
def test_the_matcher_agrees_with_trying_every_rule(reference, queries):
    rule_set = mine(table(reference), PRESETS["default"])
    rules = rule_set.stored_rules.to_pylist()
    rules.sort(key=lambda rule: (-rule["n"] / (rule["n_items"] + 1), len(rule["items"]), rule["rule_key"]))

    def deciding_clade(rule, lineage):
        holders = [own for items, _, own in reference if own == lineage and set(rule["items"]) <= set(items)]
        return lineage[-1] if lineage and rule["kind"] == "interpro" and len(holders) >= 5 else 1

    expected = []
    for row, (items, _, lineage) in enumerate(queries):
        firing = [r for r in rules if set(r["items"]) <= set(items) and r["clade"] == deciding_clade(r, lineage)]
        for ec in sorted({rule["ec"] for rule in firing}):
            best, *_ = own = [rule for rule in firing if rule["ec"] == ec]
            keys, confidence = [rule["rule_key"] for rule in own], best["n"] / best["n_items"]
            counts = best["n"], confidence, best["n"] / (best["n_items"] + 1)
            expected.append((row, ec, keys[:3], len(own), *counts, len(best["items"]), best["clade"]))
    assert [tuple(match.values()) for match in Matcher(rule_set).match(table(queries)).to_pylist()] == expected


def test_the_nearest_clade_with_enough_evidence_decides():
    bacterial = [([A], ["1.1.1.1"], BACILLALES)] * 15
    few, enough = (matcher_of(bacterial + [([A], [], FUNGI)] * count) for count in (1, 5))
    assert fired(few, [A], FUNGI) == {"1.1.1.1": (1, 15 / 16)}
    assert fired(enough, [A], FUNGI) == {}
    assert fired(enough, [A], [*BACILLALES, 1423]) == {"1.1.1.1": (1385, 1.0)}
    assert fired(enough, [A], None) == fired(enough, [A], [10239]) == {"1.1.1.1": (1, 0.75)}


def test_a_clade_without_evidence_defers_to_its_parent_before_all_organisms():
    reference = [([A], ["1.1.1.1"], [2759, 33090])] * 6 + [([B], [], FUNGI)] * 6 + [([A], ["2.7.1.1"], [2])] * 6
    matcher = matcher_of(reference, RuleSettings(min_clade_size=5))
    assert fired(matcher, [A], FUNGI) == {"1.1.1.1": (2759, 1.0)}


def test_unknown_repeated_and_missing_items_are_harmless():
    matcher = matcher_of([([A], ["1.1.1.1"], [])] * 2)
    matches = matcher.match(table([(None, None, None), ([], [], []), (["IPR999999"], [], []), ([A, C, A], [], [])]))
    assert matches.select(["row", "rules"]).to_pylist() == [{"row": 3, "rules": 1}]
    assert matcher.match(table([])) == matcher_of([]).match(table([([A], [], [])])) == MATCHES.empty_table()


def test_a_protein_with_a_hundred_entries_matches_each_rule_once():
    entries = [f"IPR{number:06}" for number in range(100)]
    matcher = matcher_of([(entries, ["1.1.1.1"], [])], PRESETS["paper"])
    combined = sum(len(list(combinations(range(10), size))) for size in (2, 3, 4))
    assert matcher.match(table([(entries, [], [])]))["rules"].to_pylist() == [100 + combined]


def test_slices_and_threads_change_nothing(monkeypatch):
    reference = [([A, B], ["1.1.1.1"], FUNGI), ([B, C], ["2.7.1.1"], BACILLALES), ([C, A], [], FUNGI)] * 5
    matcher = matcher_of(reference)
    whole = matcher.match(table(reference))
    monkeypatch.setattr(matching, "_PROTEINS_AT_ONCE", 4)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(matcher.match, [table(reference)] * 3)) == [whole] * 3
    assert set(whole["row"].to_pylist()) == set(range(15))
