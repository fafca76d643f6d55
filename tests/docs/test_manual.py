"""The manual's examples run, and it leaves out no command or relation."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import pytest

import rmotif
from rmotif.bundled import SAMPLE
from rmotif.cli import COMMANDS
from rmotif.cli.app import main
from tests.fetching.conftest import uniprot
from tests.readers.support import genome
from tests.reports.metabolism import FILES

__all__ = ["uniprot"]

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    database = rmotif.open(tmp_path_factory.mktemp("demo") / "demo.duckdb")
    database.demo()
    return database


@pytest.mark.parametrize("query", blocks("docs/cookbook.md", "sql") + blocks("docs/schema.md", "sql"))
def test_a_cookbook_query_finds_rows_in_the_demo(demo, query):
    assert demo.sql(query).num_rows > 0


def test_the_readmes_commands_run_in_order(uniprot, tmp_path, monkeypatch, capsys):
    with gzip.open(SAMPLE / "reference.tsv.gz", "rt") as reference:
        rows = [line.rstrip("\n").split("\t") for line in reference]
    entries = [dict(zip(rows[0], row, strict=True)) for row in rows[1::6]]
    uniprot.rows = [
        "{Entry}\treviewed\tA name\t562\t2 (domain)\t{EC number}\t{Sequence}\n".format(**e) for e in entries
    ]
    uniprot.files = FILES | uniprot.files
    (tmp_path / "mags").mkdir()
    for name in ("bin1.faa", "bin2.faa"):
        shutil.copy(SAMPLE / "query.faa", tmp_path / "mags" / name)
    shutil.copy(SAMPLE / "query.faa", tmp_path / "proteins.faa")
    (tmp_path / "genome.gbff").write_text(genome("genbank"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RMOTIF_DB")

    lines = [line for block in blocks("README.md", "sh") for line in block.replace("&&", "\n").splitlines()]
    commands = [words[1:] for line in lines if (words := shlex.split(line, comments=True))[:1] == ["rmotif"]]
    assert commands[0] == ["demo"]
    for command in commands:
        assert main(command) == 0, command
        printed = capsys.readouterr().out
        for suggested in re.findall(r"^  rmotif (.*)", printed, re.MULTILINE):
            assert main(shlex.split(suggested)) == 0, suggested
        capsys.readouterr()
    assert "A0QHB0\t2.1.3.3\t" in (tmp_path / "calls.tsv").read_text()
    assert '/EC_number="2.1.3.3"' in (tmp_path / "annotated.gbff").read_text()


def test_the_example_of_own_pathways_loads(empty, tmp_path):
    (tmp_path / "mine.tsv").write_text(blocks("docs/pathways.md", "tsv")[0])
    empty.load(tmp_path / "mine.tsv")
    assert len(empty.sql("FROM pathway_ecs")) == 5


def test_the_demo_knows_its_non_enzymes_and_has_pathways(demo):
    assert demo.sql("SELECT blanks, nonenzymes FROM evaluation").to_pylist() == [
        {"blanks": "non-enzyme", "nonenzymes": 100}
    ]
    assert demo.pathways()["found"].to_pylist() == [3, 2, 3]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLE, tmp_path / "db/sample")
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/commands.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("2.1.3.3\n")


def test_the_demo_refuses_a_database_with_other_work(trained):
    trained.load(SAMPLE / "query.faa", batch="reference")
    with pytest.raises(rmotif.RmotifError, match="of its own"):
        trained.demo()


def test_every_command_is_documented_and_is_a_verb_of_the_api():
    page = (ROOT / "docs/commands.md").read_text()
    assert [name for name in COMMANDS if f"`rmotif {name}" not in page or not hasattr(rmotif.Database, name)] == []


def test_every_relation_is_documented(demo):
    page = (ROOT / "docs/schema.md").read_text()
    assert [name for name in demo.sql("SHOW TABLES")["name"].to_pylist() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
