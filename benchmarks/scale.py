"""How rmotif scales, in whole processes.

    python -m benchmarks.scale CORPUS TRAINED.duckdb [--fast] [--only PART...] [--sizes 100000 1000000 10000000]

    start     start-up
    sizes     time, memory and disk by size, and resuming
    queries   how long readers take during a run of the largest size
    training  the same during `train` on the database's reference; only on request, as it takes as long as that
    runs      the space that many small runs take
    genomes   many genomes beside their proteins in one file
    stages    the time of each stage, and the estimate for all of UniProtKB

The trained database is only copied. Ten million proteins need about 15 GB in the temporary folder.
"""

import argparse
import filecmp
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from itertools import cycle, islice
from pathlib import Path

from xopen import xopen

import rmotif
from benchmarks.reader_inputs import Inputs
from benchmarks.stages import Stages, time_stages
from benchmarks.support import RMOTIF, Measured, distinct_proteins, measure, write_distinct_proteins
from rmotif.cli.console import show_table
from rmotif.resources import format_size, granted_threads

PARTS = ("start", "sizes", "queries", "training", "runs", "genomes", "stages")
UNIPROTKB = 150_000_000
KILLED_AT = 0.7
PARSING_THREADS = 4  # The most that parse one flat file.
FLAT_FILE_BYTES = 200_000_000


@dataclass(frozen=True)
class Bench:
    corpus: Path
    trained: Path
    folder: Path
    threads: int
    fast: bool

    def fasta(self, proteins: int) -> Path:
        path = self.folder / f"distinct-{proteins}.faa.gz"
        return path if path.exists() else write_distinct_proteins(self.corpus, proteins, path)

    def genomes(self, count: int, proteins: int) -> list[Path]:
        """The proteins of `fasta(count * proteins)`, in a file for each genome."""
        (folder := self.folder / f"genomes-{proteins}").mkdir(exist_ok=True)
        files, stream = (
            [folder / f"g{n:04}.faa.gz" for n in range(count)],
            distinct_proteins(self.corpus, count * proteins),
        )
        for file in files:
            with xopen(file, "wb", threads=0) as opened:
                opened.write(b"".join(b">%s\n%s\n" % protein for protein in islice(stream, proteins)))
        return files

    def fresh_database(self) -> Path:
        (self.folder / "bench.duckdb.wal").unlink(missing_ok=True)
        return shutil.copyfile(self.trained, self.folder / "bench.duckdb")

    def annotate(self, database: Path, output: str, *words: object) -> list[str]:
        options = ["--db", database, "--threads", self.threads, "-o", output if output == "-" else self.folder / output]
        return [str(word) for word in (RMOTIF, "annotate", *words, *options, *["--fast"] * self.fast)]

    def whole(self, proteins: int) -> tuple[Measured, float]:
        """The run, and the bytes that it stored for each protein."""
        database = self.fresh_database()
        before = used_bytes(database)
        run = measure(self.annotate(database, "whole.tsv", self.fasta(proteins)))
        return run, (used_bytes(database) - before) / proteins

    def resume(self, proteins: int) -> tuple[int, Measured]:
        """Kill a run as its output passes the mark. Returns the proteins that it had stored, and the second run."""
        database, mark = self.fresh_database(), b"p%d\t" % (KILLED_AT * proteins)
        with subprocess.Popen(self.annotate(database, "-", self.fasta(proteins)), stdout=subprocess.PIPE) as process:
            next(line for line in process.stdout if line.startswith(mark))
            process.kill()
        [stored] = rmotif.open(database).sql("SELECT proteins_done FROM runs WHERE state = 'running'").to_pylist()
        return stored["proteins_done"], measure(self.annotate(database, "resumed.tsv", self.fasta(proteins)))


def used_bytes(database: Path) -> int:
    """Without the free blocks of the file, which a batch would fill first."""
    return rmotif.open(database).sql("SELECT used_blocks * block_size FROM pragma_database_size()")[0][0].as_py()


def show(title: str, header: tuple[str, ...], rows: list[tuple]) -> None:
    show_table(header, rows, title)
    print(flush=True)


def start_up(bench: Bench) -> None:
    annotating = statistics.median(bench.whole(100)[0].seconds for _ in range(5))
    querying = statistics.median(measure([RMOTIF, "sql", "select 1", "--db", bench.trained]).seconds for _ in range(5))
    show(
        "Start-up", ("command", "seconds"), [("annotate 100 proteins", f"{annotating:.2f}"), ("sql", f"{querying:.2f}")]
    )


def by_size(bench: Bench, sizes: list[int], resumed_size: int) -> None:
    rows = []
    for size in sizes:
        run, stored = bench.whole(size)
        rates = (f"{run.seconds:.1f}", f"{size / run.seconds:,.0f}", f"{run.cpu_seconds:.1f}")
        rows.append((f"{size:,}", *rates, format_size(run.peak_bytes), f"{stored:.0f}"))
        if size == resumed_size:
            kept, resumed = bench.resume(size)
            same = filecmp.cmp(bench.folder / "whole.tsv", bench.folder / "resumed.tsv", shallow=False)
            print(
                f"Resuming {size:,} proteins, killed with {kept / size:.0%} stored: "
                f"{resumed.seconds / run.seconds:.0%} of a whole run's time; "
                f"the output {'is identical' if same else 'DIFFERS'}\n"
            )
    header = ("proteins", "seconds", "proteins/s", "CPU seconds", "peak memory", "stored bytes/protein")
    show(f"Gzipped FASTA to the database and a TSV, {bench.threads} threads", header, rows)


def readers_during(bench: Bench, proteins: int | None) -> None:
    """One reader after another, for as long as a run on so many proteins lasts, or else `train`."""
    database, few = bench.fresh_database(), bench.fasta(100)
    measure(bench.annotate(database, "few.tsv", few, "--batch", "few"))
    readers = {
        "sql": ["sql", "SELECT batch, count(*) FROM annotations GROUP BY batch"],
        "info": ["info"],
        "explain": ["explain", "p1", "--batch", "few"],
        "report": ["report", "--batch", "few", "-o", bench.folder / "report.html"],
        "annotate --no-store": ["annotate", few, "--no-store"],
    }
    alone = {name: measure([RMOTIF, *words, "--db", database]).seconds for name, words in readers.items()}
    writing = (
        bench.annotate(database, "whole.tsv", bench.fasta(proteins))
        if proteins
        else [RMOTIF, "train", "--db", database]
    )
    seconds = defaultdict(list)
    with subprocess.Popen(writing, stderr=subprocess.DEVNULL) as writer:
        for name, words in cycle(readers.items()):
            if writer.poll() is not None:
                break
            seconds[name].append(measure([RMOTIF, *words, "--db", database]).seconds)
    if writer.returncode:
        raise RuntimeError(f"{writing} failed")
    rows = [
        (name, f"{alone[name]:.1f}", len(s), f"{statistics.median(s):.1f}", f"{max(s):.1f}")
        for name, s in seconds.items()
    ]
    title = f"Seconds to answer during {f'a run on {proteins:,} proteins' if proteins else 'train'}"
    show(title, ("reader", "alone", "times asked", "median", "slowest"), rows)


def small_runs(bench: Bench, count: int, proteins: int) -> None:
    """On a file with no free blocks, so that all growth counts. Each run opens and closes it, as a process would."""
    sizes = []
    for files in ([bench.fasta(count * proteins)], bench.genomes(count, proteins)):
        database = rmotif.open(bench.fresh_database())
        database.load(bench.fasta(100), batch="spare")
        before = database.drop("spare").size_after
        for file in files:
            database.annotate(file, fast=bench.fast, threads=bench.threads)
        sizes.append((database.path.stat().st_size - before) / (count * proteins))
    rows = [("one run", f"{sizes[0]:.0f}", "1.00"), (f"{count} runs", f"{sizes[1]:.0f}", f"{sizes[1] / sizes[0]:.2f}")]
    show(f"The file's growth for {count * proteins:,} proteins", ("in", "bytes/protein", "ratio"), rows)


def many_genomes(bench: Bench, count: int, proteins: int) -> None:
    folder = bench.genomes(count, proteins)[0].parent
    one, _ = bench.whole(count * proteins)
    command = bench.annotate(bench.fresh_database(), "genomes.tsv", "--genomes", folder)
    runs = {"one file": one, f"{count} genomes": measure(command), "the same again": measure(command)}
    rows = [
        (name, f"{run.seconds:.1f}", f"{run.seconds / one.seconds:.2f}", f"{run.cpu_seconds:.1f}")
        for name, run in runs.items()
    ]
    show(f"{count * proteins:,} proteins", ("as", "seconds", "ratio", "CPU seconds"), rows)


def estimate(bench: Bench, proteins: int) -> None:
    """The flat file repeats real entries, which are then searched only once, so FASTA's search time stands in."""
    plain, case = bench.folder / "entries.dat", Inputs(bench.corpus).cases()["UniProt flat"]
    case.write(plain, 1)
    time_stages(bench.fresh_database(), plain, bench.folder / "stages.tsv", bench.fast)  # Compiles the reader.
    case.write(plain, round(FLAT_FILE_BYTES / plain.stat().st_size))
    with plain.open("rb") as source, xopen(bench.folder / "entries.dat.gz", "wb") as packed:
        shutil.copyfileobj(source, packed)
    stages = {
        name: time_stages(bench.fresh_database(), file, bench.folder / "stages.tsv", bench.fast)
        for name, file in (("FASTA", bench.fasta(proteins)), ("flat file", bench.folder / "entries.dat.gz"))
    }
    entries = plain.read_bytes().count(b"\n//")
    print(f"The flat file has {plain.stat().st_size / entries:,.0f} bytes an entry.\n")
    stages["flat file"] = replace(stages["flat file"], annotate=stages["FASTA"].annotate)
    rows = [(name, *(f"{1e6 * spent:.1f}" for spent in asdict(each).values())) for name, each in stages.items()]
    show("CPU microseconds a protein, on one thread", ("gzipped", *asdict(stages["FASTA"])), rows)
    rows = []
    for name, each in stages.items():
        for cores in (1, 16, 256):
            rate, bound = ceiling(each, cores, 1 if name == "FASTA" else PARSING_THREADS)
            rows.append((name, cores, f"{rate:,.0f}", f"{UNIPROTKB / rate / 3600:.1f}", bound))
    title = f"Estimate, not measured: {UNIPROTKB:,} proteins, if annotating scales and storing does not slow"
    show(title, ("format", "cores", "proteins/s", "hours", "bound by"), rows)


def ceiling(stages: Stages, cores: int, parsing_threads: int) -> tuple[float, str]:
    """Cores share all the work, but decompressing is one thread, and so is storing with writing."""
    seconds = {
        "cores": (stages.read + stages.annotate + stages.store + stages.write) / cores,
        "reader": max(stages.decompress, stages.read / parsing_threads),
        "writer": stages.store + stages.write,
    }
    return min((1 / spent, name) for name, spent in seconds.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that holds uniprot/test.tsv.gz and trembl.tsv.gz")
    parser.add_argument("trained", type=Path, help="a trained database")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[part for part in PARTS if part != "training"])
    parser.add_argument("--fast", action="store_true", help="annotate with --fast")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--resume", type=int, help="the size to kill and resume; default: the first of the sizes")
    parser.add_argument("--genomes", type=int, default=200, help="how many genomes, and how many small runs")
    parser.add_argument("--proteins", type=int, default=1000, help="in each genome and each small run")
    parser.add_argument("--threads", type=int, default=granted_threads())
    options = parser.parse_args()
    if options.resume and options.resume not in options.sizes:
        parser.error("--resume must be one of --sizes")

    with tempfile.TemporaryDirectory(prefix="rmotif-scale-") as folder:
        trained = shutil.copyfile(options.trained, Path(folder, "trained.duckdb"))
        bench = Bench(options.corpus, trained, Path(folder), options.threads, options.fast)
        measure([RMOTIF, "sql", "--write", "SELECT 1", "--db", trained])  # Upgrades an older file.
        bench.whole(100)  # Compiles the kernels and fills the model cache.
        parts = {
            "start": lambda: start_up(bench),
            "sizes": lambda: by_size(bench, options.sizes, options.resume or options.sizes[0]),
            "queries": lambda: readers_during(bench, max(options.sizes)),
            "training": lambda: readers_during(bench, None),
            "runs": lambda: small_runs(bench, options.genomes, options.proteins),
            "genomes": lambda: many_genomes(bench, options.genomes, options.proteins),
            "stages": lambda: estimate(bench, options.sizes[0]),
        }
        for part in options.only:
            parts[part]()


if __name__ == "__main__":
    main()
