"""The paper's Table 9: what the fungal rules predict for fungal proteins that have no EC number."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.rules.rule_set import RuleSet
from rmotif.studies import paper_2006 as paper
from rmotif.studies.results import GAP, Cell, Figure, StudyTable, count
from rmotif.studies.rule_data import FUNGI, RuleData
from rmotif.studies.rule_trials import string_predictions


def candidate_tables(data: RuleData, rule_set: RuleSet | None, calls: pa.Table) -> list[StudyTable]:
    """`rule_set` is None if there are too few fungal enzymes; `calls` are the product's on `data.candidates`."""
    return [
        *_our_candidates(data.fungal_non_enzymes, rule_set),
        _published_candidates(data.candidates, rule_set, calls),
    ]


def _fungal_predictions(rule_set: RuleSet, proteins: pa.Table) -> pa.Table:
    fungal = RuleSet(**vars(rule_set) | {"stored_rules": rule_set.stored_rules.filter(pc.field("clade") == FUNGI)})
    return string_predictions(fungal, proteins)


def _our_candidates(proteins: pa.Table, rule_set: RuleSet | None) -> list[StudyTable]:
    chosen = _fungal_predictions(rule_set, proteins).filter(pc.field("is_chosen")).to_pylist() if rule_set else []
    matched = len(chosen) if rule_set else None
    share = matched / len(proteins) if matched is not None and len(proteins) else None
    totals: list[Cell] = [
        count(len(proteins), paper.FUNGAL_NON_ENZYMES),
        count(matched, paper.FUNGAL_MATCHES),
        Figure(share, paper.FUNGAL_MATCHES / paper.FUNGAL_NON_ENZYMES, ".1%"),
    ]
    chosen.sort(key=lambda row: (-row["lift"], row["protein_id"]))
    rows: list[list[Cell]] = [
        [row["protein_id"], row["items"], row["ec"], Figure(row["lift"], style=".1f")] for row in chosen
    ]
    return [
        StudyTable(
            "Table 9a. Fungal proteins with no EC number", ["With InterPro entries", "Matched", "Share"], [totals]
        ),
        StudyTable("Table 9b. Our candidates, by lift", ["Protein", "Rule", "Predicted", "Lift"], rows, shown=10),
    ]


def _published_candidates(proteins: pa.Table, rule_set: RuleSet | None, calls: pa.Table) -> StudyTable:
    predicted, called = defaultdict(list), defaultdict(list)
    for row in _fungal_predictions(rule_set, proteins).to_pylist() if rule_set else []:
        predicted[row["protein_id"]].append(f"{row['ec']}, lift {row['lift']:.1f}")
    ids = proteins["protein_id"].to_pylist()
    for call in calls.to_pylist():
        called[ids[call["row"]]].append(f"{call['ec']} at {call['confidence']:.2f}" if call["ec"] else call["status"])
    present = {row["protein_id"]: row for row in proteins.select(["protein_id", "ecs", "interpro"]).to_pylist()}

    def by_rules(name: str) -> str:
        if not present[name]["interpro"]:
            return "no InterPro entries"
        return "; ".join(predicted[name]) or ("no match" if rule_set else GAP)

    rows: list[list[Cell]] = [
        [
            name,
            f"{ec}, lift {lift:.1f}",
            "; ".join(present[name]["ecs"]) or "none",
            by_rules(name),
            "; ".join(called[name]),
        ]
        for name, ec, lift in paper.CANDIDATES
        if name in present
    ]
    note = "These proteins and their identical copies were kept out of all training."
    if absent := sorted({candidate.protein_id for candidate in paper.CANDIDATES} - present.keys()):
        note += f" Not in the reference: {', '.join(absent)}."
    header = ["Protein", "In the paper", "EC in the reference", "Paper preset", "rmotif's calls"]
    return StudyTable("Table 9c. The paper's candidates", header, rows, note)
