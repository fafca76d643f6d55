import re

import pytest

from rmotif.cli.app import main
from rmotif.errors import RmotifError
from rmotif.fetching.search import Search
from tests.readers.support import QUERIES, A, B
from tests.store.loading.support import query

IDS = list(QUERIES)[:25]


def ids(database, batch="reference"):
    return [
        name for (name,) in query(database, f"SELECT protein_id FROM proteins WHERE batch = '{batch}' ORDER BY ordinal")
    ]


def starts(uniprot):
    return [start for _, start in uniprot.asked]


def test_the_default_fetch_brings_swiss_prot_with_lineages_and_vocabularies(empty, uniprot):
    assert main(["fetch", "--db", str(empty.path)]) == 0
    assert ids(empty) == IDS
    assert uniprot.asked == [("reviewed:true", 0), ("reviewed:true", 10), ("reviewed:true", 20)]
    assert query(empty, "SELECT lineage FROM taxa WHERE taxon_id = 562") == [([2, 561, 562],)]
    assert query(empty, "SELECT release, records FROM stored_sources WHERE batch_key IS NOT NULL") == [("2026_01", 25)]
    assert query(empty, f"SELECT count(*) FROM stored_sources WHERE location LIKE '{uniprot.url}/%'") == [(7,)]
    assert list(empty.path.parent.iterdir()) == [empty.path]


def test_a_query_needs_a_batch_and_takes_no_vocabularies(empty, uniprot):
    with pytest.raises(RmotifError, match="--query needs --batch"):
        empty.fetch("proteome:UP1")
    empty.fetch("proteome:UP1", batch="mine")
    assert (ids(empty, "mine"), uniprot.asked[0][0], query(empty, "FROM enzymes")) == (IDS, "proteome:UP1", [])


def test_passing_faults_are_retried_with_growing_pauses(empty, uniprot):
    uniprot.faults = {0: [429], 10: [500, 502, 503, 504], 20: ["cut", "sentence"]}
    empty.fetch()
    assert query(empty, "SELECT protein_id, sequence FROM proteins ORDER BY ordinal") == list(QUERIES.items())[:25]
    assert uniprot.pauses == [7, 0.5, 1, 2, 4, 0.5, 1]


@pytest.mark.parametrize(("fault", "cause"), [(503, "HTTP 503"), ("cut", "cut"), ("sentence", "Error encountered")])
def test_a_failed_fetch_keeps_the_reference_and_resumes(empty, uniprot, fault, cause):
    rows, uniprot.rows = uniprot.rows, uniprot.rows[:3]
    empty.fetch()
    uniprot.rows, uniprot.faults = rows, {20: [fault] * 7}
    with pytest.raises(RmotifError, match=f"{cause}.*Run the same command"):
        empty.fetch()
    assert ids(empty) == IDS[:3]
    uniprot.asked.clear()
    empty.fetch()
    assert (ids(empty), starts(uniprot)) == (IDS, [20])


@pytest.mark.parametrize(("release", "faults"), [("2026_02", []), ("2026_01", [400])], ids=["release", "cursor"])
def test_a_new_release_or_an_expired_cursor_starts_again(empty, uniprot, release, faults):
    uniprot.faults = {10: [503] * 7}
    with pytest.raises(RmotifError):
        empty.fetch()
    uniprot.release, uniprot.faults, uniprot.asked = release, {10: faults}, []
    uniprot.rows.reverse()
    empty.fetch()
    assert (ids(empty), starts(uniprot)) == (IDS[::-1], [10, 0, 10, 20])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda server: setattr(server, "missing", 1), "announced 26 entries and sent 25"),
        (lambda server: server.rows.append(server.rows[0]), "announced 26 entries and sent 25 distinct"),
        (lambda server: server.rows.clear(), "no entries for the query"),
        (lambda server: server.faults.update({0: [400]}), "HTTP 400.*Not now"),
        (lambda server: server.files.update({"enzyme.dat": "<html>Moved</html>"}), "instead of enzyme.dat"),
        (lambda server: server.files.pop("entry.list"), "HTTP 404.*--no-vocabularies"),
    ],
    ids=["short", "repeated", "empty", "bad query", "error page", "no vocabulary"],
)
def test_an_incomplete_result_changes_nothing(empty, uniprot, spoil, message):
    empty.fetch()
    before = query(empty, "FROM stored_batches")
    uniprot.release = "2026_02"
    spoil(uniprot)
    with pytest.raises(RmotifError, match=f"{message}.*unchanged"):
        empty.fetch()
    assert (ids(empty), query(empty, "FROM stored_batches")) == (IDS, before)


def test_a_new_fetch_keeps_a_labs_additions(empty, uniprot, tmp_path):
    empty.fetch()
    table = tmp_path / "lab.tsv"
    table.write_text(f"id\tsequence\tec\tactive site\nlab1\t{B}\t2.7.1.1\tACT_SITE 5\n{IDS[0]}\t{A}\t3.1.1.1\t\n")
    empty.load(table, batch="reference")
    for release in ("2026_02", "2026_03"):
        uniprot.release, uniprot.rows = release, uniprot.rows[:-1]
        empty.fetch()
    assert ids(empty) == [*IDS[:-2], "lab1"]
    own = "SELECT protein_id, ec FROM protein_ecs WHERE batch = 'reference' AND ec != '1.1.1.1' ORDER BY 1"
    assert query(empty, own) == [(IDS[0], "3.1.1.1"), ("lab1", "2.7.1.1")]
    assert query(empty, "SELECT protein_id, start FROM sites WHERE batch = 'reference'") == [("lab1", 5)]


def test_a_link_to_another_server_is_asked_of_the_named_one(uniprot):
    link = Search(uniprot.url, "x")._next("https://elsewhere.invalid/uniprotkb/search?cursor=1,2")
    assert link == f"{uniprot.url}/uniprotkb/search?cursor=1,2"


def test_an_odd_line_in_an_optional_vocabulary_costs_only_that_vocabulary(empty, uniprot, capsys):
    uniprot.files["ec2go"] += "an odd line\n"
    assert main(["fetch", "--db", str(empty.path)]) == 0
    assert (ids(empty), query(empty, "FROM ec_go"), len(query(empty, "FROM interpro_go"))) == (IDS, [], 1)
    messages = capsys.readouterr().err
    assert re.search(r"/ec2go, line 4: .*Going on without ec2go", messages)
    assert re.search(r"15 more entries to download: about \d+ s left", messages)


def test_an_odd_line_in_a_needed_vocabulary_stops_before_the_download_and_keeps_its_pages(empty, uniprot):
    uniprot.faults = {20: [503] * 7}
    with pytest.raises(RmotifError):
        empty.fetch()
    uniprot.files["entry.list"] += "an odd line\n"
    uniprot.asked.clear()
    with pytest.raises(RmotifError, match=r"/entry.list, line 4.*--no-vocabularies"):
        empty.fetch()
    empty.fetch(vocabularies=False)
    assert (ids(empty), starts(uniprot)) == (IDS, [20])


def test_deleted_entries_are_no_proteins(empty, uniprot, capsys):
    uniprot.rows[3] = f"{IDS[3]}\t\tdeleted\t\t\t\t\n"
    assert main(["fetch", "--query", "accession:X", "--batch", "mine", "--db", str(empty.path)]) == 0
    assert ids(empty, "mine") == IDS[:3] + IDS[4:]
    messages = capsys.readouterr().err
    assert "obsolete entries, left out: 1" in messages
    assert "UniParc" not in messages


@pytest.mark.parametrize(
    ("rows", "missing", "succeeds"),
    [(0, 0, False), (3, 0, True), (3, 4000, False), (None, 0, False)],
    ids=["empty", "few", "fewer than announced", "all deleted"],
)
def test_an_empty_or_short_proteome_points_to_uniparc(empty, uniprot, capsys, rows, missing, succeeds):
    uniprot.rows = ["P1\t\tdeleted\t\t\t\t\n"] if rows is None else uniprot.rows[:rows]
    uniprot.missing = missing
    assert (main(["fetch", "--query", "proteome:UP1", "--batch", "mine", "--db", str(empty.path)]) == 0) == succeeds
    assert "UniParc" in capsys.readouterr().err
