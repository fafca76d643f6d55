"""All the evidence on one protein, worked out anew with the current model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from rmotif.calling.annotator import Annotator
from rmotif.calling.features import Context, Scanned
from rmotif.calling.model import current_model
from rmotif.display import Displayed, Preview
from rmotif.errors import RmotifError
from rmotif.motifs.blocks import WIDTH
from rmotif.motifs.matching import match_motifs
from rmotif.reports.pairwise import Alignment, align
from rmotif.schemas import QUERIES
from rmotif.search.identity import identity_and_coverage
from rmotif.store import taxa
from rmotif.store.calibration import caveat
from rmotif.store.connection import Connection
from rmotif.store.selection import Wanted, listed, select_batches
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
    evidence: str | None
    reason: str | None  # A doubt about the call, or why it was withheld.
    product: str | None
    gene: str | None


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
    name: str | None
    organism: str | None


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


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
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
    alignments: list[Alignment]  # To the nearest reference of each call, or else to the nearest of all.

    def preview(self) -> Preview:
        names: dict[str | None, str | None] = {family.nearest_id: family.name for family in self.families}
        rows = [
            (c.ec, c.product or c.ec_name, c.status, c.confidence, c.lost_site, c.nearest_id, names.get(c.nearest_id))
            for c in (*self.calls, *self.competitors)
        ]
        header = ("ec", "name", "status", "confidence", "lost_site", "nearest_id", "nearest_name")
        title = f"{self.protein_id} in batch {self.batch}: {len(self.sequence):,} residues"
        return Preview(title, header, rows, [*filter(None, [self.why_not]), *self.notes])


def explain(connection: Connection, protein_id: str, wanted: Wanted) -> Explanation:
    current_model(connection)
    batches = [*select_batches(connection, wanted)] if wanted else None
    found = _rows(connection, "protein", protein_id=protein_id, batches=batches)
    if not found:
        place = listed(batches, 5) if batches else "any batch"
        raise RmotifError(f"There is no protein {protein_id!r} in {place}. An id is the first word of a FASTA header.")
    batch, protein_id, sequence, interpro, own_taxon, batch_taxon, stored_model, fast, fragment = found[0]
    annotator = Annotator.open(connection, fast)
    taxonomy = taxa.known(connection)
    lineage = taxonomy.lineage(own_taxon) or taxonomy.lineage(batch_taxon)
    query = pa.table([[sequence], [interpro], [lineage], [fragment]], schema=QUERIES)
    scan, context, annotated = annotator.examine(query)
    rows, runners_up = (table.to_pylist() for table in annotated)

    names = dict(connection.execute("SELECT ec, name FROM enzymes").fetchall())
    stored = _rows(connection, "products", batch=batch, protein_id=protein_id, model_id=annotator.model_id)
    products = {ec: {"product": product, "gene": gene} for ec, product, gene in stored}

    def call(row: dict) -> Call:
        ec, status = row["ec"] or row["lost_ec"], row.get("status", "candidate")
        details: dict[str, Any] = {
            name: row.get(name) for name in ("lost_site", "family_id", "nearest_id", "evidence", "reason")
        }
        details |= products.get(ec, {"product": None, "gene": None})
        return Call(ec, names.get(ec), row["confidence"], status, row["start"], row["stop"], **details)

    notes = [*filter(None, [caveat(connection)])]
    if others := sorted({row[0] for row in found} - {batch}):
        notes.append(f"This id is also in: {listed(others, 5)}. Choose with --batch.")
    if stored_model not in (None, annotator.model_id):
        notes.append("The stored calls are an earlier model's. This is what the current model says.")
    calls, families = [call(row) for row in rows if row["ec"] or row["lost_ec"]], _families(connection, annotator, scan)
    withheld = {row["lost_ec"] for row in rows}
    competitors = [call(row) for row in runners_up if row["ec"] not in withheld]
    return Explanation(
        batch,
        protein_id,
        sequence,
        interpro,
        rows[0]["status"],
        calls,
        None if calls else _why_not(rows[0]["reason"], annotator.threshold, competitors, families),
        competitors,
        families,
        _motifs(annotator, scan, [row["family_id"] for row in rows if row["family_id"] is not None]),
        _rules(connection, context),
        notes,
        _alignments(connection, sequence, rows, families),
    )


def _rows(connection: Connection, name: str, **parameters: object) -> list[tuple]:
    return connection.execute(statement(f"explaining/{name}"), parameters).fetchall()


def _alignments(
    connection: Connection, sequence: str, rows: list[dict], families: list[FamilyMatch]
) -> list[Alignment]:
    matches = {family.nearest_id: family for family in reversed(families)}
    alignments = []
    for nearest_id in dict.fromkeys(row["nearest_id"] for row in rows if row["nearest_id"] in matches):
        match = matches[nearest_id]
        ((row, sites),) = _rows(connection, "member", protein_id=nearest_id, family_id=match.family_id)
        alignments.append(align(sequence, (match.start, match.stop), nearest_id, row, sites))
    return [*filter(None, alignments)]


def _why_not(reason: str, threshold: float, competitors: list[Call], families: list[FamilyMatch]) -> str:
    sentences = [reason[0].upper() + reason[1:] + "."]
    if families:
        best = families[0]
        what = ", ".join(filter(None, [best.name, f"EC {'; '.join(best.ecs)}" if best.ecs else "a non-enzyme"]))
        sentences.append(
            f"The nearest reference protein is {best.nearest_id} ({what}), "
            f"{best.identity:.0f}% identical over {best.coverage:.0f}% of its length."
        )
    if competitors:
        first = competitors[0]
        sentences.append(f"The best candidate, {first.ec}, reaches {first.confidence:.2f}; a call needs {threshold}.")
    return " ".join(sentences)


def _families(connection: Connection, annotator: Annotator, scan: Scanned) -> list[FamilyMatch]:
    tables, hits = annotator.model.motifs, scan.found.hits
    members = tables.family_members.take(scan.measures["member"].copy())
    percents = identity_and_coverage(scan.queries, scan.found, members["alignment"]).round(1).tolist()
    ids = members["protein_id"].to_pylist()
    names = {key: rest for key, *rest in _rows(connection, "names", protein_ids=ids)} if ids else {}
    matches = []
    for (family, score, start, end), nearest, (identity, coverage) in zip(
        hits[["family", "score", "start", "end"]].tolist(), ids, percents, strict=True
    ):
        ecs, (name, organism) = tables.families["ecs"][family].as_py(), names.get(nearest, (None, None))
        matches.append(
            FamilyMatch(family, ecs, score // 2, start + 1, end, nearest, identity, coverage, name, organism)
        )
    return matches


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
    return [FiredRule(*row) for row in _rows(connection, "rules", rule_ids=ids)] if ids else []
