import csv
import io
import json
import subprocess

import pytest

import rmotif
from rmotif import RmotifError
from rmotif.cli.app import main
from tests.running.helpers import RMOTIF


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    database = rmotif.open(tmp_path_factory.mktemp("sql") / "notes.duckdb")
    database.sql("CREATE TABLE notes AS SELECT range AS n, 'note ' || range AS copy FROM range(3)", write=True)
    return database


def printed(capsys, database, query, *options):
    assert main(["sql", query, "--db", str(database.path), *options]) == 0
    return capsys.readouterr().out


def test_parameters_stay_values(database):
    text = "x'); DROP TABLE notes; --"
    assert database.sql("SELECT ? AS text", [text]).to_pylist() == [{"text": text}]
    assert database.sql("SELECT copy FROM notes WHERE n = $n", {"n": 1}).to_pylist() == [{"copy": "note 1"}]


@pytest.mark.parametrize(
    "query",
    [
        "FROM notes;",
        "-- é, then COPY\nWITH a AS (SELECT 1) SELECT count(copy), 'as (copy' FROM a, notes",
        "SELECT 1; SELECT 2",
        "DESCRIBE notes",
        "SUMMARIZE notes",
        "SHOW TABLES",
        "PRAGMA table_info('notes')",
        "PIVOT notes ON n USING first(copy)",
        "EXPLAIN FROM notes",
        "EXPLAIN ANALYZE (SELECT 1)",
        "EXPLAIN (FORMAT json) SELECT 1",
    ],
)
def test_queries_are_admitted(database, query):
    assert len(database.sql(query)) > 0


@pytest.mark.parametrize(
    "statement",
    [
        "COPY notes TO 'out.csv'",
        "SELECT 1; COPY notes TO 'out.csv'; SELECT 2",
        "WITH a AS (COPY notes TO 'out.csv') SELECT 1",
        "WITH a AS MATERIALIZED ( /* é */ COPY notes TO 'out.csv') SELECT 1",
        "EXPLAIN ANALYZE COPY notes TO 'out.csv'",
        "EXPLAIN (ANALYZE, FORMAT json) COPY notes TO 'out.csv'",
        "COPY (PIVOT notes ON n USING first(copy)) TO 'out.csv'",
        "EXPORT DATABASE 'out'",
        "ATTACH 'out.duckdb'",
        "SET threads = 1",
        "PRAGMA enable_profiling",
        "FROM enable_logging(storage = 'file', storage_path = 'out')",
        "DELETE FROM notes",
        "WITH a AS (DELETE FROM notes RETURNING n) FROM a",
        "CREATE TEMPORARY TABLE other AS SELECT 1",
    ],
)
def test_anything_else_needs_write(database, statement, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RmotifError, match="--write"):
        database.sql(statement)
    assert list(tmp_path.iterdir()) == []
    assert len(database.sql("FROM notes")) == 3


def test_write_allows_copying_out(database, tmp_path, capsys):
    printed(capsys, database, f"COPY (SELECT n FROM notes) TO '{tmp_path}/out.csv'", "--write")
    assert (tmp_path / "out.csv").read_text().split() == ["n", "0", "1", "2"]


def test_formats_give_the_same_rows(database, capsys):
    query = """SELECT 'say "a, b"' AS text, -1 AS number, NULL AS nothing, 0.5::DOUBLE AS half"""
    assert printed(capsys, database, query, "--format", "tsv") == 'text\tnumber\tnothing\thalf\nsay "a, b"\t-1\t\t0.5\n'
    assert list(csv.DictReader(io.StringIO(printed(capsys, database, query, "--format", "csv")))) == [
        {"text": 'say "a, b"', "number": "-1", "nothing": "", "half": "0.5"}
    ]
    assert json.loads(printed(capsys, database, query, "--format", "json")) == [
        {"text": 'say "a, b"', "number": -1, "nothing": None, "half": 0.5}
    ]
    assert printed(capsys, database, query).splitlines() == [
        "text        number  nothing  half",
        'say "a, b"  -1               0.5',
    ]


def test_csv_has_no_formulas_and_a_header_that_parses(database, capsys):
    text = printed(capsys, database, "SELECT concat('=', 'A1')", "--format", "csv")
    assert list(csv.reader(io.StringIO(text))) == [["concat('=', 'A1')"], ["'=A1"]]


def test_json_is_valid_when_empty_long_or_not_a_number(database, capsys):
    assert json.loads(printed(capsys, database, "FROM notes WHERE false", "--format", "json")) == []
    assert json.loads(printed(capsys, database, "SELECT 'nan'::DOUBLE AS x", "--format", "json")) == [{"x": None}]
    rows = json.loads(printed(capsys, database, "FROM range(60000) ORDER BY 1 DESC", "--format", "json"))
    assert [row["range"] for row in rows] == list(reversed(range(60000)))


def test_a_piped_table_is_never_cut_short(database, capsys):
    assert printed(capsys, database, "FROM range(3000)").split()[1:] == [str(n) for n in range(3000)]


@pytest.mark.parametrize(
    ("query", "message"),
    [("SELEC 1", "syntax error"), ("FROM protein", "SHOW TABLES"), ("SELECT 'a'::INT", "convert"), (" ", "empty")],
)
def test_errors_are_short(database, capsys, query, message):
    assert main(["sql", query, "--db", str(database.path)]) == 1
    error = capsys.readouterr().err
    assert message in error
    assert len(error.splitlines()) <= 4


def test_a_closed_pipe_ends_an_endless_result_quietly(database):
    command = [*RMOTIF, "sql", "FROM range(1e12::BIGINT)", "--format", "tsv"]
    with subprocess.Popen([*command, "--db", database.path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
