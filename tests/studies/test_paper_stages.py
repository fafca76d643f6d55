import re

import numpy as np
import pyarrow as pa
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import given
from hypothesis import strategies as st

from rmotif.motifs.completion import fuzzy_lattice
from rmotif.motifs.patterns import patterns_of
from rmotif.search.alphabet import AMINO_ACIDS, ANY, CODES, GAP, encode, group_of
from rmotif.studies import classifiers
from rmotif.studies.occurrences import occurrences
from rmotif.studies.paper_blocks import align_block, aligned_to_first, best_windows, grow_block, site_blocks
from rmotif.studies.paper_completions import binary_lattice, similarity

BLOSUM62 = substitution_matrices.load("BLOSUM62")
SEED = "WFKGCDSCHMYEPRW"
windows = st.text(AMINO_ACIDS, min_size=15, max_size=15)


def coded(*texts):
    return np.array([CODES[list(text.encode())] for text in texts])


def spelled(rows):
    return ["".join("-" if code == GAP else AMINO_ACIDS[code] for code in row) for row in rows]


def test_similarity_completes_the_papers_example():
    assert similarity("BLOSUM62")(np.array([group_of("FMV")])).tolist() == [group_of("MFVHILWYARCQKST")]


@pytest.mark.parametrize("name", ["BLOSUM80", "PAM30", "PAM70", "PAM250"])
def test_similarity_follows_its_definition(name):
    matrix = substitution_matrices.load(name)
    for group in ("GS", "DQN", "ST", "FWY", "IV"):
        lowest = min(matrix[a][b] for a in group for b in group if a != b)
        expected = group + "".join(new for new in AMINO_ACIDS if any(matrix[new][old] >= lowest for old in group))
        assert similarity(name)(np.array([group_of(group)])).tolist() == [group_of(expected)]


def test_the_binary_lattice_loses_information_and_so_widens_more():
    groups = np.random.default_rng(0).integers(1, ANY, (2, 200))
    groups = groups[0] & groups[1] | 1
    fuzzy, binary = fuzzy_lattice(0.9)(groups), binary_lattice(0.9)(groups)
    assert (fuzzy & binary == fuzzy).all() and (fuzzy != binary).any()
    assert (binary_lattice(0.9)(binary) == binary).all()


@given(st.integers(0, 1000), st.lists(st.text("ACDX", max_size=60), max_size=6))
def test_occurrences_agree_with_regular_expressions(seed, sequences):
    choices = np.array([ANY, *map(group_of, ("A", "C", "AC", "CD"))], np.uint32)
    groups = np.random.default_rng(seed).choice(choices, (40, 15), p=[0.72, 0.07, 0.07, 0.07, 0.07])
    expressions = [pattern.replace("x", ".") for pattern in patterns_of(groups).to_pylist()]
    found = occurrences(groups, encode(pa.array(sequences, pa.string())), 1)
    assert found.tolist() == [[bool(re.search(regex, sequence)) for regex in expressions] for sequence in sequences]


def test_occurrences_keep_a_thousand_patterns_apart():
    rows = np.random.default_rng(0).integers(20, size=(1100, 15))
    found = occurrences((1 << rows).astype(np.uint32), encode(pa.array(spelled(rows))), 2)
    assert (found == np.eye(1100, dtype=bool)).all()


@given(windows, st.lists(st.text(AMINO_ACIDS, min_size=15, max_size=50), min_size=1, max_size=4))
def test_the_best_window_has_the_highest_score(seed, sequences):
    def score(window):
        return sum(BLOSUM62[a][b] for a, b in zip(seed, window, strict=True))

    expected = [max((text[start : start + 15] for start in range(len(text) - 14)), key=score) for text in sequences]
    assert spelled(best_windows(coded(seed)[0], encode(pa.array(sequences)))) == expected


def test_a_block_stops_growing_before_it_loses_its_third_invariant_column():
    close, three_shared = "WYKGCDSCHMYEPRW", "WYRACETSNIFDAKW"
    lacks_the_cysteine, remote_with_all_three = "WYRASETSNIFDAKW", "WPPPCPPPPPPLLLW"
    block = grow_block(coded(SEED)[0], coded(remote_with_all_three, lacks_the_cysteine, close, three_shared))
    assert spelled(block) == [SEED, close, three_shared]


def test_the_star_alignment_agrees_with_biopython():
    aligner = PairwiseAligner(substitution_matrix=BLOSUM62, open_gap_score=-12, extend_gap_score=-1, end_gap_score=0)
    random, gapped = np.random.default_rng(0), 0
    for _ in range(100):
        letters = "".join(random.choice(list(AMINO_ACIDS), 18))
        cut, size = random.integers(2, 13), random.integers(3)
        pair = [letters[:15], (letters[:cut] + letters[cut + size :])[:15]]
        centre, member = random.permutation(pair).tolist()
        best = {
            "".join(own for column, own in zip(found[0], found[1], strict=True) if column != "-")
            for found in aligner.align(centre, member)
        }
        (row,) = spelled(aligned_to_first(coded(centre, member))[1:])
        assert row in best
        gapped += "-" in row.strip("-")
    assert gapped > 5


def test_alignment_never_costs_a_block_its_invariant_columns():
    shifted = "AACHWFCHMYEPRWA"
    block = coded("AAACHWFCHMYEPRW", shifted)
    assert spelled(aligned_to_first(block))[1].startswith("-")
    assert spelled(align_block(block))[1] == shifted


def test_blocks_gather_relatives_and_sites_of_the_same_description():
    def site(position, description):
        return [{"position": position, "kind": "binding", "description": description}]

    enzymes = pa.table(
        {
            "sequence": ["AAAA" + SEED, "GG" + SEED.replace("F", "Y") + "GG", SEED.replace("K", "R"), SEED[4:]],
            "ecs": [["1.1.1.1"], ["1.1.1.1"], ["2.7.1.1"], ["3.1.1.1"]],
            "sites": [site(12, "heme"), [], site(8, "heme"), site(4, None)],
        }
    )
    blocks = site_blocks(enzymes, 1)
    assert list(zip(blocks.ec, blocks.site_group, patterns_of(blocks.groups).to_pylist(), strict=True)) == [
        ("1.1.1.1", "binding: heme", "W[FY][KR]GCDSCHMYEPRW"),
        ("2.7.1.1", "binding: heme", "WF[KR]GCDSCHMYEPRW"),
        ("3.1.1.1", "binding", "xxxxCDSCHMYEPRW"),
    ]


@pytest.mark.parametrize("classify", [classifiers.svm, classifiers.decision_tree, classifiers.associative])
def test_classifiers_tell_a_combination_from_its_parts(classify):
    kinds, ecs = np.array([[1, 0, 0], [0, 1, 0], [1, 1, 0]], bool), np.array(["1.1.1.1", "2.7.1.1", "3.1.1.1"], object)
    assert classify(kinds.repeat(20, axis=0), ecs.repeat(20), kinds).tolist() == ecs.tolist()


def test_the_associative_classifier_calls_nothing_without_a_rule():
    training, ecs = np.array([[1, 0]] * 3, bool), np.array(["1.1.1.1"] * 3, object)
    assert classifiers.associative(training, ecs, np.array([[0, 1], [1, 1], [0, 0]], bool)).tolist() == [
        "",
        "1.1.1.1",
        "",
    ]
