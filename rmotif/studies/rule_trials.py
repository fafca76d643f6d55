"""The measurements of the rule study: predictions by each method, and their scores per clade."""

from dataclasses import dataclass

import pyarrow as pa

from rmotif.constants import ALL_ORGANISMS
from rmotif.rules.rule_set import RuleSet
from rmotif.rules.settings import PAPER_CLADES
from rmotif.store import views
from rmotif.store.connection import scratch
from rmotif.store.statements import statement

CLADES = [*PAPER_CLADES, ALL_ORGANISMS]
MIN_TRAINING = 100  # Enzymes that a clade needs for its rules to be scored.
MIN_JUDGED = 20  # Proteins or predictions behind any percentage.


@dataclass(frozen=True)
class Score:
    """Fractions; None where too few proteins stand behind one."""

    precision: float | None = None
    confidence: float | None = None
    coverage: float | None = None
    non_enzymes_called: float | None = None


def string_predictions(rule_set: RuleSet, proteins: pa.Table) -> pa.Table:
    """What each clade's rules predict, through the view string_matches."""
    with scratch() as connection:
        connection.register("proteins", proteins)
        connection.register("stored_rules", rule_set.stored_rules)
        connection.execute(statement("studies/rules/interpro_hits"))
        for name in ("rules", "entry_strings", "string_matches"):
            connection.execute(f"CREATE VIEW {name} AS\n{views.definitions()[name]}")
        return connection.sql(statement("studies/rules/rule_predictions")).to_arrow_table()


def cross_reference_predictions(cross_references: pa.Table, proteins: pa.Table) -> pa.Table:
    with scratch() as connection:
        connection.register("proteins", proteins)
        connection.register("cross_references", cross_references)
        connection.execute(statement("studies/rules/interpro_hits"))
        return connection.sql(statement("studies/rules/cross_reference_predictions")).to_arrow_table()


def scores(predictions: pa.Table, proteins: pa.Table) -> dict[int, Score]:
    """Per clade, for predictions as rows of `ordinal` and `ec`."""
    parameters = {"clades": CLADES, "min_judged": MIN_JUDGED}
    found = _per_clade("scores", parameters, proteins=proteins, predictions=predictions)
    return {clade: Score(*found.get(clade, ())) for clade in CLADES}


def data_set_sizes(proteins: pa.Table) -> dict[int, tuple[int, int]]:
    """Per clade, the enzymes that the paper would use and their distinct entries."""
    return dict.fromkeys(CLADES, (0, 0)) | _per_clade("data_set_sizes", {"clades": CLADES}, proteins=proteins)


def rule_counts(rule_set: RuleSet) -> dict[int, tuple[int, int, float]]:
    """Per clade that has rules: how many, their distinct EC numbers, and the share with several entries."""
    return _per_clade("rule_counts", {}, stored_rules=rule_set.stored_rules)


def _per_clade(query: str, parameters: dict[str, object], **tables: pa.Table) -> dict[int, tuple]:
    with scratch() as connection:
        for name, table in tables.items():
            connection.register(name, table)
        rows = connection.execute(statement(f"studies/rules/{query}"), parameters).fetchall()
    return {row[0]: row[1:] for row in rows}
