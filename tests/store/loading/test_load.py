import subprocess
import sys

import pytest

from rmotif.bundled import SAMPLE
from rmotif.cli.app import main
from rmotif.errors import InputError, RmotifError
from rmotif.progress import Progress
from rmotif.readers.inputs import open_inputs
from rmotif.store import loading
from rmotif.store.connection import connect, transaction
from tests.readers.support import FLAT, A, B, C, fasta, genome, hit_row
from tests.store.loading.support import query

TABLES = ("stored_batches", "stored_chunks", "stored_sources", "stored_proteins", "stored_ecs", "stored_sites")


def everything(database):
    return [query(database, f"FROM {table} ORDER BY ALL") for table in (*TABLES, "stored_interpro_hits", "taxa")]


def test_the_command_loads_the_sample(empty, capsys):
    files = [str(SAMPLE / name) for name in ("query.interproscan.tsv", "query.faa", "query.answers.tsv")]
    assert main(["load", *files, "--batch", "q", "--taxon", "firmicutes", "--db", str(empty.path)]) == 0
    assert capsys.readouterr() == ("", "Batch 'q': 245 proteins, 145 with EC numbers; 0 sites, 277 InterPro hits.\n")
    assert query(empty, "SELECT DISTINCT taxon_id, name FROM proteins JOIN taxa USING (taxon_id)") == [
        (1239, "Bacillota")
    ]


def test_loading_again_changes_nothing(empty):
    files = SAMPLE / "reference.tsv.gz", SAMPLE / "query.faa", SAMPLE / "query.interproscan.tsv"
    first = empty.load(*files, batch="reference")
    before = everything(empty)
    again = empty.load(*files, batch="reference")
    empty.load(*files, batch="reference", replace=True)
    assert (again.added, again.repeated) == (0, first.proteins)
    assert everything(empty) == before


def test_adding_proteins_hits_and_ecs(empty, write):
    empty.load(write(fasta(a=A, b=B)), batch="x")
    empty.load(write(hit_row("b", B)), batch="x")
    empty.load(write(f"id,sequence,ec,taxid\nc,{C},1.1.1.1,\na,{A},2.1.3.3,562\n"), batch="x")
    assert query(empty, "SELECT ordinal, protein_id, taxon_id FROM proteins ORDER BY 1") == [
        (0, "a", 562),
        (1, "b", None),
        (2, "c", None),
    ]
    assert query(empty, "SELECT protein_id, ec FROM protein_ecs ORDER BY 1") == [("a", "2.1.3.3"), ("c", "1.1.1.1")]
    assert query(empty, "SELECT protein_id, interpro_id FROM interpro_hits") == [("b", "IPR006132")]


@pytest.mark.parametrize("replace", [False, True])
def test_an_error_in_the_last_file_leaves_nothing(empty, write, replace):
    empty.load(write(fasta(a=A)), batch="x")
    before = everything(empty)
    with (
        pytest.raises(InputError),
        open_inputs([SAMPLE / "entries.dat.gz", write(fasta(b=B) + fasta(b=C))]) as inputs,
        connect(empty.path, write=True) as connection,
        transaction(connection),
    ):
        loading.load_inputs(connection, inputs, "x", replace=replace, progress=Progress(), chunk_size=5)
    assert everything(empty) == before


def test_ctrl_c_leaves_nothing(empty, write):
    class Interrupting(Progress):
        def note(self, message):
            raise KeyboardInterrupt

    empty.load(write(fasta(a=A)), batch="x")
    before, empty.progress = everything(empty), Interrupting()
    with pytest.raises(KeyboardInterrupt):
        empty.load(write(fasta(b=B)), batch="x", replace=True)
    assert everything(empty) == before


@pytest.mark.parametrize(
    ("content", "batch", "message"),
    [
        (fasta(a=B), "x", "line 1: the id 'a' is already in this batch"),
        (fasta(b=B), None, "--batch NAME"),
        (hit_row("a", A), "new", "holds no proteins of its own"),
        (hit_row("z", C), "x", "nothing in this file"),
        ("Entry\tEC number\nP1\t1.1.1.1\n", "new", "without a Sequence column"),
        (f"Entry\tSequence\nP1\t{A}\n", "reference", "no 'EC number' column"),
    ],
    ids=["conflict", "no batch", "hits alone", "other hits", "no sequences", "no ECs"],
)
def test_refusals(empty, write, content, batch, message):
    empty.load(write(fasta(a=A)), batch="x")
    with pytest.raises(RmotifError, match=message):
        empty.load(write(content), batch=batch)


def test_a_replaced_reference_is_kept_once_and_other_batches_go(empty, write):
    first, second = write(fasta(a=A)), write(fasta(b=B))
    for file in (first, second, first, second):
        empty.load(file, batch="reference", replace=True)
        empty.load(file, batch="x", replace=True)
    assert query(empty, "SELECT batch, protein_id FROM proteins ORDER BY ALL") == [
        ("reference", "b"),
        ("reference-previous", "a"),
        ("reference-previous-2", "b"),
        ("x", "b"),
    ]
    assert query(empty, "SELECT count(*) FROM stored_proteins") == [(4,)]


def test_a_replaced_reference_can_be_restored(empty, write, capsys):
    def load(*arguments):
        return main(["load", *map(str, arguments), "--db", str(empty.path)])

    for file in (write(fasta(a=A)), write(fasta(b=B))):
        assert load(file, "--batch", "reference", "--replace") == 0
    told = capsys.readouterr().err
    assert "`rmotif load --restore reference-previous`" in told
    assert "non-enzymes" in told
    assert [load("--restore", name) for name in ("reference", "x-previous", "reference-previous")] == [1, 1, 0]
    assert query(empty, "SELECT batch, protein_id FROM proteins ORDER BY ALL") == [
        ("reference", "a"),
        ("reference-previous", "b"),
    ]


@pytest.mark.parametrize(
    ("content", "taxon", "state"),
    [
        (fasta(b=B), None, "previous"),
        (hit_row("a", A), None, "previous"),
        (fasta(a=A), "Fungi", "previous"),
        (fasta(a=A), None, "current"),
        ("id,ec\na,1.1.1.1\n", None, "current"),
    ],
    ids=["protein", "hit", "taxon", "nothing", "own EC"],
)
def test_new_evidence_outdates_the_calls(empty, write, content, taxon, state):
    empty.load(write(fasta(a=A)), batch="x")
    with connect(empty.path, write=True) as connection:
        connection.execute(
            "INSERT INTO runs (run_key, batch_key, model_id, rmotif_version, state) "
            "SELECT 1, batch_key, 'm', '0', 'current' FROM stored_batches"
        )
    empty.load(write(content), batch="x", taxon=taxon)
    assert query(empty, "SELECT state FROM runs") == [(state,)]


@pytest.mark.parametrize("ids_first", [True, False])
def test_lineages_of_names_get_ids_whichever_is_loaded_first(empty, write, ids_first):
    with_ids = write(
        "Entry\tOrganism\tOrganism (ID)\tTaxonomic lineage\tTaxonomic lineage (IDs)\tSequence\n"
        "P9\tBacillus cereus\t1396\tBacteria (domain), Bacillota (phylum), Bacillus (genus)\t"
        f"2 (domain), 1239 (phylum), 1386 (genus)\t{C}\n"
    )
    files = [write(FLAT), write(genome("genbank"))]
    for file in [with_ids, *files] if ids_first else [*files, with_ids]:
        empty.load(file, batch=file.name)
    assert query(empty, "SELECT lineage FROM taxa WHERE taxon_id IN (1396, 224308, 999001) ORDER BY taxon_id") == [
        ([2, 1239, 1386, 1396],),
        ([2, 1239, 1386, 224308],),
        ([2, 1239, 1386, 999001],),
    ]


def test_fasta_from_a_pipe_imports_no_other_reader(empty):
    script = (
        f"import rmotif, sys; print(rmotif.open({str(empty.path)!r}).load('-', batch='x').proteins,"
        "{'Bio', 'openpyxl', 'requests', 'ijson'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], input=fasta(a=A), capture_output=True, text=True, check=True)
    assert run.stdout == "1 set()\n"


def test_the_corpus_loads_with_its_published_counts(empty, corpus):
    loaded = empty.load(*sorted(corpus.glob("uniprot/train-*.tsv.gz")), batch="reference")
    assert (loaded.proteins, loaded.enzymes) == (399_913, 202_550)
    assert query(empty, "SELECT count(DISTINCT ordinal) FROM stored_interpro_hits") == [(69_391,)]
    with_sites = "SELECT count(DISTINCT ordinal) FROM stored_sites SEMI JOIN stored_ecs USING (ordinal)"
    assert query(empty, with_sites) == [(14_030,)]
