"""Lays the rule study's measurements beside the paper's."""

import operator
from collections.abc import Mapping, Sequence

from rmotif.constants import ALL_ORGANISMS
from rmotif.rules.settings import PAPER_CLADES
from rmotif.studies import paper_2006 as paper
from rmotif.studies.results import GAP, Cell, Figure, StudyTable, finding, findings_table
from rmotif.studies.rule_trials import CLADES, MIN_JUDGED, MIN_TRAINING, Score

Scores = Mapping[int, Score]
Sizes = Mapping[int, tuple[int, int]]

_NAMES = PAPER_CLADES | {ALL_ORGANISMS: "All organisms"}
_HEADER = ["", *_NAMES.values()]
_PROKARYOTES, _EUKARYOTES = CLADES[:2], CLADES[2:5]


def gaps(training: Sizes, test: Sizes) -> list[str]:
    notes = [
        f"{name}: too little data, with {training[clade][0]:,} enzymes to learn from and {test[clade][0]:,} to test."
        for clade, name in _NAMES.items()
        if training[clade][0] < MIN_TRAINING or test[clade][0] < MIN_JUDGED
    ]
    return [*notes, f"A gap ({GAP}) means under {MIN_TRAINING} enzymes to learn from, or under {MIN_JUDGED} to judge."]


def sizes(training: Sizes, test: Sizes) -> StudyTable:
    rows = [
        _counts("Training proteins", [training[clade][0] for clade in CLADES], paper.TRAINING_PROTEINS),
        _counts("Training entries", [training[clade][1] for clade in CLADES], paper.TRAINING_ENTRIES),
        _counts("Test proteins", [test[clade][0] for clade in CLADES], paper.TEST_PROTEINS),
        _counts("Test entries", [test[clade][1] for clade in CLADES], paper.TEST_ENTRIES),
    ]
    note = "Enzymes with one EC number and an InterPro entry. Our entries are counted before any filter."
    return StudyTable("Table 1. Data sets", _HEADER, rows, note)


def counts(per_clade: Mapping[int, tuple[int, int, float]]) -> StudyTable:
    rules, ecs, multiple = zip(*(per_clade.get(clade, (None,) * 3) for clade in CLADES), strict=True)
    rows = [
        _counts("Rules", rules, paper.RULES),
        _counts("EC numbers", ecs, paper.RULE_ECS),
        _shares("Multiple domain rules", multiple, paper.MULTIPLE_DOMAIN_PERCENT),
    ]
    return StudyTable("Table 3. Rules", _HEADER, rows)


def accuracy(title: str, scores: Scores, published: paper.Accuracy) -> StudyTable:
    rows = [
        _shares(measure.capitalize(), _of(scores, measure), percentages)
        for measure, percentages in published._asdict().items()
    ]
    return StudyTable(title, _HEADER, rows)


def own_clade(chosen: Scores, every_rule: Scores) -> StudyTable:
    table = accuracy("Table 4. Each clade's rules on its own enzymes", chosen, paper.OWN_CLADE)
    rows = [*table.rows, _shares("Precision of all matching rules", _of(every_rule, "precision"))]
    note = "A protein's prediction is its longest matching rule's. Confidence is the lower Wilson bound of precision."
    return StudyTable(table.title, table.header, rows, note)


def cross_clade(by_rule_set: Mapping[int, Scores]) -> StudyTable:
    rows = []
    for place, (tested, name) in enumerate(PAPER_CLADES.items()):
        row = [by_rule_set[clade][tested] if clade in by_rule_set else Score() for clade in CLADES]
        rows.append(_shares(f"{name}: precision", [s.precision for s in row], paper.CROSS_PRECISION[place]))
        rows.append(_shares(f"{name}: confidence", [s.confidence for s in row], paper.CROSS_CONFIDENCE[place]))
    return StudyTable("Table 5. Each clade's rules (columns) on each clade's enzymes (rows)", _HEADER, rows)


def comparison(methods: Mapping[str, Scores]) -> StudyTable:
    measures = {"precision": "precision", "coverage": "coverage", "non_enzymes_called": "non-enzymes called"}
    rows = [
        _shares(f"{method}: {label}", _of(scores, measure))
        for method, scores in methods.items()
        for measure, label in measures.items()
    ]
    note = "Complete EC numbers only, both given and predicted. All three learn from the same proteins."
    return StudyTable("The defaults on the same proteins", _HEADER, rows, note)


def findings(
    own: Scores, crossed: Mapping[int, Scores], referred: Scores, single: Scores, multiple: Scores
) -> StudyTable:
    def pairs(left: Scores, right: Scores, measure: str) -> list[tuple[float | None, float | None]]:
        return [(getattr(left[clade], measure), getattr(right[clade], measure)) for clade in PAPER_CLADES]

    def across_domains(measure: str) -> list[tuple[float | None, float | None]]:
        return [(getattr(own[a], measure), getattr(own[b], measure)) for a in _EUKARYOTES for b in _PROKARYOTES]

    foreign = [
        (own[tested].precision, crossed[clade][tested].precision)
        for tested in PAPER_CLADES
        for clade in PAPER_CLADES
        if clade != tested and clade in crossed
    ]
    floor: list[tuple[float | None, float | None]] = [(precision, 0.4) for _, precision in foreign]
    claims = [
        ("Precision is higher in eukaryotes than in prokaryotes", across_domains("precision"), "pairs"),
        ("Coverage is higher in eukaryotes than in prokaryotes", across_domains("coverage"), "pairs"),
        ("A clade's own rules are more precise than another's", foreign, "pairs"),
        ("Another clade's rules are over 40% precise", floor, "pairs"),
        ("Rules are more precise than cross-references", pairs(own, referred, "precision"), "clades"),
        ("Rules cover more than cross-references", pairs(own, referred, "coverage"), "clades"),
        ("Multiple domain rules are more precise than single", pairs(multiple, single, "precision"), "clades"),
    ]
    return findings_table([finding(claim, figures, operator.gt, unit) for claim, figures, unit in claims])


def _of(scores: Scores, measure: str) -> list[float | None]:
    return [getattr(scores[clade], measure) for clade in CLADES]


def _counts(label: str, ours: Sequence[int | None], published: Sequence[int]) -> list[Cell]:
    return [label, *(Figure(own, theirs, ",") for own, theirs in zip(ours, (*published, None), strict=True))]


def _shares(label: str, ours: Sequence[float | None], percentages: Sequence[int] = ()) -> list[Cell]:
    published = [percent / 100 for percent in percentages] + [None] * (len(ours) - len(percentages))
    return [label, *map(Figure, ours, published)]
