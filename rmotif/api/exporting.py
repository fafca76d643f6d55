"""The verb that writes other tools' formats."""

from rmotif.api.base import Verbs


class Exporting(Verbs):
    pass
