"""The verbs that say how good the calls are."""

from rmotif.api.base import Verbs


class Reporting(Verbs):
    pass
