"""The HTML report, as text and in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
from math import log2

import numpy as np
import pytest
from Bio import SeqIO

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.cli.app import main
from rmotif.reports import contents
from rmotif.reports.logos import stack
from rmotif.reports.pathway_pictures import cluster
from rmotif.store.connection import connect

MARKUP = "</table><script>document.title='ran'</script><img src=x>&amp;"
IDS = ["<b>", "001", "=A1", "x');--"]
BATCH = "<i>odd</i>"

# Uses the page as a reader would, and leaves what it saw where --dump-dom shows it.
_READER = """<script>
const calls = document.querySelector("#calls"), search = calls.querySelector("input");
const column = (n) => [...calls.querySelectorAll("tbody tr")].map((row) => row.cells[n].textContent.trim());
const find = (text) => { search.value = text; search.dispatchEvent(new Event("input")); return column(0); };
const seen = { first: column(0), title: document.title, stray: document.querySelectorAll("b, img, h1 i").length };
calls.querySelector(".controls button:last-child").click();
seen.second = calls.querySelector("output").textContent;
seen.found = find("<B>");
seen.none = find("no such protein");
find("");
calls.querySelectorAll("th button")[3].click();
seen.sorted = column(3).map(Number);
seen.fits = document.documentElement.scrollWidth <= innerWidth;
document.body.textContent = JSON.stringify(seen);
</script>"""
_COMPARER = """<script>
const column = [...document.querySelector(".names").cells].findIndex((cell) => cell.textContent.trim() === "one");
const row = [...document.querySelectorAll(".heat tbody tr")].find((row) => row.textContent.includes("arginine"));
row.cells[column].click();
const seen = { title: document.title, stray: document.querySelectorAll("b, img, .heat i").length };
seen.steps = [...document.querySelectorAll(".steps li")].map((step) => [step.className, step.textContent]);
seen.tones = [...row.cells].slice(1).map((cell) => cell.className).sort();
seen.fits = document.documentElement.scrollWidth <= innerWidth;
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.fixture(scope="module")
def database(trained_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    database = rmotif.open(shutil.copy(trained_path, folder / "report.duckdb"))
    database.load(SAMPLE / "query.faa", SAMPLE / "query.answers.tsv", batch="known")
    database.annotate(batch="known")
    enzyme = database.sql("SELECT sequence FROM proteins SEMI JOIN work_list USING (batch, ordinal) ORDER BY ordinal")
    records = [f">{name} {MARKUP}\n{enzyme['sequence'][0]}\n" for name in IDS]
    records += [record.format("fasta") for record in SeqIO.parse(SAMPLE / "query.faa", "fasta")]
    (folder / "odd.faa").write_text("".join(records))
    database.load(folder / "odd.faa", batch=BATCH)
    (folder / "one.faa").write_text(records[0])
    database.load(folder / "one.faa", batch="one")
    (folder / "odd.tsv").write_text(f"pathway\tstep\tec\n{MARKUP}\t{MARKUP}\t2.1.3.3\n")
    database.load(SAMPLE / "pathways.tsv", folder / "odd.tsv")
    return database


def page(database, batch, tmp_path):
    assert main(["report", "--batch", batch, "-o", str(tmp_path / "r.html"), "--db", str(database.path)]) == 0
    return (tmp_path / "r.html").read_text(encoding="utf-8")


def sections(text):
    return re.findall(r'<section id="([\w-]+)"', text)


def test_a_batch_with_ec_numbers_is_scored_in_a_file_that_needs_nothing_else(database, tmp_path):
    text = page(database, "known", tmp_path)
    assert sections(text) == [
        "summary",
        "pathways",
        "calls",
        "accuracy",
        "pseudoenzymes",
        "work-list",
        "motifs",
        "model",
    ]
    assert "Proteins with no EC number are not scored (100)" in text[: text.index('id="pathways"')]
    assert f"<tr><th>Recall<td>{database.evaluate('known').overall.recall:.1%}" in text
    assert database.info().model.model_id in text
    assert not re.search(r'\bsrc=|href="[^#]|url\(|@import', text.replace("img src=x", ""))  # That is MARKUP.
    assert str(SAMPLE) not in text


def test_a_batch_without_calls_or_ec_numbers_is_annotated_and_its_text_escaped(database, tmp_path):
    text = page(database, BATCH, tmp_path)
    assert sections(text) == ["summary", "pathways", "calls", "pseudoenzymes", "motifs", "model"]
    assert not any(raw in text for raw in (MARKUP, "<b>", BATCH))
    assert MARKUP in html.unescape(text)


def test_a_large_batch_has_whole_summaries_and_a_bounded_table(database, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "CALL_ROWS", 7)
    text = page(database, "known", tmp_path)
    table = text[text.index('id="calls"') : text.index('id="accuracy"')]
    assert table.count("<tr><td>") == 7
    assert "the first 7 of 245 rows" in table
    assert "<dt>proteins</dt><dd>245</dd>" in text


def test_a_logo_shows_its_motif_and_the_curve_passes_through_the_scores(database):
    with connect(database.path) as connection:
        report = contents.read_contents(connection, ["known"], [])
    assert len({logo.ec for logo in report.logos}) == contents.LOGOS
    for logo in report.logos:
        assert logo.site_group.startswith("active")
        for group, letters in zip(re.findall(r"\[\w+\]|\w", logo.pattern), logo.columns, strict=True):
            assert group == "x" or letters[-1].residue in group
    at_threshold = [point for point in report.curve if point.min_confidence >= report.models[0].threshold][-1]
    scores = report.evaluations["known"].overall
    assert (at_threshold.precision, at_threshold.coverage) == (scores.precision, scores.coverage)
    assert [point.coverage for point in report.curve] == sorted(point.coverage for point in report.curve)


def test_letters_share_a_columns_information():
    assert [(letter.residue, letter.bits) for letter in stack("HHHH")] == [("H", log2(20))]
    assert [letter.bits for letter in stack("DE--")] == pytest.approx([(log2(20) - 1) / 4] * 2)
    assert stack("--") == []


def test_clustering_puts_like_beside_like():
    kinds = [0, 1, 2, 0, 2, 1, 0]
    order, forks = cluster(np.eye(3)[kinds] + np.random.default_rng(0).uniform(0, 0.1, (7, 3)))
    assert (sorted(order), len(forks)) == ([*range(7)], 6)
    assert np.count_nonzero(np.diff(np.take(kinds, order))) == 2


def browse(text, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    (tmp_path / "read.html").write_text(text, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync dump-dom window-size=500,900" + " no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    dom = subprocess.run([*command, (tmp_path / "read.html").as_uri()], capture_output=True, text=True, timeout=120)
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom.stdout, re.DOTALL)[1]))


def test_in_a_browser_a_cell_of_the_heat_map_draws_its_genomes_steps(database, tmp_path):
    seen = browse(page(database, "*", tmp_path) + _COMPARER, tmp_path)
    assert (seen["title"], seen["stray"], seen["fits"]) == ("3 genomes · rmotif report", 0, True)
    assert seen["tones"] == ["t1", "t2", "t2"]
    states = "unknown absent unknown absent unknown found unknown unknown"
    assert " ".join(state for state, _ in seen["steps"]) == states
    assert "<b>" in seen["steps"][5][1]


def test_in_a_browser_tables_search_sort_and_page_and_ids_stay_text(database, tmp_path):
    seen = browse(page(database, BATCH, tmp_path) + _READER, tmp_path)
    assert seen["first"][:4] == [f"{name} {MARKUP}" for name in IDS]
    assert (seen["title"], seen["stray"]) == (f"{BATCH} · rmotif report", 0)
    assert seen["second"] == "21\u201340 of 249"
    assert (seen["found"], seen["none"]) == ([f"<b> {MARKUP}"], [])
    assert seen["sorted"] == sorted(seen["sorted"])
    assert seen["fits"]
