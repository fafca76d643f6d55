import json
import shutil

import pytest

from rmotif import RmotifError
from rmotif.cli.app import main
from tests.running.helpers import HITS, QUERIES, batch_states, fasta, interrupted_after, records, rows

COMMENTS = "SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"


def test_files_of_one_name_never_collide_and_the_same_input_keeps_its_batch(trained, tmp_path):
    proteins = records(QUERIES)
    one, other = fasta(tmp_path / "a/proteins.faa", proteins[:30]), fasta(tmp_path / "b/proteins.faa", proteins[:40])
    copy = fasta(tmp_path / "c/proteins.faa", proteins[:40])
    names = [trained.annotate(file).batch for file in (one, other, one, copy)]
    assert names == ["proteins", "proteins-2", "proteins", "proteins-2"]
    assert trained.annotate(fasta(one, proteins[50:60])).batch == "proteins-3"
    assert trained.annotate(fasta(one, proteins[60:65]), replace=True).batch == "proteins-3"
    sizes = [("proteins", 30), ("proteins-2", 40), ("proteins-3", 5)]
    assert rows(trained, "SELECT batch, count(DISTINCT protein_id) FROM annotations GROUP BY 1 ORDER BY 1") == sizes
    assert rows(trained, "SELECT batch, protein_id, ec FROM annotations GROUP BY ALL HAVING count(*) > 1") == []
    assert rows(trained, "SELECT count(DISTINCT run_key) FROM stored_calls") == [(3,)]


def test_adding_hits_keeps_the_batch_and_leaving_them_out_does_not_lose_them(trained):
    names = [trained.annotate(*files).batch for files in ([QUERIES], [QUERIES, HITS], [QUERIES])]
    assert names == ["query", "query", "query-2"]
    assert rows(trained, "SELECT DISTINCT batch FROM interpro_hits WHERE batch != 'reference'") == [("query",)]


def test_a_file_called_reference_leaves_the_reference_alone(trained, tmp_path):
    assert trained.annotate(shutil.copy(QUERIES, tmp_path / "reference.faa")).batch == "reference-2"
    assert rows(trained, "SELECT count(*) FROM proteins WHERE batch = 'reference'") == [(1843,)]


def test_a_named_batch_is_replaced_only_on_request(trained, tmp_path):
    proteins = records(QUERIES)
    trained.annotate(QUERIES, batch="mine")
    trained.annotate(QUERIES, batch="mine")
    with pytest.raises(RmotifError, match="--replace"):
        trained.annotate(fasta(tmp_path / "other.faa", proteins[1:]), batch="mine", chunk_size=100)
    assert batch_states(trained) == [("mine", "annotated", 245)]

    shorter = fasta(tmp_path / "shorter.faa", proteins[:200])
    with pytest.raises(RmotifError, match="--replace"):
        trained.annotate(shorter, batch="mine", chunk_size=100)
    assert rows(trained, "SELECT count(DISTINCT protein_id) FROM annotations") == [(245,)]
    assert trained.annotate(shorter, batch="mine", chunk_size=100, replace=True).resumed == 200
    assert batch_states(trained) == [("mine", "annotated", 200)]


def test_a_loaded_batch_and_its_file_annotated_by_name(trained, capsys):
    trained.load(QUERIES, batch="query", taxon=1239)
    trained.annotate(batch="query")
    assert main(["annotate", str(QUERIES), "--db", str(trained.path)]) == 0
    assert "had the taxon 1239" in capsys.readouterr().err
    assert batch_states(trained) == [("query", "annotated", 245)]

    trained.load(HITS, batch="query")
    with pytest.raises(RmotifError, match="holds this input and more"):
        trained.annotate(QUERIES, batch="query")
    assert batch_states(trained) == [("query", "loaded", 245)]


def test_annotating_over_the_reference_keeps_the_earlier_one(trained):
    trained.annotate(QUERIES, batch="reference", replace=True)
    assert batch_states(trained) == [("reference-previous", "loaded", 1843)]


def test_motif_hits_and_candidates_belong_to_the_calls(trained):
    calls = trained.annotate(QUERIES, chunk_size=100).calls().to_pylist()
    listed = {
        (call["protein_id"], motif) for call in calls if call["motif_ids"] for motif in call["motif_ids"].split(",")
    }
    hits = rows(
        trained,
        "SELECT protein_id, motif_id, h.start <= length(sequence) FROM motif_hits AS h "
        "JOIN motifs USING (motif_id) JOIN proteins USING (batch, protein_id)",
    )
    assert {hit[:2] for hit in hits} == listed != set()
    assert all(hit[2] for hit in hits)
    assert rows(trained, "SELECT ec FROM candidates JOIN annotations USING (batch, protein_id, ec)") == []


def test_retraining_renews_calls_in_place_and_shows_what_changed(trained, smaller_reference):
    def ecs(summary):
        found = {}
        for call in summary.calls().to_pylist():
            found.setdefault(call["protein_id"], set()).update(filter(None, [call["ec"]]))
        return found

    before = ecs(trained.annotate(QUERIES))
    assert rows(trained, "FROM call_changes") == []
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(100, trained).annotate(batch="query", chunk_size=100)
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(100, trained).annotate(QUERIES, batch="other", chunk_size=100)
    trained.train(smaller_reference)
    assert rows(trained, "FROM motif_hits") == []

    renewed = [
        trained.annotate(batch="query", chunk_size=100),
        trained.annotate(QUERIES, batch="other", chunk_size=100),
    ]
    assert [summary.resumed for summary in renewed] == [0, 0]
    after = ecs(trained.annotate(QUERIES, store=False))
    assert ecs(renewed[0]) == ecs(renewed[1]) == after
    for _ in range(2):  # Repeating a run does not wipe out the comparison.
        changes = dict(rows(trained, "SELECT protein_id, change FROM call_changes WHERE change != 'status'"))
        assert changes.keys() == {protein for protein in before if before[protein] != after[protein]}
        assert {protein for protein in changes if changes[protein] == "lost"} == {p for p in changes if not after[p]}
        assert len(changes) > 10
        trained.annotate(QUERIES)


def test_dropping_gives_the_space_back_and_keeps_all_else(trained, many, tmp_path):
    trained.sql("CREATE TABLE mine AS SELECT 1 AS batch_key; CREATE VIEW my_view AS FROM mine", write=True)
    calls, comments = trained.annotate(QUERIES).calls(), rows(trained, COMMENTS)
    size = trained.path.stat().st_size
    trained.annotate(many)
    trained.path.chmod(0o640)
    dropped = trained.drop("many")
    assert dropped.size_after == trained.path.stat().st_size <= size < dropped.size_before
    assert trained.path.stat().st_mode & 0o777 == 0o640
    assert [file.name for file in tmp_path.iterdir()] == [trained.path.name]
    assert rows(trained, "SELECT count(DISTINCT ordinal) FROM stored_calls") == [(245,)]
    assert (rows(trained, "FROM my_view"), rows(trained, COMMENTS)) == ([(1,)], comments)

    assert main(["drop", "reference", "--db", str(trained.path)]) == 0
    assert trained.annotate(QUERIES, batch="after").calls().drop_columns("batch").equals(calls.drop_columns("batch"))
    assert batch_states(trained) == [("after", "annotated", 245), ("query", "annotated", 245)]


def test_dropping_is_all_or_nothing_and_can_spare_finished_work(trained):
    trained.annotate(QUERIES)
    with pytest.raises(RmotifError, match="no batch 'nope'"):
        trained.drop("query", "nope")
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(100, trained).annotate(QUERIES, chunk_size=100)
    assert batch_states(trained) == [("query", "annotated", 245), ("query", "unfinished", 100)]
    trained.drop("query", unfinished=True, compact=False)
    assert batch_states(trained) == [("query", "annotated", 245)]


def test_info_shows_batches_model_and_sources(trained, capsys):
    summary = trained.annotate(QUERIES)
    assert main(["info", "--db", str(trained.path)]) == 0
    text = capsys.readouterr().out
    assert all(part in text for part in (summary.model_id, "1,843", "annotated", str(QUERIES)))
    assert main(["info", "--json", "--db", str(trained.path)]) == 0
    listed = {batch["batch"]: batch for batch in json.loads(capsys.readouterr().out)["batches"]}
    assert listed["query"]["called"] == summary.statuses.called + summary.statuses.partial
    assert listed["reference"]["state"] == "loaded"
