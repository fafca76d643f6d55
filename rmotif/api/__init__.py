"""The Python API. Verbs import what they need when called, so that every command starts quickly."""

from rmotif.api.annotating import Annotating
from rmotif.api.explaining import Explaining
from rmotif.api.exporting import Exporting
from rmotif.api.inspecting import Inspecting
from rmotif.api.loading import Loading
from rmotif.api.reporting import Reporting
from rmotif.api.studying import Studying
from rmotif.api.training import Training


class Database(Loading, Training, Annotating, Explaining, Reporting, Exporting, Studying, Inspecting):
    """One rmotif database, with the same verbs as the command line."""
