"""rmotif beside DIAMOND and MMseqs2: accuracy, whole-process time and peak memory, as Markdown tables.

    python -m benchmarks.compare CORPUS WORK_FOLDER [--only genome random speed] [--mmseqs]

Needs `diamond` (Debian's diamond-aligner), and for --mmseqs Debian's mmseqs2. Trained databases are kept in the work
folder and used again; delete them after changing how training works.
"""

import argparse
import gzip
import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from benchmarks.aligners import RANKING_THRESHOLD, Aligners, best_hit_calls, ranked_calls
from benchmarks.corpus import Row, Split, leave_out, lineage_of, random_split, read_rows, write_fasta, write_table
from benchmarks.hard_cases import hard_cases
from benchmarks.scoring import Call, accuracy, at_three_fields, calls_of
from benchmarks.support import RMOTIF, Measured, measure, write_distinct_proteins
from rmotif.calling.annotator import Annotator
from rmotif.resources import granted_threads
from rmotif.rules.matching import Matcher
from rmotif.store.connection import connect

# Clade left out, and the organism annotated: Bacillus subtilis and baker's yeast.
NEW_GENOME = {1239: 224308, 4751: 559292}
# Escherichia coli and Arabidopsis teach DIAMOND's ranking.
LESSONS = ({1224: 83333}, {33090: 3702})
_ACCURACY = (
    "Precision",
    "Recall",
    "F1",
    "Recall at 90% precision",
    "at 99%",
    "Non-enzymes called",
    "Calibration error",
    "F1 at three fields",
)
_COST = ("Seconds", "Peak GB")


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join((title, *header))} |\n{'|---' * (len(header) + 1)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def cost(measured: Measured | None) -> tuple[str, str]:
    return (
        (f"{measured.seconds:.{1 + (measured.seconds < 10)}f}", f"{measured.peak_bytes / 1e9:.1f}")
        if measured
        else ("", "")
    )


def result(name: str, split: Split, calls: list[Call], measured: Measured | None = None) -> tuple[str, ...]:
    *rates, non_enzymes, calibration = accuracy(calls, split.queries)
    others = f"{non_enzymes:.2%}", f"{calibration:.3f}", f"{accuracy(*at_three_fields(calls, split.queries)).f1:.3f}"
    return name, *(f"{rate:.3f}" for rate in rates), *others, *cost(measured)


@dataclass(frozen=True)
class Comparison:
    corpus: Path
    folder: Path
    threads: int
    with_mmseqs: bool

    def trained(self, split: Split) -> Path:
        database = self.folder / f"{split.name}.duckdb"
        if not database.exists():
            reference, draft = write_table(self.folder / "reference.tsv", split.reference), self.folder / "draft.duckdb"
            measured = measure([RMOTIF, "train", reference, "--db", draft, "--threads", self.threads])
            draft.rename(database)
            show("Training", _COST, [(f"{len(split.reference):,} proteins", *cost(measured))])
        return database

    def rmotif(self, split: Split, queries: Path, *options: str) -> tuple[list[Row], Measured]:
        """Into a fresh copy of the trained database, storing and writing included."""
        database, calls = shutil.copy(self.trained(split), self.folder / "copy.duckdb"), self.folder / "calls.tsv"
        os.sync()  # Or the run's first commit would pay for writing the copy.
        measured = measure(
            [RMOTIF, "annotate", queries, "-o", calls, "--db", database, "--threads", self.threads, *options]
        )
        return list(read_rows(calls)), measured

    def from_sequences(self, split: Split, aligners: Aligners, queries: Path) -> Iterable[tuple[str, ...]]:
        for name, options in (("rmotif", ()), ("rmotif `--fast`", ("--fast",))):
            rows, measured = self.rmotif(split, queries, *options)
            yield result(name, split, calls_of(rows), measured)
        hits, measured = aligners.diamond(queries)
        yield result("DIAMOND best hit", split, best_hit_calls(hits), measured)
        if self.with_mmseqs:
            hits, measured = aligners.mmseqs(queries)
            yield result("MMseqs2 best hit", split, best_hit_calls(hits), measured)

    def genome(self, everything: Split) -> None:
        split = leave_out(everything, NEW_GENOME)
        aligners, fasta = (
            Aligners(split, self.folder, self.threads),
            write_fasta(self.folder / "genome.faa", split.queries),
        )
        results = list(self.from_sequences(split, aligners, fasta))
        rows, measured = self.rmotif(split, write_table(self.folder / "genome.tsv", split.queries))
        results.insert(2, result("rmotif, with InterPro and lineage", split, calls_of(rows), measured))
        results.insert(3, result("rmotif's InterPro rules alone", split, self.rule_calls(split)))
        lessons = []
        for clade in LESSONS:
            lesson = leave_out(Split(split.name, split.reference, []), clade)
            queries = write_fasta(self.folder / "lesson.faa", lesson.queries)
            lessons.append((lesson, Aligners(lesson, self.folder, self.threads).diamond(queries, top=50)[0]))
        hits, measured = aligners.diamond(fasta, top=50)
        results.append(result("DIAMOND top 50, learned ranking", split, ranked_calls(hits, lessons), measured))
        show("New genome", (*_ACCURACY, *_COST), results)

    def rule_calls(self, split: Split) -> list[Call]:
        """Each protein's strongest rules, with no scan and no classifier."""
        with connect(self.trained(split)) as connection:
            matcher = Matcher(Annotator.open(connection).model.rules)
        entries = [row["InterPro"].replace(";", " ").split() for row in split.queries]
        lineages = pa.array(map(lineage_of, split.queries), pa.list_(pa.int32()))
        matches = matcher.match(pa.table({"items": entries, "lineage": lineages})).to_pylist()
        fired = [Call(split.queries[m["row"]]["Entry"], m["ec"], m["strength"]) for m in matches]
        best = {call.protein_id: call.confidence for call in sorted(fired, key=lambda call: call.confidence)}
        return [call for call in fired if call.confidence == best[call.protein_id] >= RANKING_THRESHOLD]

    def random(self, split: Split) -> None:
        def annotate(proteins: list[Row], *options: str) -> list[Row]:
            return self.rmotif(split, write_fasta(self.folder / "cases.faa", proteins), *options)[0]

        aligners = Aligners(split, self.folder, self.threads)
        results = list(self.from_sequences(split, aligners, self.corpus / "uniprot/test.faa.gz"))
        show("Random split", (*_ACCURACY, *_COST), results)
        show("Hard case", ("Proteins", "Result"), hard_cases(split.queries, annotate))

    def speed(self, split: Split) -> None:
        aligners, rows = Aligners(split, self.folder, self.threads), []
        inputs = {
            "One proteome": min(self.corpus.glob("proteomes/*.faa.gz")),
            "Real proteins": self.real_proteins(),
            "200,000 proteins": write_distinct_proteins(self.corpus, 200_000, self.folder / "many.faa.gz"),
        }
        for name, queries in inputs.items():
            peer = aligners.diamond(queries)[1]
            rows.append((name, "DIAMOND", *cost(peer), ""))
            for tool, options in (("rmotif", ()), ("rmotif `--fast`", ("--fast",))):
                own = sorted(self.rmotif(split, queries, *options)[1] for _ in range(5))[2]
                rows.append(("", tool, *cost(own), f"{peer.seconds / own.seconds:.1f}"))
        show("Input", ("Tool", *_COST, "Times DIAMOND's speed"), rows)

    def real_proteins(self) -> Path:
        """The proteomes, a MAG and the TrEMBL entries, as one FASTA."""
        files = [*sorted(self.corpus.glob("proteomes/*.faa.gz")), *self.corpus.glob("genomes/prokka-mag.faa.gz")]
        path = write_fasta(self.folder / "real.faa", read_rows(*self.corpus.glob("uniprot/trembl.tsv.gz")))
        with path.open("ab") as fasta:
            fasta.writelines(gzip.decompress(file.read_bytes()) for file in files)
        return path


def main() -> None:
    sections = ("genome", "random", "speed")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=sections, default=sections)
    parser.add_argument("--mmseqs", action="store_true", help="also run MMseqs2, which is slow")
    parser.add_argument("--threads", type=int, default=granted_threads())
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    measure([RMOTIF, "demo", "--db", arguments.folder / "demo.duckdb"])  # Compiles the kernels, once per install.
    comparison = Comparison(arguments.corpus, arguments.folder, arguments.threads, arguments.mmseqs)
    everything = random_split(arguments.corpus)
    for section in arguments.only:
        getattr(comparison, section)(everything)


if __name__ == "__main__":
    main()
