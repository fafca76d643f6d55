"""The verb that reruns the papers' experiments."""

from rmotif.api.base import Verbs


class Studying(Verbs):
    pass
