import hashlib
import shutil

import duckdb
import pytest

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.errors import RmotifError
from rmotif.store import batches, migrations, runs, views
from rmotif.store.connection import scratch

# A released migration never changes: a new one follows it.
RELEASED = {
    1: "4110625d3167930d",
    2: "bcc3d59edd97297d",
    3: "c14ad0bc8fcbcfc5",
    4: "1b1aa06c25cc77e8",
    5: "32be428f1ca10a47",
    6: "00956e64fc1d5aa5",
    7: "ce4200b4d6f0cc0d",
    8: "ac4254944458838c",
    9: "dbeaa560fbac2f59",
    10: "c52249c3c8f55a71",
    11: "60c72c9020cb0973",
}


def test_released_migrations_are_unchanged():
    digests = {
        n: hashlib.sha256(file.read_text().encode()).hexdigest()[:16] for n, file in migrations.available().items()
    }
    assert digests.items() >= RELEASED.items()


def test_a_reader_migrates_an_older_file_and_keeps_its_rows(trained, tmp_path, monkeypatch):
    known, addition = migrations.available(), tmp_path / "addition.sql"
    addition.write_text("ALTER TABLE stored_proteins ADD COLUMN extra INTEGER DEFAULT 7;")
    monkeypatch.setattr(migrations, "available", lambda: known | {max(known) + 1: addition})
    assert trained.sql("SELECT sum(extra)::INTEGER AS n FROM stored_proteins")["n"].to_pylist() == [7 * 1843]


def test_a_newer_file_is_refused_untouched(trained):
    trained.sql("INSERT INTO migrations (version) VALUES (999)", write=True)
    before = trained.path.read_bytes()
    with pytest.raises(RmotifError, match=r"format version 999.*Upgrade rmotif"):
        trained.train()
    assert trained.path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "calls.tsv").write_text("protein_id\tec\n")
    with duckdb.connect(tmp_path / "theirs.duckdb") as connection:
        connection.execute("CREATE TABLE notes (line VARCHAR)")
    for name in ("calls.tsv", "theirs.duckdb"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(RmotifError, match=r"not (an )?rmotif"):
            rmotif.open(tmp_path / name).train()
        assert (tmp_path / name).read_bytes() == before


def test_new_and_compacted_files_keep_the_format_that_older_clients_read(empty):
    database = rmotif.open(empty.path.with_name('Anna\'s "lab".duckdb'))
    database.load(SAMPLE / "query.faa", batch="first")
    for change in (lambda: None, lambda: database.drop("first")):
        change()
        with duckdb.connect(database.path, read_only=True) as connection:
            [(tags,)] = connection.execute("SELECT tags FROM duckdb_databases() WHERE path NOT NULL").fetchall()
        assert tags["storage_version"].startswith("v1.2.0")


@pytest.mark.parametrize("name", ["lab", "memory"])
def test_sql_knows_the_file_by_its_name_alone(tmp_path, name):
    database = rmotif.open(tmp_path / f"{name}.duckdb")
    database.load(SAMPLE / "query.faa", batch="first")
    for write in (True, False):
        assert database.sql("SHOW DATABASES", write=write)[0].to_pylist() == [name]


def test_views_come_after_what_they_read():
    selects = {
        "top": "WITH other AS (SELECT * FROM middle) SELECT * FROM other",
        "other": "SELECT * FROM top",
        "middle": "SELECT (SELECT max(x) FROM bottom) FROM a_table",
        "bottom": "SELECT 1 AS x",
    }
    assert views.dependency_order(scratch(), selects) == ["bottom", "middle", "top", "other"]


def test_a_new_releases_views_apply_at_once_and_a_users_own_stay(trained, tmp_path, monkeypatch):
    trained.sql("CREATE VIEW mine AS SELECT count(*) AS n FROM proteins", write=True)
    renewed = views.definitions() | {"site_windows": "-- One row.\nSELECT 'new' AS version"}
    monkeypatch.setattr(views, "definitions", lambda: renewed)
    untouched = shutil.copy(trained.path, tmp_path / "copy")
    assert trained.sql("FROM site_windows").to_pydict() == {"version": ["new"]}
    assert trained.path.read_bytes() == untouched.read_bytes()
    assert trained.sql("FROM site_windows, mine", write=True).to_pydict() == {"version": ["new"], "n": [1843]}


def test_every_relation_and_column_has_a_comment(trained):
    relations = "SELECT table_name, comment FROM duckdb_tables() UNION ALL SELECT view_name, comment FROM duckdb_views"
    columns = "SELECT table_name || '.' || column_name, comment FROM duckdb_columns() WHERE NOT internal"
    rows = trained.sql(f"{relations} UNION ALL {columns}").to_pylist()
    assert len(rows) > 300
    assert [row["table_name"] for row in rows if not row["comment"]] == []


def test_deleting_knows_every_table_of_a_batch_or_run(trained):
    def having(column):
        query = "SELECT table_name FROM duckdb_tables() JOIN duckdb_columns() USING (table_name) WHERE column_name = ?"
        return set(trained.sql(query, [column])["table_name"].to_pylist())

    assert having("batch_key") == {*batches.BATCH_TABLES, "runs"}
    assert having("run_key") == {*runs.CALL_TABLES, "runs"}
