import os
import shutil
from pathlib import Path

import pytest
from hypothesis import Phase, settings

import rmotif
from rmotif.bundled import SAMPLE

# Shrinking a failure can take five minutes.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, phases=[Phase.explicit, Phase.generate]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """Keep the tests away from the user's own database and model cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RMOTIF_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("RMOTIF_DB", str(tmp_path_factory.mktemp("default") / "rmotif.duckdb"))
        yield


@pytest.fixture
def empty(tmp_path):
    return rmotif.open(tmp_path / "empty.duckdb")


@pytest.fixture(scope="session")
def trained_path(tmp_path_factory, isolated_environment):
    """A database trained on the sample. Tests that write use `trained`."""
    database = rmotif.open(tmp_path_factory.mktemp("trained") / "sample.duckdb")
    database.train(SAMPLE / "reference.tsv.gz")
    return database.path


@pytest.fixture(scope="session")
def annotator(trained_path):
    from rmotif.calling.annotator import Annotator
    from rmotif.store.connection import connect

    with connect(trained_path) as connection:
        return Annotator.open(connection)


@pytest.fixture
def trained(trained_path, tmp_path):
    return rmotif.open(shutil.copy(trained_path, tmp_path / "trained.duckdb"))


@pytest.fixture(scope="session")
def corpus():
    if "RMOTIF_TEST_DATA" not in os.environ:
        pytest.skip("needs the full corpus: set RMOTIF_TEST_DATA to its folder")
    return Path(os.environ["RMOTIF_TEST_DATA"])
