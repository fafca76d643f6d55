import gzip
import subprocess

import pytest
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

import rmotif
from rmotif import RmotifError
from rmotif.bundled import SAMPLE
from rmotif.calling.annotator import Annotator
from rmotif.cli.app import main
from tests.running.helpers import HITS, QUERIES, RMOTIF, batch_states, fasta, records, rows, tsv_rows


@pytest.fixture
def seen(monkeypatch):
    """The queries that reach the annotator."""
    queries, begin = [], Annotator.begin

    def watched(self, table, *arguments):
        queries.extend(table.to_pylist())
        return begin(self, table, *arguments)

    monkeypatch.setattr(Annotator, "begin", watched)
    return queries


def test_the_command_writes_right_calls_for_every_protein_in_order(trained, capsys):
    assert main(["annotate", str(QUERIES), "--db", str(trained.path), "--chunk-size", "100"]) == 0
    out, err = capsys.readouterr()
    written = tsv_rows(out)
    assert list(written[0])[:4] == ["protein_id", "ec", "confidence", "status"]
    assert list(dict.fromkeys(row["protein_id"] for row in written)) == [header for header, _ in records(QUERIES)]
    answers = {(row["Entry"], row["EC number"]) for row in tsv_rows((SAMPLE / "query.answers.tsv").read_text())}
    assert len(answers & {(row["protein_id"], row["ec"]) for row in written}) > 0.85 * len(answers)
    assert "245 proteins" in err
    assert "'query'" in err


def test_every_way_through_gives_the_same_bytes(trained, tmp_path):
    """The last is made from the SQL view, and the others in Arrow."""
    names = tmp_path / "enzyme.dat"
    names.write_text("ID   2.1.3.3\nDE   Ornithine carbamoyltransferase.\n//\n")
    odd = fasta(tmp_path / "odd.faa", [("empty", ""), ("stop", "MK*L"), ("again", records(QUERIES)[0][1])])
    trained.load(names)
    outputs = [tmp_path / f"{number}.tsv" for number in range(6)]
    trained.annotate(QUERIES, odd, HITS, output=outputs[0])
    trained.annotate(QUERIES, odd, HITS, output=outputs[1], chunk_size=37, threads=1)
    trained.annotate(QUERIES, odd, HITS, output=outputs[2], store=False, threads=3)
    trained.annotate(batch="query", output=outputs[3], chunk_size=90)
    trained.annotate(batch="query", output=outputs[4], store=False)
    assert main(["export", "calls", "--batch", "query", "-o", str(outputs[5]), "--db", str(trained.path)]) == 0
    assert len({output.read_bytes() for output in outputs}) == 1
    written = {row["protein_id"]: row for row in tsv_rows(outputs[0].read_text())}
    assert written["again"]["ec_name"] == "Ornithine carbamoyltransferase"
    assert (written["empty"]["status"], written["stop"]["status"]) == ("skipped", "skipped")
    assert "; " in written["stop"]["note"]
    assert batch_states(trained) == [("query", "annotated", 248)]


def test_the_api_prints_nothing_and_returns_the_calls(trained, capsys):
    stored, unstored = trained.annotate(QUERIES), trained.annotate(QUERIES, store=False)
    assert capsys.readouterr() == ("", "")
    assert (stored.batch, unstored.batch, stored.proteins) == ("query", None, 245)
    assert stored.calls().equals(unstored.calls())
    [(called,)] = rows(trained, "SELECT count(DISTINCT protein_id) FROM annotations WHERE status = 'called'")
    assert stored.statuses.called == called > 100
    assert sum(vars(stored.statuses).values()) == 245


def test_output_options_reach_the_writer_and_not_the_store(trained, tmp_path):
    summary = trained.annotate(QUERIES, output=tmp_path / "calls.tsv.gz", min_confidence=1, one_row_per_protein=True)
    written = tsv_rows(gzip.decompress((tmp_path / "calls.tsv.gz").read_bytes()).decode())
    assert len(written) == 245
    assert sum(bool(row["ec"]) for row in written) < summary.statuses.called


def test_a_genome_is_its_own_template_when_streamed_and_in_place(trained, tmp_path):
    genome = SeqRecord(Seq("A" * 60_000), id="contig", annotations={"molecule_type": "DNA"})
    for number, (_, sequence) in enumerate(records(QUERIES)[:12]):
        qualifiers = {"locus_tag": [f"gene{number}"], "product": ["enzyme"], "translation": [sequence]}
        place = SimpleLocation(5000 * number, 5000 * number + 3 * len(sequence) + 3, 1)
        genome.features.append(SeqFeature(place, "CDS", qualifiers=qualifiers))
    SeqIO.write(genome, tmp_path / "genome.gbff", "genbank")
    streamed, in_place = tmp_path / "streamed.gbff", tmp_path / "in_place.gbff"
    calls = trained.annotate(tmp_path / "genome.gbff", output=streamed, min_confidence=0, chunk_size=5).calls()
    trained.annotate(batch="genome", output=in_place, min_confidence=0)
    genes = [feature.qualifiers for feature in SeqIO.read(streamed, "genbank").features]
    written = {(gene["locus_tag"][0], ec) for gene in genes for ec in gene.get("EC_number", ())}
    assert written == {(call["protein_id"], call["ec"]) for call in calls.to_pylist() if call["ec"]} != set()
    assert in_place.read_bytes() == streamed.read_bytes()


def test_no_store_leaves_the_file_alone_and_lets_writers_in(trained, many):
    before = trained.path.read_bytes()
    trained.annotate(QUERIES, HITS, store=False)
    assert trained.path.read_bytes() == before
    command = [*RMOTIF, "annotate", many, "--no-store", "--db", trained.path, "--chunk-size", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        assert job.stdout.readline().startswith(b"protein_id")
        assert job.stdout.readline().startswith(b"p0\t")  # It now waits for its pipe to be emptied.
        trained.load(QUERIES, batch="meanwhile")
        job.stdout.close()
        assert (job.stderr.read(), job.wait()) == (b"", 0)


def test_hits_reach_the_annotator_from_a_side_file_a_table_or_later(trained, tmp_path, seen):
    (first, sequence), *_ = records(QUERIES)
    expected = sorted({line.split("\t")[11] for line in HITS.read_text().splitlines() if line.startswith(first)})
    table = tmp_path / "table.tsv"
    table.write_text(f"Entry\tSequence\tInterPro\n{first}\t{sequence}\t{';'.join(expected)};\n")
    trained.annotate(QUERIES, batch="later")
    assert not seen[0]["interpro"]
    for files, options in [
        ((QUERIES, HITS), {}),
        ((HITS,), {"batch": "later"}),
        ((QUERIES, table), {"batch": "merged", "chunk_size": 100}),
        ((QUERIES, table), {"store": False, "chunk_size": 100}),
    ]:
        seen.clear()
        trained.annotate(*files, **options)
        assert len(seen) == 245
        assert seen[0]["interpro"] == expected != []


def test_the_given_taxon_stands_in_for_a_missing_or_unknown_one(trained, tmp_path, seen):
    sequence = records(QUERIES)[0][1]
    headers = ["none", "unknown Kinase OS=Novel OX=2000000000", "known Kinase OS=Fungi OX=4751"]
    file = fasta(tmp_path / "taxa.faa", [(header, sequence) for header in headers])
    trained.annotate(file, taxon="Bacillota")
    trained.annotate(batch="taxa")
    trained.annotate(file, store=False)
    lowest = [query["lineage"][-1] if query["lineage"] else None for query in seen]
    assert lowest == [1239, 1239, 4751, 1239, 1239, 4751, None, None, 4751]


def test_a_late_repeat_with_new_evidence_is_never_ignored(trained, tmp_path):
    proteins = records(QUERIES)
    file = fasta(tmp_path / "late.faa", [*proteins, (f"{proteins[0][0]} OS=Fungi OX=4751", proteins[0][1])])
    with pytest.raises(RmotifError, match="rmotif load"):
        trained.annotate(file, chunk_size=100)


def test_a_chunk_of_nothing_but_repeats(trained, tmp_path):
    file = fasta(tmp_path / "twice.faa", records(QUERIES)[:20] * 2)
    summary = trained.annotate(file, chunk_size=10, output=tmp_path / "calls.tsv")
    assert summary.proteins == len({row["protein_id"] for row in tsv_rows((tmp_path / "calls.tsv").read_text())}) == 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--batch"),
        (["--batch", "nope"], "The batches are: reference"),
        (["missing.faa"], "missing.faa: no such file"),
        (["dna.fna"], "nucleotide"),
        (["clash.faa"], "clash.faa, line 3"),
        ([HITS], "FASTA"),
        ([QUERIES, "--taxon", "Bacilota"], "Bacillota"),
        ([QUERIES, "--memory", "100MB"], "Too little memory"),
        ([QUERIES, "--format", "doc"], "Unknown format"),
        ([QUERIES, "-o", "nowhere/calls.tsv"], "no folder"),
        (["clash.faa", "-o", "clash.faa", "--format", "tsv"], "being read"),
    ],
)
def test_bad_input_is_explained_and_leaves_nothing(trained, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    fasta(tmp_path / "dna.fna", [("gene", "ATGGCGTACGTTAGC" * 40)])
    fasta(tmp_path / "clash.faa", [("same", sequence) for _, sequence in records(QUERIES)[:2]])
    assert main(["annotate", "-o", "calls.tsv", *map(str, arguments), "--db", str(trained.path)]) == 1
    assert message in capsys.readouterr().err
    assert batch_states(trained) == []
    assert not list(tmp_path.glob("*calls.tsv*"))


def test_without_a_model_the_message_says_to_train(tmp_path):
    database = rmotif.open(tmp_path / "new.duckdb")
    with pytest.raises(RmotifError, match="rmotif train"):
        database.annotate(QUERIES)
    assert not database.path.exists()
    database.load(QUERIES, batch="query")
    with pytest.raises(RmotifError, match="rmotif train"):
        database.annotate(batch="query")
