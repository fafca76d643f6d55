from random import Random

import pyarrow as pa
from hypothesis import strategies as st

from rmotif.schemas import TRANSACTIONS

FUNGI, BACILLALES = [2759, 4751], [2, 1385]
A, B, C, D, E = (f"IPR00000{number}" for number in range(1, 6))

proteins = st.tuples(
    st.lists(st.sampled_from([A, B, C, D, E, "M1", "S1"]), unique=True),
    st.lists(st.sampled_from(["1.1.1.1", "1.1.1.-", "2.7.1.1"]), unique=True, max_size=2),
    st.sampled_from([FUNGI, BACILLALES, []]),
)
references = st.lists(st.tuples(proteins, st.integers(1, 4)), min_size=8, max_size=25).map(
    lambda kinds: [protein for protein, copies in kinds for _ in range(copies)]
)


def table(rows):
    """Transactions from (items, ecs, lineage)."""
    return pa.Table.from_pylist([dict(zip(TRANSACTIONS.names, row, strict=True)) for row in rows], TRANSACTIONS)


def write_uniprot_table(path, rows):
    """Proteins T0, T1 and so on from (entries, EC number, clade), each with a random sequence."""
    lineages = {4751: "2759 (superkingdom), 4751 (kingdom)", 1385: "2 (superkingdom), 1385 (order)"}
    names = {4751: "Eukaryota (superkingdom), Fungi (kingdom)", 1385: "Bacteria (superkingdom), Bacillales (order)"}
    random = Random(path.name)
    lines = ["Entry\tEC number\tInterPro\tOrganism (ID)\tTaxonomic lineage (Ids)\tTaxonomic lineage\tSequence"]
    for number, (entries, ec, clade) in enumerate(rows):
        sequence = "".join(random.choices("ARNDCQEGHILKMFPSTWYV", k=60))
        lines.append(f"T{number}\t{ec}\t{';'.join(entries)}\t{clade}00\t{lineages[clade]}\t{names[clade]}\t{sequence}")
    path.write_text("\n".join(lines) + "\n")
    return path
