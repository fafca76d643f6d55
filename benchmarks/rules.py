"""Time and peak memory of mining all clades, and of matching a million proteins.

    python -m benchmarks.rules DATABASE [--proteins N] [--threads N]

DATABASE has the reference batch loaded, and the vocabularies if they are to be used. If it has been trained, the
proteins' motif items are mined too. Each step runs in a process of its own, start-up and reading included.
"""

import argparse
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.support import measure
from rmotif.resources import format_size, granted_threads
from rmotif.rules.matching import Matcher
from rmotif.rules.mining import mine, read_vocabulary
from rmotif.rules.settings import PRESETS
from rmotif.store.connection import connect
from rmotif.training.reference import read_reference
from rmotif.training.settings import TrainingSettings

LARGE_PROTEINS = 100


def reference_transactions(database: Path) -> pa.Table:
    with connect(database) as connection:
        reference = read_reference(connection, TrainingSettings())
        mined = dict(connection.sql("SELECT ordinal, items FROM rule_transactions").fetchall())
    entries = zip(reference["ordinal"].to_pylist(), reference["interpro"].to_pylist(), strict=True)
    items = pa.array([mined.get(ordinal, own) for ordinal, own in entries], pa.list_(pa.string()))
    return pa.table({"items": items, "ecs": reference["ecs"], "lineage": reference["lineage"]})


def with_entries(transactions: pa.Table) -> pa.Table:
    return transactions.filter(pc.match_substring(pc.binary_join(transactions["items"], ","), "IPR"))


def varied_proteins(transactions: pa.Table, count: int, random: np.random.Generator) -> pa.Table:
    """Reference proteins with entries, each given one more item at random, so that few are alike."""
    drawn = with_entries(transactions)
    drawn = drawn.take(random.integers(len(drawn), size=count))
    held = pc.list_flatten(drawn["items"])
    extra = held.take(random.integers(len(held), size=count))
    items = pc.split_pattern(pc.binary_join_element_wise(pc.binary_join(drawn["items"], ","), extra, ","), ",")
    return drawn.set_column(0, "items", items)


def with_large_proteins(transactions: pa.Table, random: np.random.Generator) -> pa.Table:
    """Add pairs of enzymes that share a hundred of the two hundred commonest entries."""
    counts = pc.value_counts(pc.list_flatten(transactions["items"])).to_pylist()
    common = [row["values"] for row in sorted(counts, key=lambda row: -row["counts"]) if "IPR" in row["values"]][:200]
    large = [
        {"items": random.permutation(common)[:100].tolist(), "ecs": ["2.3.1.86"], "lineage": [2759, 4751]}
        for _ in range(LARGE_PROTEINS // 2)
    ]
    return pa.concat_tables([transactions, pa.Table.from_pylist(large * 2, transactions.schema)])


def run_step(step: str, proteins: str, rules: str, preset: str, database: str, threads: str) -> None:
    transactions = pq.read_table(proteins)
    if step == "mine":
        with connect(Path(database)) as connection:
            vocabulary = read_vocabulary(connection)
        Path(rules).write_bytes(pickle.dumps(mine(transactions, PRESETS[preset], vocabulary, int(threads))))
    else:
        Matcher(pickle.loads(Path(rules).read_bytes())).match(transactions, int(threads))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database", type=Path)
    parser.add_argument("--proteins", type=int, default=1_000_000)
    parser.add_argument("--threads", type=int, default=granted_threads())
    options = parser.parse_args()

    random = np.random.default_rng(0)
    reference = reference_transactions(options.database)
    queries = varied_proteins(reference, options.proteins, random)
    large = with_large_proteins(reference, random)
    steps = [
        ("Mining all clades", "mine", reference, "default"),
        ("Matching", "match", queries, "default"),
        (f"Mining, with {LARGE_PROTEINS} proteins of 100 entries", "mine", large, "default"),
        ("Matching those proteins", "match", large.slice(len(reference)), "default"),
        ("Mining all clades", "mine", reference, "paper"),
        ("Matching", "match", queries, "paper"),
    ]
    print("| Step | Preset | Proteins | Clades | Rules | Seconds | CPU seconds | Peak memory |\n" + "|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        proteins, rules = Path(folder, "proteins.parquet"), Path(folder, "rules")
        for name, step, table, preset in steps:
            pq.write_table(table, proteins)
            arguments = [step, proteins, rules, preset, options.database, options.threads]
            used = measure([sys.executable, "-m", "benchmarks.rules", "--step", *arguments])
            rule_set = pickle.loads(rules.read_bytes())
            print(
                f"| {name} | {preset} | {len(table):,} | {len(rule_set.rule_clades)} | {len(rule_set.stored_rules):,} "
                f"| {used.seconds:.1f} | {used.cpu_seconds:.1f} | {format_size(used.peak_bytes)} |",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--step"]:
        run_step(*sys.argv[2:])
    else:
        main()
