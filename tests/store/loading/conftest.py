import shutil

import pytest

import rmotif
from rmotif.store.connection import connect
from tests.readers.conftest import write

__all__ = ["blank_path", "empty", "write"]


@pytest.fixture(scope="session")
def blank_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("blank") / "blank.duckdb"
    with connect(path, write=True):
        return path


@pytest.fixture
def empty(blank_path, tmp_path):
    """A copy, as installing the schema and the views takes longer than most of these tests."""
    return rmotif.open(shutil.copy(blank_path, tmp_path / "empty.duckdb"))
