"""The verbs that look at and tidy the database."""

from rmotif.api.base import Verbs


class Inspecting(Verbs):
    pass
