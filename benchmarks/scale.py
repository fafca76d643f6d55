"""How `rmotif annotate` scales: whole-process time, memory and disk by size, resuming, and the time of each stage.

    python -m benchmarks.scale CORPUS TRAINED.duckdb --sizes 100000 1000000 10000000

The trained database is only copied. Ten million proteins need about 15 GB in the temporary folder.
"""

import argparse
import filecmp
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import rmotif
from benchmarks.stages import Stages, time_stages
from benchmarks.support import RMOTIF, Measured, measure, write_distinct_proteins
from rmotif.cli.console import show_table
from rmotif.resources import format_size, granted_threads

UNIPROTKB = 150_000_000
KILLED_AT = 0.7
STAGE_NAMES = {
    "decompress": "for comparison: decompress",
    "decompress_and_parse": "for comparison: decompress, parse with Biopython",
    "read": "read: decompress, parse, clean, find repeats, hash",
    "annotate": "annotate: scan, rescore, match rules, predict",
    "store": "store: insert, commit, checkpoint",
    "write": "write TSV",
}


@dataclass(frozen=True)
class Whole:
    proteins: int
    run: Measured
    bytes_per_protein: float


@dataclass(frozen=True)
class Bench:
    corpus: Path
    trained: Path
    folder: Path
    threads: int

    def fasta(self, proteins: int) -> Path:
        path = self.folder / f"distinct-{proteins}.faa.gz"
        return path if path.exists() else write_distinct_proteins(self.corpus, proteins, path)

    def fresh_database(self) -> Path:
        (self.folder / "bench.duckdb.wal").unlink(missing_ok=True)
        return shutil.copyfile(self.trained, self.folder / "bench.duckdb")

    def annotate(self, proteins: int, database: Path, output: str) -> list[str]:
        destination = output if output == "-" else self.folder / output
        words = [
            RMOTIF,
            "annotate",
            self.fasta(proteins),
            "--db",
            database,
            "--threads",
            self.threads,
            "-o",
            destination,
        ]
        return [str(word) for word in words]

    def whole(self, proteins: int) -> Whole:
        database = self.fresh_database()
        before = used_bytes(database)
        run = measure(self.annotate(proteins, database, "whole.tsv"))
        return Whole(proteins, run, (used_bytes(database) - before) / proteins)

    def resume(self, proteins: int) -> tuple[int, Measured]:
        """Kill a run as its output passes the mark. Returns the proteins that it had stored, and the second run."""
        database, mark = self.fresh_database(), b"p%d\t" % (KILLED_AT * proteins)
        with subprocess.Popen(self.annotate(proteins, database, "-"), stdout=subprocess.PIPE) as process:
            next(line for line in process.stdout if line.startswith(mark))
            process.kill()
        [stored] = rmotif.open(database).sql("SELECT proteins_done FROM runs WHERE state = 'running'").to_pylist()
        return stored["proteins_done"], measure(self.annotate(proteins, database, "resumed.tsv"))


def used_bytes(database: Path) -> int:
    """Without the free blocks of the file, which a batch would fill first."""
    return rmotif.open(database).sql("SELECT used_blocks * block_size FROM pragma_database_size()")[0][0].as_py()


def show(title: str, header: tuple[str, ...], rows: list[tuple]) -> None:
    show_table(header, rows, title)
    print(flush=True)


def show_sizes(wholes: list[Whole], threads: int) -> None:
    rows = [
        (
            f"{whole.proteins:,}",
            f"{whole.run.seconds:.1f}",
            f"{whole.run.seconds / wholes[0].run.seconds:.1f}x",
            f"{whole.proteins / whole.run.seconds:,.0f}",
            f"{whole.run.cpu_seconds:.1f}",
            format_size(whole.run.peak_bytes),
            f"{whole.bytes_per_protein:.0f}",
        )
        for whole in wholes
    ]
    header = ("proteins", "seconds", "of the first", "proteins/s", "CPU seconds", "peak memory", "stored bytes/protein")
    show(f"Whole process, gzipped FASTA to the database and a TSV, {threads} threads", header, rows)


def show_stages(stages: Stages, proteins: int) -> None:
    rows = [
        (STAGE_NAMES[stage], f"{seconds:.2f}", f"{1e6 * seconds / proteins:.1f}", f"{proteins / seconds:,.0f}")
        for stage, seconds in asdict(stages).items()
    ]
    header = ("stage", "CPU seconds", "microseconds/protein", "proteins/s")
    show(f"Stages on one thread, {proteins:,} proteins", header, rows)


def show_estimate(stages: Stages, proteins: int, bytes_per_protein: float) -> None:
    """Cores share all the work, but reading, and storing with writing, are each one thread."""
    ceilings = {"reader": proteins / stages.read, "writer": proteins / (stages.store + stages.write)}
    per_core = proteins / (stages.read + stages.annotate + stages.store + stages.write)
    print(f"Ceilings: the reader {ceilings['reader']:,.0f} proteins/s, the single writer {ceilings['writer']:,.0f}\n")
    rows = []
    for cores in (1, 16, 256):
        rate, bound = min((rate, name) for name, rate in {"cores": cores * per_core, **ceilings}.items())
        rows.append(
            (cores, f"{rate:,.0f}", f"{UNIPROTKB / rate / 3600:.1f}", bound, format_size(UNIPROTKB * bytes_per_protein))
        )
    title = f"Estimate, not measured: {UNIPROTKB:,} proteins, if annotating scales with the cores"
    show(title, ("cores", "proteins/s", "hours", "bound by", "database"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that holds uniprot/test.tsv.gz and trembl.tsv.gz")
    parser.add_argument("trained", type=Path, help="a trained database")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--resume", type=int, help="the size to kill and resume; default: the second of the sizes")
    parser.add_argument("--stages", type=int, default=200_000, help="the size to time the stages on")
    parser.add_argument("--threads", type=int, default=granted_threads())
    options = parser.parse_args()
    resume_size = options.resume or options.sizes[:2][-1]
    if resume_size not in options.sizes:
        parser.error("--resume must be one of --sizes")

    with tempfile.TemporaryDirectory(prefix="rmotif-scale-") as folder:
        bench = Bench(options.corpus, options.trained, Path(folder), options.threads)
        bench.whole(100)  # Compiles the kernels and fills the model cache.
        start_up = statistics.median(bench.whole(100).run.seconds for _ in range(3))
        select = [RMOTIF, "sql", "select 1", "--db", bench.folder / "bench.duckdb"]
        print(f'rmotif sql "select 1": {statistics.median(measure(select).seconds for _ in range(5)):.2f} s')
        print(f"rmotif annotate on 100 proteins (start-up): {start_up:.2f} s\n", flush=True)

        wholes = []
        for size in options.sizes:
            wholes.append(bench.whole(size))
            if size == resume_size:
                stored, resumed = bench.resume(size)
                same = filecmp.cmp(bench.folder / "whole.tsv", bench.folder / "resumed.tsv", shallow=False)
                print(
                    f"Resuming {size:,} proteins, killed with {stored / size:.0%} stored: {resumed.seconds:.1f} s, "
                    f"{resumed.seconds / wholes[-1].run.seconds:.0%} of a whole run; "
                    f"the output {'is identical' if same else 'DIFFERS'}\n",
                    flush=True,
                )
        show_sizes(wholes, options.threads)

        stages = time_stages(bench.fresh_database(), bench.fasta(options.stages), bench.folder / "stages.tsv")
        show_stages(stages, options.stages)
        show_estimate(stages, options.stages, wholes[-1].bytes_per_protein)


if __name__ == "__main__":
    main()
