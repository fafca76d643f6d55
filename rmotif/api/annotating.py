"""The verb that gives proteins their EC numbers."""

from rmotif.api.base import Verbs


class Annotating(Verbs):
    pass
