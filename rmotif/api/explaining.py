"""The verb that gives the reasons for one protein's calls."""

from rmotif.api.base import Verbs


class Explaining(Verbs):
    pass
