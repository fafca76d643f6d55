"""The vectorised band against Biopython's full Smith-Waterman."""

import random

import numpy as np
import pyarrow as pa
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from rmotif.search.alphabet import AMINO_ACIDS, BLOSUM62, encode
from rmotif.search.banded import MARGIN, align, band_for, profile_for, sequence_profile
from tests import sample

MATRIX = substitution_matrices.load("BLOSUM62")
FULL = PairwiseAligner(mode="local", substitution_matrix=MATRIX, open_gap_score=-12, extend_gap_score=-1)
proteins = st.sampled_from([sequence for sequence in sample.queries().values() if set(sequence) <= set(AMINO_ACIDS)])


def banded(query, target, guide):
    sequence, columns = (encode(pa.array([text])).residues for text in (query, target))
    profile, band, segments = profile_for(len(target)), band_for(len(query)), np.empty((len(query), 3), np.int32)
    sequence_profile(columns, profile, np.int64(MARGIN))
    band.guide[: len(guide)] = guide
    score, count = align(sequence, profile, MARGIN, len(target), band, len(guide), segments)
    return score, segments[:count].tolist()


def score_of(segments, query, target):
    score, ends = 0, None
    for position, column, length in segments:
        score += sum(MATRIX[query[position + step]][target[column + step]] for step in range(length))
        if ends:
            score -= sum(11 + gap for gap in (position - ends[0], column - ends[1]) if gap)
        ends = position + length, column + length
    return score


def test_the_matrix_is_blosum62():
    assert BLOSUM62[:20, :20].tolist() == [[MATRIX[a][b] for b in AMINO_ACIDS] for a in AMINO_ACIDS]


@given(proteins, st.integers(0, 10**6))
def test_a_relative_gets_the_optimal_score_and_a_path_that_earns_it(target, seed):
    chance = random.Random(seed)
    query = [chance.choice(AMINO_ACIDS) if chance.random() < 0.3 else residue for residue in target]
    for _ in range(3):
        place = chance.randrange(len(query))
        query[place : place + chance.randrange(4)] = chance.choices(AMINO_ACIDS, k=chance.randrange(4))
    query = "".join(query)
    score, segments = banded(query, target, [(len(query) // 2, 0)])
    assert score == FULL.score(query, target) == score_of(segments, query, target)


@given(proteins, proteins, st.integers(-700, 700))
def test_any_band_on_any_pair_gives_a_real_alignment(query, target, diagonal):
    score, segments = banded(query, target, [(0, diagonal)])
    assert score <= score_of(segments, query, target) <= FULL.score(query, target)


def test_the_band_follows_anchors_across_a_drift_wider_than_itself():
    target = sample.queries()["A0QHB0"]
    query = target[:70] + target[90:150] + target[170:230] + target[250:]
    score, segments = banded(query, target, [(30, 0), (100, 20), (160, 40), (220, 60)])
    assert score == FULL.score(query, target)
    assert [column - position for position, column, _ in segments] == [0, 20, 40, 60]


def test_scores_beyond_sixteen_bits_do_not_overflow():
    protein = "".join(random.Random(1).choices(AMINO_ACIDS, k=20_000))
    assert banded(protein, protein, [(0, 0)]) == (sum(MATRIX[a][a] for a in protein), [[0, 0, 20_000]])
