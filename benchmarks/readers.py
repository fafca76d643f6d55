"""Every reader's rate and peak memory, at one file size and at ten times that.

    python -m benchmarks.readers CORPUS [--only FASTA GenBank]

Each file is uncompressed, and is run twice in a process of its own: only parsed, and through `rmotif load` into a new
database. Times are of the whole process. Side data is loaded beside its FASTA file.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.reader_inputs import Case, Inputs
from benchmarks.support import RMOTIF, measure

PARSE = "import sys; from rmotif.readers.source import Source\nfor _ in Source(sys.argv[1]).read(): pass"
COLUMNS = ("Format", "File MB", "Records", "Parse MB/s", "Parse peak MB", "Load records/s", "Per CPU s", "Load peak MB")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder that RMOTIF_TEST_DATA names")
    parser.add_argument("--only", nargs="+", metavar="FORMAT", help="names from the first column")
    parser.add_argument("--times", nargs="+", type=int, default=[1, 10], help="the sizes, as multiples")
    arguments = parser.parse_args()
    cases = Inputs(arguments.corpus).cases()
    print("| " + " | ".join(COLUMNS) + " |\n|---|" + "--:|" * (len(COLUMNS) - 1))
    for name in arguments.only or cases:
        for times in arguments.times:
            with TemporaryDirectory() as folder:
                figures = run(cases[name], times, Path(folder))
            cells = [f"{figure:,.0f}" if figure >= 10 else f"{figure:.2g}" for figure in figures]
            print("| " + " | ".join([name, *cells]) + " |", flush=True)


if __name__ == "__main__":
    main()
