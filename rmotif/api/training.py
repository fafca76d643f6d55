"""The verbs that make a model."""

from rmotif.api.base import Verbs


class Training(Verbs):
    pass
