"""The benchmarks' proteins: UniProt tables, split into a reference and queries with known answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from xopen import xopen

Row = dict[str, str]


@dataclass(frozen=True)
class Split:
    name: str
    reference: list[Row]
    queries: list[Row]


def read_rows(*tables: Path) -> Iterator[Row]:
    for table in tables:
        with xopen(table) as file:
            lines = (line.rstrip("\n").split("\t") for line in file)
            header = next(lines)
            yield from (dict(zip(header, cells, strict=True)) for cells in lines)


def write_table(path: Path, rows: list[Row]) -> Path:
    with xopen(path, "w") as file:
        file.write("\t".join(rows[0]) + "\n")
        file.writelines("\t".join(row.values()) + "\n" for row in rows)
    return path


def write_fasta(path: Path, rows: Iterable[Row]) -> Path:
    with xopen(path, "w") as file:
        file.writelines(f">{row['Entry']}\n{row['Sequence']}\n" for row in rows)
    return path


def ecs_of(row: Row) -> set[str]:
    return set(row["EC number"].replace(";", " ").split())


def lineage_of(row: Row) -> list[int]:
    return [int(taxon.split()[0]) for taxon in row["Taxonomic lineage (Ids)"].split(", ") if taxon]


def random_split(corpus: Path) -> Split:
    training = sorted(corpus.glob("uniprot/train-*.tsv.gz"))
    return Split("random", list(read_rows(*training)), list(read_rows(corpus / "uniprot/test.tsv.gz")))


def leave_out(split: Split, organism_of_clade: dict[int, int]) -> Split:
    """All proteins of some organisms, against a reference without their clades."""
    organisms = set(map(str, organism_of_clade.values()))
    return Split(
        "without-" + "-".join(map(str, organism_of_clade)),
        [row for row in split.reference if row["Organism"] and organism_of_clade.keys().isdisjoint(lineage_of(row))],
        [row for row in (*split.reference, *split.queries) if row["Organism (ID)"] in organisms],
    )
