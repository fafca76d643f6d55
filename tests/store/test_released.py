"""A database that release 0.1.0 made from 80 proteins of the sample, and the calls that it wrote for 13 more."""

import lzma
import subprocess
from pathlib import Path

import duckdb
import pytest

import rmotif
from rmotif.store import migrations, views
from rmotif.store.connection import connect
from tests.running.helpers import QUERIES, RMOTIF, batch_states, tsv_rows

HERE = Path(__file__).parent
VARYING = {"migrations", "installed_views"}


def unpacked(path):
    path.write_bytes(lzma.decompress((HERE / "release-0.1.0.duckdb.xz").read_bytes()))
    return path


@pytest.fixture
def released(tmp_path):
    return rmotif.open(unpacked(tmp_path / "released.duckdb"))


def contents(connection, columns):
    """Each relation's rows, in these of its columns."""
    return {
        name: sorted(map(repr, connection.table(name).select(*(f'"{c}"' for c in kept)).fetchall()))
        for name, kept in columns.items()
    }


def columns_of(connection, relations):
    return {name: connection.table(name).columns for name in set(relations) - VARYING}


def table_names(connection):
    return [name for (name,) in connection.execute("SELECT table_name FROM duckdb_tables()").fetchall()]


def test_every_row_comes_through_and_the_calls_are_the_same(released, tmp_path):
    with duckdb.connect(released.path, read_only=True) as connection:
        columns = columns_of(connection, table_names(connection))
        del columns["models"]  # Its settings gain a fact.
        before = contents(connection, columns)
        assert migrations.format_version(connection) == 5
    assert len(before["stored_proteins"]) == 93
    assert released.info().format_version == max(migrations.available())
    with connect(released.path) as connection:
        assert contents(connection, columns) == before
    released.export("calls", tmp_path / "calls.tsv", batch="query")
    then, now = (tsv_rows(file.read_text()) for file in (HERE / "release-0.1.0.calls.tsv", tmp_path / "calls.tsv"))
    assert [{name: row[name] for name in then[0]} for row in now] == then


def test_its_model_annotates(released):
    calls = released.annotate(QUERIES, batch="more").calls().to_pylist()
    assert {call["ec"] for call in calls if call["protein_id"] == "A0QHB0"} == {"2.1.3.3"}
    assert [name for name, _, _ in batch_states(released)] == ["more", "query"]


def test_read_only_it_looks_as_if_upgraded_and_stays_as_it_is(released, tmp_path):
    frozen = unpacked(tmp_path / "frozen.duckdb")
    frozen.chmod(0o444)
    before = frozen.read_bytes()
    with connect(released.path) as upgraded, connect(frozen) as shadowed:
        columns = columns_of(upgraded, [*table_names(upgraded), *views.definitions()])
        assert columns_of(shadowed, columns) == columns
        assert contents(shadowed, columns) == contents(upgraded, columns)
    for files, batch in (([QUERIES], None), ([], "query")):
        one, other = (rmotif.open(path).annotate(*files, batch=batch, store=False) for path in (frozen, released.path))
        assert one.calls().equals(other.calls())
    assert frozen.read_bytes() == before


def test_jobs_open_it_at_once(released, trained_path):
    command = [*RMOTIF, "annotate", QUERIES, "--no-store", "--db", released.path]
    jobs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    outputs, messages = zip(*(job.communicate(timeout=120) for job in jobs), strict=True)
    assert [job.returncode for job in jobs] == [0, 0], messages
    assert len(set(outputs)) == 1
    assert [file.name for file in released.path.parent.iterdir()] == [released.path.name]
