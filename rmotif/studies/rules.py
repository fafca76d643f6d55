"""The experiments of the 2006 paper on association rules, and the product's defaults on the same proteins."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from rmotif.kernels.arrays import sizes_of
from rmotif.progress import Progress
from rmotif.rules.matching import Matcher
from rmotif.rules.mining import mine, read_vocabulary
from rmotif.rules.rule_set import RuleSet
from rmotif.rules.settings import PRESETS
from rmotif.store.connection import Connection
from rmotif.store.statements import statement
from rmotif.studies import paper_2006 as paper
from rmotif.studies import rule_tables as tables
from rmotif.studies.fungal_candidates import candidate_tables
from rmotif.studies.held_out import calls_after_learning
from rmotif.studies.results import Study
from rmotif.studies.rule_data import FUNGI, rule_data
from rmotif.studies.rule_trials import (
    CLADES,
    MIN_TRAINING,
    Score,
    cross_reference_predictions,
    data_set_sizes,
    rule_counts,
    scores,
    string_predictions,
)

# No clade reaches this share, which leaves the paper's five and all organisms.
_PAPER_SETTINGS = replace(PRESETS["paper"], min_clade_share=2)


def study_rules(connection: Connection, batch: str | None, seed: int, threads: int, progress: Progress) -> Study:
    with progress.task("Mining with the paper's settings"):
        data = rule_data(connection, batch, seed)
        vocabulary = read_vocabulary(connection)
        rule_set = mine(_transactions(data.training), _PAPER_SETTINGS, vocabulary, threads)
        training_sizes, test_sizes = data_set_sizes(data.training), data_set_sizes(data.test)
        trained = [clade for clade in CLADES if training_sizes[clade][0] >= MIN_TRAINING]

    def by_own_rules(predictions: pa.Table, proteins: pa.Table = data.test) -> dict[int, Score]:
        own = {clade: scores(predictions.filter(pc.field("clade") == clade), proteins)[clade] for clade in trained}
        return dict.fromkeys(CLADES, Score()) | own

    with progress.task("Matching strings"):
        matched = string_predictions(rule_set, data.test)
        chosen = matched.filter(pc.field("is_chosen"))
        own = by_own_rules(chosen)
        single = by_own_rules(chosen.filter(pc.field("size") == 1))
        multiple = by_own_rules(chosen.filter(pc.field("size") > 1))
        crossed = {clade: scores(chosen.filter(pc.field("clade") == clade), data.test) for clade in trained}
        cross_references = connection.sql(statement("studies/rules/cross_references")).to_arrow_table()
        referred = dict.fromkeys(CLADES, Score())
        if len(cross_references):
            referred = scores(cross_reference_predictions(cross_references, data.test), data.test)

    with progress.task("Mining with the default settings"):
        default_rules = mine(_transactions(data.training), PRESETS["default"], vocabulary, threads)
    # A call of a complete EC number can be neither right nor wrong about an enzyme with a partial one.
    known = data.test.filter(pc.invert(pc.match_substring(pc.binary_join(data.test["ecs"], ";"), "-")))
    known = known.filter(sizes_of(known["ecs"]) <= 1)
    calls, candidate_calls = calls_after_learning(
        connection, data.training, [known, data.candidates], threads, progress
    )
    compared = {
        "Paper preset": by_own_rules(_complete(chosen), known),
        "Default rules alone": scores(_surest_rules(default_rules, known), known),
        "rmotif's calls": scores(_with_ordinals(calls.filter(pc.field("status") == "called"), known), known),
    }

    notes = [*data.notes, *tables.gaps(training_sizes, test_sizes)]
    if not len(cross_references):
        notes.append("Table 6 is empty: load interpro2go and ec2go for it.")
    if not len(vocabulary.interpro_entries) or not len(vocabulary.interpro_parents):
        notes.append(
            "Without InterPro's entry list and parent/child tree, entries are not filtered as the paper's were."
        )
    return Study(
        "Association rules (Chiu et al. 2006): ours, with the paper's figure in brackets",
        notes,
        [
            tables.sizes(training_sizes, test_sizes),
            tables.counts({clade: row for clade, row in rule_counts(rule_set).items() if clade in trained}),
            tables.own_clade(own, by_own_rules(matched)),
            tables.cross_clade(crossed),
            tables.accuracy("Table 6. InterPro's cross-references", referred, paper.CROSS_REFERENCES),
            tables.accuracy("Table 7. Predictions by single domain rules", single, paper.SINGLE_DOMAIN),
            tables.accuracy("Table 8. Predictions by multiple domain rules", multiple, paper.MULTIPLE_DOMAIN),
            *candidate_tables(data, rule_set if FUNGI in trained else None, candidate_calls),
            tables.comparison(compared),
            tables.findings(own, crossed, referred, single, multiple),
        ],
    )


def _transactions(proteins: pa.Table) -> pa.Table:
    return pa.table({"items": proteins["interpro"], "ecs": proteins["ecs"], "lineage": proteins["lineage"]})


def _complete(predictions: pa.Table) -> pa.Table:
    return predictions.filter(~pc.ends_with(pc.field("ec"), "-"))


def _with_ordinals(rows: pa.Table, proteins: pa.Table) -> pa.Table:
    return rows.append_column("ordinal", proteins["ordinal"].take(rows["row"]))


def _surest_rules(rule_set: RuleSet, proteins: pa.Table) -> pa.Table:
    """The default rules as a classifier: every complete EC number whose best rule reaches the paper's confidence."""
    matches = _complete(Matcher(rule_set).match(_transactions(proteins)))
    return _with_ordinals(matches.filter(pc.field("confidence") >= _PAPER_SETTINGS.min_confidence), proteins)
