import numpy as np
import pyarrow as pa
from Bio.Align import substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from rmotif.search.alphabet import AMINO_ACIDS, encode
from rmotif.search.anchors import _extend
from rmotif.search.banded import MARGIN, profile_for
from rmotif.search.screening import PADDING, prepare

MATRIX = substitution_matrices.load("BLOSUM62")
peptides = st.text(AMINO_ACIDS, min_size=8, max_size=90)


@given(peptides, peptides, peptides, st.data())
def test_a_seed_is_extended_to_the_best_ungapped_run_around_it(shared, own, other, data):
    query, target = own + shared, other + shared[::2] + shared
    position = data.draw(st.integers(0, len(query) - 8))
    diagonal = data.draw(st.just(len(target) - len(query)) | st.integers(-position, len(target) - position - 8))
    diagonal = max(diagonal, -position)
    window = [at for at in range(position - 16, position + 32) if 0 <= at < len(query)]
    scores = [MATRIX[query[at]][target[at + diagonal]] for at in window if 0 <= at + diagonal < len(target)]
    expected = max(sum(scores[start:end]) for end in range(len(scores) + 1) for start in range(end + 1))

    sequence, consensus = (encode(pa.array([text])).residues for text in (query, target + "W" * MARGIN))
    profile = profile_for(len(query) + 2 * PADDING)
    prepare(sequence, np.empty(len(query) + 2 * PADDING, np.uint8), profile)
    assert _extend(profile, len(query), consensus[: len(target)], position, diagonal) == expected
