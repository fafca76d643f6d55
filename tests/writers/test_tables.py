import csv
import gzip
import json
import lzma
import os
import threading

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import RmotifError
from rmotif.writers import tables
from rmotif.writers.calls import open_calls
from tests.writers.rows import call, table, write

AWKWARD = ["NA", "001", "1e5", "=A1", "+1", "-1", "@x", "#N/A", "<b>", "x');--", '"q', "a,b", "sp|P1|Ä/β", "L" * 2000]


def tsv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_tsv_is_plain_with_absent_values_empty(tmp_path):
    write(tmp_path / "c.tsv", call("a", "1.1.1.1", 0.875), call("b"))
    header, first, second = (line.split("\t") for line in (tmp_path / "c.tsv").read_text().splitlines())
    assert header[:4] == ["protein_id", "ec", "confidence", "status"]
    assert first[:4] == ["a", "1.1.1.1", "0.875", "called"]
    assert second == ["b", "", "", "no_call"] + [""] * (len(header) - 4)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("c.tsv", tsv_rows),
        ("c.jsonl", lambda path: map(json.loads, path.read_text().splitlines())),
        ("c.parquet", lambda path: pq.read_table(path).to_pylist()),
    ],
)
def test_ids_come_back_as_given(tmp_path, name, read):
    write(tmp_path / name, *map(call, AWKWARD))
    assert [row["protein_id"] for row in read(tmp_path / name)] == AWKWARD


def test_xlsx_holds_ids_as_text_and_confidence_as_a_number(tmp_path):
    write(tmp_path / "c.xlsx", *(call(name, "1.1.1.1", 0.5) for name in AWKWARD))
    rows = list(openpyxl.load_workbook(tmp_path / "c.xlsx").active.iter_rows(min_row=2))
    assert [(row[0].value, row[0].data_type) for row in rows] == [(name, "s") for name in AWKWARD]
    assert {row[2].value for row in rows} == {0.5}


def test_csv_changes_only_what_a_spreadsheet_would_run(tmp_path):
    write(tmp_path / "c.csv", *map(call, AWKWARD))
    with (tmp_path / "c.csv").open(newline="", encoding="utf-8") as file:
        ids = [row["protein_id"] for row in csv.DictReader(file)]
    assert ids == [f"'{name}" if name in ("=A1", "+1", "-1", "@x") else name for name in AWKWARD]


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), max_size=8), st.integers(0, 8))
def test_tsv_has_a_line_per_row_however_the_rows_are_split(tmp_path_factory, ids, cut):
    path = tmp_path_factory.getbasetemp() / "split.tsv"
    rows = table(*map(call, ids))
    with open_calls(path) as writer:
        writer.write(rows.slice(0, cut))
        writer.write(rows.slice(cut))
    lines = [line.split("\t") for line in path.read_bytes().decode().split("\n")[1:-1]]
    assert [cells[0] for cells in lines] == [name.translate({9: 32, 10: 32, 13: 32}) for name in ids]
    assert all(len(cells) == 21 for cells in lines)


@pytest.mark.parametrize(("name", "decompress"), [("c.TSV.gz", gzip.decompress), ("c.tsv.xz", lzma.decompress)])
def test_a_compressed_name_gives_a_compressed_file(tmp_path, name, decompress):
    write(tmp_path / name, call("a", "1.1.1.1"))
    write(tmp_path / "plain", call("a", "1.1.1.1"))
    assert decompress((tmp_path / name).read_bytes()) == (tmp_path / "plain").read_bytes()


def test_min_confidence_leaves_every_protein_a_row(tmp_path):
    calls = [call("a", "1.1.1.1", 0.9), call("a", "2.1.1.1", 0.6), call("b", "3.1.1.1", 0.7), call("b", "4.1.1.-", 0.6)]
    write(tmp_path / "c.tsv", *calls, call("c", status="skipped"), min_confidence=0.9)
    rows = [(row["protein_id"], row["ec"], row["status"]) for row in tsv_rows(tmp_path / "c.tsv")]
    assert rows == [("a", "1.1.1.1", "called"), ("b", "", "no_call"), ("c", "", "skipped")]


def test_one_row_per_protein_gives_the_lowest_confidence(tmp_path):
    calls = [call("z", "2.7.1.-", 0.9), call("z", "1.1.1.1", 0.6), call("a")]
    write(tmp_path / "c.tsv", *calls, one_row_per_protein=True)
    rows = [list(row.values())[:4] for row in tsv_rows(tmp_path / "c.tsv")]
    assert rows == [["z", "2.7.1.-;1.1.1.1", "0.6", "called"], ["a", "", "", "no_call"]]


@pytest.mark.parametrize("name", ["c.tsv", "c.csv.gz", "c.parquet", "c.jsonl", "c.xlsx", "c.pf"])
def test_an_interrupted_write_leaves_the_earlier_file_alone(tmp_path, name):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(KeyboardInterrupt), open_calls(tmp_path / name) as writer:
        writer.write(table(call("a")))
        raise KeyboardInterrupt
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "earlier"}


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=write, args=(pipe, call("a")), daemon=True).start()
    assert pipe.read_text().splitlines()[1].startswith("a\t")
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("c.xls", {}, "Cannot tell the format"),
        ("c.tsv", {"format": "yaml"}, "Unknown format 'yaml'"),
        ("missing/c.tsv", {}, "there is no folder"),
        (".", {"format": "tsv"}, "it is a folder"),
        ("c.tsv", {"min_confidence": 90}, "from 0 to 1"),
        ("input.tsv", {}, "would replace a file that is being read"),
        ("c.gff3", {}, "--template"),
        ("c.pf", {"one_row_per_protein": True}, "applies to tables"),
    ],
)
def test_what_cannot_work_fails_before_any_row(tmp_path, name, options, message):
    (tmp_path / "input.tsv").write_text("id\tsequence\n")
    with (
        pytest.raises(RmotifError, match=message),
        open_calls(tmp_path / name, inputs=[tmp_path / "input.tsv"], **options),
    ):
        pytest.fail("the writer was opened")


def test_xlsx_past_its_row_limit_is_refused(tmp_path):
    too_many = table(call("a")).take(pa.repeat(0, tables.XLSX_ROWS + 1))
    with pytest.raises(RmotifError, match="at most 1,048,575 rows"), open_calls(tmp_path / "c.xlsx") as writer:
        writer.write(too_many)
    assert not list(tmp_path.iterdir())
