import pyarrow as pa
from hypothesis import strategies as st

from rmotif.rules.tables import TRANSACTIONS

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
