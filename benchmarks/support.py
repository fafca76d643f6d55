"""What the benchmarks share: distinct proteins in any number, and the time and memory of a whole process."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xopen import xopen

RMOTIF = str(Path(sys.executable).with_name("rmotif"))

# Starts the command from a small process: a child's peak memory counts from the size of its parent.
_METER = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Measured(NamedTuple):
    seconds: float
    peak_bytes: int  # Resident, with the pages of memory-mapped files.
    cpu_seconds: float


def measure(command: Sequence[object]) -> Measured:
    """Run a command to its end, discarding what it prints unless it fails."""
    words = [str(word) for word in command]
    done = subprocess.run([sys.executable, "-c", _METER, *words], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    seconds, peak, cpu_seconds = done.stdout.split()
    return Measured(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024), float(cpu_seconds))


def distinct_proteins(corpus: Path, count: int, seed: int = 0) -> Iterator[tuple[bytes, bytes]]:
    """Ids and sequences: the test and TrEMBL proteins in turn, each time with a tenth of their residues redrawn."""
    random = np.random.default_rng(seed)
    tables = [corpus / "uniprot/test.tsv.gz", corpus / "uniprot/trembl.tsv.gz"]
    originals = [sequence for table in tables if table.exists() for sequence in _sequences(table)]
    originals = [originals[place] for place in random.permutation(len(originals))]
    residues = np.frombuffer(b"".join(originals), np.uint8)
    bounds = np.cumsum([0, *map(len, originals)]).tolist()
    for first in range(0, count, len(originals)):
        mutated = residues.copy()
        places = np.flatnonzero(random.integers(10, size=len(residues), dtype=np.uint8) == 0)
        mutated[places] = random.choice(residues, len(places))
        text = mutated.tobytes()
        for number in range(min(len(originals), count - first)):
            yield b"p%d" % (first + number), text[bounds[number] : bounds[number + 1]]


def write_distinct_proteins(corpus: Path, count: int, destination: Path, seed: int = 0) -> Path:
    """FASTA, compressed if the name says so."""
    with xopen(destination, "wb") as file:
        file.writelines(b">%s\n%s\n" % protein for protein in distinct_proteins(corpus, count, seed))
    return destination


def _sequences(table: Path) -> list[bytes]:
    with xopen(table, "rb") as file:
        rows = (line.rstrip(b"\r\n").split(b"\t") for line in file)
        column = next(rows).index(b"Sequence")
        return [row[column] for row in rows]
