"""The verb that gives the reasons for one protein's calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rmotif.api.base import Verbs

if TYPE_CHECKING:
    from rmotif.reports.explanation import Explanation


class Explaining(Verbs):
    def explain(self, protein_id: str, batch: str | None = None) -> Explanation:
        """The calls on a stored protein with their motifs, families and rules, and the EC numbers that competed."""
        from rmotif.reports.explanation import explain
        from rmotif.store.connection import connect

        with connect(self.path) as connection:
            return explain(connection, protein_id, batch)
