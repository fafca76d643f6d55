"""The verbs that bring proteins and vocabularies in."""

from rmotif.api.base import Verbs


class Loading(Verbs):
    pass
