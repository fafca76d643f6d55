"""The Python API. Verbs import what they need when called, so that every command starts quickly."""

from rmotif.api.demonstrating import Demonstrating
from rmotif.api.explaining import Explaining
from rmotif.api.exporting import Exporting
from rmotif.api.inspecting import Inspecting
from rmotif.api.loading import Loading
from rmotif.api.studying import Studying


class Database(Loading, Demonstrating, Explaining, Exporting, Studying, Inspecting):
    """One rmotif database, with the same verbs as the command line. `Demonstrating` brings in those it uses."""
