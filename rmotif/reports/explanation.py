"""All the evidence on one protein, worked out anew with the current model."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from rmotif.calling.annotator import Annotator
from rmotif.calling.features import Context, Scanned
from rmotif.calling.model import current_model
from rmotif.errors import RmotifError
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.matching import match_motifs
from rmotif.schemas import QUERIES
from rmotif.search.identity import identity_and_coverage
from rmotif.store import batches, taxa
from rmotif.store.connection import Connection
from rmotif.store.selection import unknown_batch
from rmotif.store.statements import statement

_MOST_MOTIFS = 200


@dataclass(frozen=True)
class Call:
    """Also a competing EC number, whose status is `candidate`."""

    ec: str
    ec_name: str | None
    confidence: float
    status: str
    start: int
    stop: int
    lost_site: str | None
    family_id: int | None  # The family behind a call.
    nearest_id: str | None  # It may be in another family with the same EC number.


@dataclass(frozen=True)
class FamilyMatch:
    family_id: int
    ecs: list[str]
    bits: int
    start: int
    stop: int
    nearest_id: str
    identity: float
    coverage: float


@dataclass(frozen=True)
class MotifMatch:
    motif_id: str
    family_id: int
    kind: str
    pattern: str
    start: int
    stop: int
    bits: int
    site: int | None  # Position in the protein.
    site_group: str | None


@dataclass(frozen=True)
class FiredRule:
    rule_id: str
    item_names: list[str]
    items: list[str]
    ec: str
    n: int
    n_items: int
    clade: str


@dataclass(frozen=True)
class Explanation:
    batch: str
    protein_id: str
    sequence: str
    interpro: list[str]
    status: str  # Of its first row in `annotations`.
    calls: list[Call]
    why_not: str | None
    competitors: list[Call]
    families: list[FamilyMatch]
    motifs: list[MotifMatch]  # Of the families behind the calls, or of the best family.
    rules: list[FiredRule]
    notes: list[str]


def explain(connection: Connection, protein_id: str, batch: str | None) -> Explanation:
    current_model(connection)
    if batch is not None and batches.find(connection, batch) is None:
        raise unknown_batch(connection, batch)
    found = connection.execute(statement("explaining/protein"), {"protein_id": protein_id, "batch": batch}).fetchall()
    if not found:
        place = "any batch" if batch is None else f"the batch {batch!r}"
        raise RmotifError(f"There is no protein {protein_id!r} in {place}. An id is the first word of a FASTA header.")
    batch, protein_id, sequence, interpro, own_taxon, batch_taxon, stored_model, fast, fragment = found[0]
    annotator = Annotator.open(connection, fast)
    taxonomy = taxa.known(connection)
    lineage = taxonomy.lineage(own_taxon) or taxonomy.lineage(batch_taxon)
    query = pa.table([[sequence], [interpro], [lineage], [fragment]], schema=QUERIES)
    scan, context, annotated = annotator.examine(query)
    rows, runners_up = (table.to_pylist() for table in annotated)

    names = dict(connection.execute("SELECT ec, name FROM enzymes").fetchall())

    def call(row: dict) -> Call:
        ec, status = row["ec"] or row["lost_ec"], row.get("status", "candidate")
        details = row["start"], row["stop"], row.get("lost_site"), row.get("family_id"), row.get("nearest_id")
        return Call(ec, names.get(ec), row["confidence"], status, *details)

    notes = []
    if others := sorted({row[0] for row in found} - {batch}):
        notes.append(f"This id is also in: {', '.join(others)}. Choose with --batch.")
    if stored_model not in (None, annotator.model_id):
        notes.append("The stored calls are an earlier model's. This is what the current model says.")
    competitors, families = list(map(call, runners_up)), _families(annotator, scan)
    return Explanation(
        batch,
        protein_id,
        sequence,
        interpro,
        rows[0]["status"],
        [call(row) for row in rows if row["ec"] or row["lost_ec"]],
        None if rows[0]["confidence"] else _why_not(rows[0]["reason"], annotator.threshold, competitors, families),
        competitors,
        families,
        _motifs(annotator, scan, [row["family_id"] for row in rows if row["family_id"] is not None]),
        _rules(connection, context),
        notes,
    )


def _why_not(reason: str, threshold: float, competitors: list[Call], families: list[FamilyMatch]) -> str:
    sentences = [reason[0].upper() + reason[1:] + "."]
    if families:
        best = families[0]
        what = f"EC {'; '.join(best.ecs)}" if best.ecs else "a non-enzyme"
        sentences.append(
            f"The nearest reference protein is {best.nearest_id} ({what}), "
            f"{best.identity:.0f}% identical over {best.coverage:.0f}% of its length."
        )
    if competitors:
        first = competitors[0]
        sentences.append(f"The best candidate, {first.ec}, reaches {first.confidence:.2f}; a call needs {threshold}.")
    return " ".join(sentences)


def _families(annotator: Annotator, scan: Scanned) -> list[FamilyMatch]:
    tables, hits = annotator.model.motifs, scan.found.hits
    members = tables.family_members.take(scan.measures["member"].copy())
    percents = identity_and_coverage(scan.queries, scan.found, members["alignment"]).round(1).tolist()
    return [
        FamilyMatch(family, tables.families["ecs"][family].as_py(), score // 2, start + 1, end, nearest, *percent)
        for (family, score, start, end), nearest, percent in zip(
            hits[["family", "score", "start", "end"]].tolist(), members["protein_id"].to_pylist(), percents, strict=True
        )
    ]


def _motifs(annotator: Annotator, scan: Scanned, families: list[int]) -> list[MotifMatch]:
    hits = scan.found.hits[np.isin(scan.found.hits["family"], families)]
    found = match_motifs(annotator.collector.library, scan.queries, scan.found._replace(hits=hits), _MOST_MOTIFS).best
    found = np.sort(found[found["merit"] > 0], order=["start", "key"])
    motifs = annotator.model.motifs.family_motifs.take(found["key"].copy()).to_pylist()
    return [
        MotifMatch(
            f"M{motif['motif_key']}",
            motif["family_id"],
            motif["kind"],
            motif["pattern"],
            start + 1,
            start + WIDTH,
            score // 2,
            motif["site"] and start + 1 + motif["site"] - motif["start"],
            motif["site_group"],
        )
        for motif, (start, score) in zip(motifs, found[["start", "score"]].tolist(), strict=True)
    ]


def _rules(connection: Connection, context: Context) -> list[FiredRule]:
    ids = [f"R{key}" for keys in context.matches["rule_keys"].to_pylist() for key in keys]
    rows = connection.execute(statement("explaining/rules"), {"rule_ids": ids}).fetchall() if ids else []
    return [FiredRule(*row) for row in rows]
