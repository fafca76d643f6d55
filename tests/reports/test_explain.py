import json
import re

import pytest

from rmotif.bundled import SAMPLE
from rmotif.cli.app import main
from rmotif.errors import RmotifError
from tests import sample


@pytest.fixture
def annotated(trained):
    trained.annotate(SAMPLE / "query.faa", SAMPLE / "query.interproscan.tsv", batch="q")
    return trained


def test_the_explanation_agrees_with_the_stored_call(annotated):
    [stored] = annotated.sql("FROM annotations WHERE protein_id = 'A0QHB0'").to_pylist()
    it = annotated.explain("A0QHB0")
    assert [(call.ec, call.confidence) for call in it.calls] == [(stored["ec"], stored["confidence"])]
    assert (it.families[0].nearest_id, it.families[0].identity) == (stored["nearest_id"], stored["identity"])
    assert set(stored["motif_ids"].split(",")) <= {motif.motif_id for motif in it.motifs}
    assert set(stored["rule_ids"].split(",")) <= {rule.rule_id for rule in it.rules}


def test_the_drawing_marks_the_catalytic_residues(annotated, capsys):
    assert main(["explain", "A0QHB0", "--patterns", "--db", str(annotated.path)]) == 0
    lines = re.findall(r"^ *\d+ ([A-Z]+)\n {7}([-=*^ ]+)$", capsys.readouterr().out, re.MULTILINE)
    marked = "".join(
        r.upper() if m == "*" else r.lower()
        for line, marks in lines
        for r, m in zip(line, marks.ljust(60), strict=False)
    )
    # The histidine of HPxQ and the cysteine of HCLP, which every ornithine carbamoyltransferase has.
    assert "HpcQ" in marked
    assert "hClp" in marked


def test_the_verdict_leads_and_the_alignment_shows_a_substituted_site(trained, tmp_path, capsys):
    sequence = sample.queries()["A0QHB0"]
    histidine = sequence.index("HPCQ")
    (tmp_path / "q.faa").write_text(f">whole\n{sequence}\n>mutant\nMM{sequence.replace('HPCQ', 'APCQ')}\n")
    trained.annotate(tmp_path / "q.faa")
    assert main(["explain", "whole", "--db", str(trained.path)]) == 0
    printed = capsys.readouterr().out
    assert printed.splitlines()[2].startswith("Called: EC 2.1.3.3")
    assert "[" not in printed  # No patterns.
    rows = re.findall(r"^protein +(\d+) ([A-Z-]+)$", printed, re.MULTILINE)
    assert rows
    assert all(sequence[int(start) - 1 :].startswith(row.replace("-", "")) for start, row in rows)

    (alignment,) = trained.explain("mutant").alignments
    (site,) = (site for site in alignment.sites if site.own == f"A{histidine + 3}")
    assert (site.kind, site.is_kept, alignment.own[site.column], alignment.nearest[site.column]) == (
        "active",
        False,
        "A",
        "H",
    )
    reference = sample.reference()[alignment.nearest_id]["Sequence"]
    assert all(reference[int(site.nearest[1:]) - 1] == site.nearest[0] for site in alignment.sites)


def test_a_protein_without_a_call_is_told_why(annotated, capsys):
    name = next(name for name, ec in sample.answers().items() if not ec)
    assert main(["explain", name, "--json", "--db", str(annotated.path)]) == 0
    it = json.loads(capsys.readouterr().out)
    assert it["calls"] == []
    assert it["why_not"].startswith("Resembles no known enzyme")


def test_every_domain_of_a_fusion_shows_its_nearest_reference(annotated, tmp_path, capsys):
    query = """SELECT any_value(sequence ORDER BY protein_id) AS sequence FROM proteins JOIN annotations
        USING (batch, protein_id) WHERE status = 'called' GROUP BY ec ORDER BY ec LIMIT 10"""
    fasta = tmp_path / "fused.faa"
    fasta.write_text(f">fused\n{''.join(annotated.sql(query)['sequence'].to_pylist())}\n")
    nearest = annotated.annotate(fasta).calls()["nearest_id"].to_pylist()
    assert len(nearest) > 8
    assert main(["explain", "fused", "--db", str(annotated.path)]) == 0
    assert set(nearest) <= set(capsys.readouterr().out.split())


def test_a_skipped_protein_is_told_apart_from_one_without_a_call(trained, tmp_path, capsys):
    (tmp_path / "short.faa").write_text(">short\nMKL\n")
    trained.annotate(tmp_path / "short.faa")
    assert main(["explain", "short", "--db", str(trained.path)]) == 0
    assert "Skipped. Shorter than 20 residues." in capsys.readouterr().out


def test_motif_coverage_counts_proteins_with_hits(annotated):
    with_hits = set(annotated.sql("FROM motif_hits")["protein_id"].to_pylist())
    [row] = annotated.sql("FROM motif_coverage").to_pylist()
    assert (row["batch"], row["proteins"], row["with_motif"]) == ("q", 245, len(with_hits))


def test_unknown_ids_and_batches_are_named(annotated):
    with pytest.raises(RmotifError, match="no protein 'nobody'"):
        annotated.explain("nobody")
    with pytest.raises(RmotifError, match="elsewhere"):
        annotated.explain("A0QHB0", "elsewhere")
