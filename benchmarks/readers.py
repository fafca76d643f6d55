"""The readers' speed and memory. Files are uncompressed, and times are of the whole process.

    python -m benchmarks.readers CORPUS [--only FASTA GenBank]
    python -m benchmarks.readers CORPUS --peers [--megabytes 500]
    python -m benchmarks.readers CORPUS --annotate DATABASE

The first runs every reader at one file size and at ten times that: only parsing, and through `rmotif load` into a new
database. Side data is loaded beside its FASTA file. The second sets `load` of UniProt's formats beside the usual Python
parsers, which store nothing. The third compares the CPU time of `annotate` on UniProt TSV, with hits and lineages, and
on the same proteins as FASTA. Those two give medians of runs that take turns.
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.reader_inputs import Case, Inputs
from benchmarks.support import RMOTIF, Measured, measure

PARSE = "import sys; from rmotif.readers.source import Source\nfor _ in Source(sys.argv[1]).read(): pass"
COLUMNS = ("Format", "File MB", "Records", "Parse MB/s", "Parse peak MB", "Load records/s", "Per CPU s", "Load peak MB")
TREMBL_COPIES = 9
PEERS = {
    "Bio.SwissProt.parse": ("UniProt flat", "from Bio import SwissProt\nfor _ in SwissProt.parse(sys.argv[1]): pass"),
    "Bio.SeqIO": ("UniProt XML", "from Bio import SeqIO\nfor _ in SeqIO.parse(sys.argv[1], 'uniprot-xml'): pass"),
    "json.load": ("UniProt JSON", "import json\njson.load(open(sys.argv[1]))"),
}


def run(case: Case, times: int, folder: Path) -> list[float]:
    file, proteins, database = folder / "input", folder / "proteins", folder / "database"
    case.write(file, case.copies * times)
    beside = []
    if case.write_proteins:
        case.write_proteins(proteins, case.copies * times)
        beside = [proteins]
    parsed = measure([sys.executable, "-c", PARSE, file])
    loaded = measure([RMOTIF, "load", *beside, file, "--batch", "x", "--db", database])
    with duckdb.connect(database, read_only=True) as connection:
        ((records,),) = connection.execute("SELECT arg_max(records, source_key) FROM stored_sources").fetchall()
    megabytes = file.stat().st_size / 1e6
    rates = [records / loaded.seconds, records / loaded.cpu_seconds]
    return [megabytes, records, megabytes / parsed.seconds, parsed.peak_bytes / 1e6, *rates, loaded.peak_bytes / 1e6]


def in_turns(commands: list[list[object]], runs: int, stale: Path) -> list[Measured]:
    """Each command's medians. `stale` is removed before every run."""
    rounds = []
    for _ in range(runs):
        for command in commands:
            stale.unlink(missing_ok=True)
            rounds.append(measure(command))
    return [Measured(*map(median, zip(*rounds[i :: len(commands)], strict=True))) for i in range(len(commands))]


def beside_peers(cases: dict[str, Case], megabytes: int, runs: int, folder: Path) -> None:
    file, database = folder / "input", folder / "database"
    show_header("Format", "Peer", "File MB", "Peer s", "Load s", "Times as fast", "Load CPU s", "Load peak MB")
    for peer, (name, code) in PEERS.items():
        load = [RMOTIF, "load", file, "--batch", "x", "--db", database]
        cases[name].write(file, 1)
        in_turns([load], 1, database)  # Compiles the kernels.
        cases[name].write(file, round(megabytes * 1e6 / file.stat().st_size))
        theirs, ours = in_turns([[sys.executable, "-c", f"import sys\n{code}", file], load], runs, database)
        times = [theirs.seconds, ours.seconds, theirs.seconds / ours.seconds, ours.cpu_seconds]
        show_row([name, peer], [file.stat().st_size / 1e6, *times, ours.peak_bytes / 1e6])


def beside_fasta(inputs: Inputs, database: Path, runs: int, folder: Path) -> None:
    table, fasta, calls = folder / "proteins.tsv", folder / "proteins.faa", folder / "calls.tsv"
    inputs.write_trembl(table, fasta, TREMBL_COPIES)
    show_header("Search", "FASTA CPU s", "TSV CPU s", "Ratio")
    for name, options in {"default": [], "`--fast`": ["--fast"]}.items():
        annotate = [RMOTIF, "annotate", "--no-store", "--db", database, "-o", calls, *options]
        plain, full = in_turns([[*annotate, fasta], [*annotate, table]], runs, calls)
        show_row([name], [plain.cpu_seconds, full.cpu_seconds, full.cpu_seconds / plain.cpu_seconds])


def show_header(*columns: str) -> None:
    print("| " + " | ".join(columns) + " |\n|---|" + "--:|" * (len(columns) - 1))


def show_row(names: list[str], figures: list[float]) -> None:
    cells = [f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}" for figure in figures]
    print("| " + " | ".join([*names, *cells]) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that RMOTIF_TEST_DATA names")
    parser.add_argument("--only", nargs="+", metavar="FORMAT", help="names from the first column")
    parser.add_argument("--times", nargs="+", type=int, default=[1, 10], help="the sizes, as multiples")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--annotate", type=Path, metavar="DATABASE", help="with a trained model")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    inputs = Inputs(arguments.corpus)
    cases = inputs.cases()
    with TemporaryDirectory() as folder:
        if arguments.peers:
            beside_peers(cases, arguments.megabytes, arguments.runs, Path(folder))
        if arguments.annotate:
            beside_fasta(inputs, arguments.annotate, arguments.runs, Path(folder))
    if arguments.peers or arguments.annotate:
        return
    show_header(*COLUMNS)
    for name in arguments.only or cases:
        for times in arguments.times:
            with TemporaryDirectory() as folder:
                show_row([name], run(cases[name], times, Path(folder)))


if __name__ == "__main__":
    main()
