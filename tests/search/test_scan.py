"""The seeded scan against slow, obvious ways to do the same."""

import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.motifs.library import GROUP_FLOOR
from rmotif.search.alphabet import AMINO_ACIDS, BLOSUM62, SCORED, UNKNOWN, encode
from rmotif.search.banded import profile_for
from rmotif.search.linking import link
from rmotif.search.masking import masked
from rmotif.search.profiles import alignments_of, profile_base, summarise
from rmotif.search.scan import scan
from rmotif.search.screening import prepare, rough_score
from rmotif.search.seeds import look_up, look_up_for
from rmotif.search.sensitivity import THOROUGH
from rmotif.search.words import LETTER_OF, QUERY_BLANK, SEED_OFFSETS, SPAN, find_flanks, find_words
from tests import sample


@pytest.fixture(scope="module")
def library(annotator):
    return annotator.collector.library


@pytest.fixture(scope="module")
def places(library):
    buckets = np.split(library.seeds.entries, np.unique(library.seeds.first_entry))[1:-1]
    return np.concatenate([bucket[len(bucket) // 2 :] for bucket in buckets]).astype(np.int64)


def profile_of(library, family, scores=None):
    first_column = library.alignments.first_column
    width, base = first_column[family + 1] - first_column[family], profile_base(first_column, family)
    scores = library.columns.profile if scores is None else scores
    return scores[base : base + SCORED * width].reshape(SCORED, width).astype(int)


def smith_waterman(sequence, profile):
    """The best local score over the whole matrix, with gaps costing 11 + length."""
    steps = np.arange(profile.shape[1] + 1)
    row = inserting = np.zeros(len(steps), int)
    best = 0
    for residue in sequence:
        inserting = np.maximum(inserting - 1, row - 12)
        row = np.maximum(np.append(0, row[:-1] + profile[residue]), inserting).clip(0)
        row = np.maximum(row, np.maximum.accumulate(row + steps) - steps - 11)
        best = max(best, row.max())
    return best


def test_the_best_family_is_that_of_an_exhaustive_search(annotator, library):
    enzymes = [sequence for name, sequence in sample.queries().items() if sample.answers()[name]]
    # Families of every EC number, end to end, with columns between them that nothing can cross.
    wall = np.full((SCORED, 1), -10_000)
    families = len(annotator.model.motifs.families)
    for sequence in sorted(enzymes, key=len)[:16:4]:
        queries = encode(pa.array([sequence]))
        best = scan(library.targets, queries).hits[0]
        short_enough = [f for f in range(families) if profile_of(library, f).shape[1] < 3 * len(sequence)]
        everything = np.hstack([part for f in short_enough for part in (profile_of(library, f), wall)])
        assert best["score"] == smith_waterman(queries.residues, everything)


def test_rescoring_in_a_band_loses_little_and_invents_nothing(library):
    queries = encode(pa.array(list(sample.queries().values())[:60]))
    hits = scan(library.targets, queries).hits
    sequences = np.split(queries.residues, queries.offsets[1:-1])
    exact = np.array([smith_waterman(sequences[hit["query"]], profile_of(library, hit["family"])) for hit in hits])
    assert len(hits) > 60
    assert (hits["score"] <= exact).all()
    assert np.mean(hits["score"] == exact) > 0.6
    assert hits["score"].sum() > 0.97 * exact.sum()


@given(st.sampled_from(list(sample.queries().values())), st.integers(5, 9), st.integers(1, 6))
def test_the_index_returns_exactly_the_seeds_with_matching_flanks(library, places, protein, least, stride):
    letters = LETTER_OF[encode(pa.array([protein[:120]])).residues]
    work = look_up_for(0, len(letters))
    find_words(letters, work.words)
    find_flanks(letters, QUERY_BLANK, work.flanks)
    count = look_up(library.seeds, work.words[: max(len(letters) - SPAN + 1, 0)], 0, stride, least, work)

    family, column = places >> 32, places & 0xFFFFFFFF
    first_column, theirs = library.alignments.first_column, library.columns.letter
    starts, expected = first_column[family] + column, set()
    first_letters = theirs[starts].astype(int) * 16 + theirs[starts + 1]
    for position in range(0, len(letters) - SPAN + 1, stride):
        entries = np.flatnonzero(first_letters == int(letters[position]) * 16 + int(letters[position + 1]))
        for offset in SEED_OFFSETS:
            entries = entries[theirs[starts[entries] + offset] == letters[position + offset]]
        for entry in entries:
            own = theirs[first_column[family[entry]] : first_column[family[entry] + 1]]
            around = [(position + step, column[entry] + step) for step in (*range(-8, 0), *range(8, 16))]
            if sum(0 <= i < len(letters) and 0 <= j < len(own) and letters[i] == own[j] for i, j in around) >= least:
                expected.add((position, family[entry], column[entry]))
    assert set(work.matches[:count][["position", "family", "column"]].tolist()) == expected


def test_completed_groups_lift_the_scores_of_residues_that_no_member_has(annotator, library):
    tables = annotator.model.motifs
    plain = summarise(alignments_of(tables.families["width"].to_numpy(), tables.family_members), 1)
    lifted = 0
    for key, family in list(enumerate(tables.family_motifs["family_id"].to_pylist()))[::10]:
        before, after = profile_of(library, family, plain.profile), profile_of(library, family)
        for column, group in enumerate(library.motifs.groups[key].tolist(), library.motifs.start[key]):
            seen = int(plain.observed[library.alignments.first_column[family] + column])
            for residue in range(20):
                if group.bit_count() < 20 and (group & ~seen) >> residue & 1:
                    assert after[residue, column] == max(before[residue, column], GROUP_FLOOR)
                    lifted += after[residue, column] > before[residue, column]
    assert lifted > 100


def test_linking_finds_the_part_of_a_family_that_lies_beyond_a_long_insertion(library):
    family = int(np.argmax(np.diff(library.alignments.first_column)))
    whole = library.columns.consensus[library.alignments.first_column[family] :][: profile_of(library, family).shape[1]]
    insertion = np.random.default_rng(0).integers(20, size=400, dtype=np.uint8)
    query = np.concatenate((whole[:-90], insertion, whole[-90:]))
    queries = encode(pa.array(["".join(AMINO_ACIDS[code] for code in query)]))
    found = scan(library.targets, queries)
    linked = link(library.targets, queries, found, np.ones(1, bool))
    assert found.hits[0]["end"] < len(whole)
    assert linked.hits[0][["family", "end", "end_column"]].tolist() == (family, len(query), len(whole))
    assert link(library.targets, queries, found, np.zeros(1, bool)).hits.tolist() == found.hits.tolist()


def test_linked_segments_follow_one_another_within_query_and_family(library):
    random = np.random.default_rng(0)
    pieces = ["".join(random.permutation(re.findall(".{1,70}", text))) for text in sample.queries().values()]
    queries = encode(pa.array([*pieces, *sample.queries().values()]))
    found = scan(library.targets, queries, THOROUGH)
    linked = link(library.targets, queries, found, np.ones(len(queries.offsets) - 1, bool))
    assert linked.hits["score"].sum() > found.hits["score"].sum()
    for hit in linked.hits:
        segments = linked.segments[hit["first_segment"] : hit["end_segment"]]
        starts, ends = segments[:, :2], segments[:, :2] + segments[:, 2:]
        limits = np.diff(queries.offsets)[hit["query"]], profile_of(library, hit["family"]).shape[1]
        assert (starts[1:] >= ends[:-1]).all() and (starts >= 0).all() and (ends <= limits).all()
        assert (*starts[0], *ends[-1]) == hit[["start", "first_column", "end", "end_column"]].tolist()


@given(st.sampled_from(list(sample.queries().values())), st.integers(0, 1000), st.integers(-6, 6))
def test_a_rough_score_is_near_the_exact_one(protein, seed, gap):
    random, query = np.random.default_rng(seed), encode(pa.array([protein[:100]])).residues
    middle = len(query) // 2
    target = np.where(random.random(len(query)) < 0.5, query, random.integers(20, size=len(query))).astype(np.uint8)
    target = np.concatenate((target[:middle], target[middle + gap :]))
    padded, profile = np.empty(200, np.uint8), profile_for(200)
    prepare(query, padded, profile)
    exact = smith_waterman(query, BLOSUM62[:SCORED, target].astype(int))
    assert exact - 25 - 6 * abs(gap) <= rough_score(profile, len(query), target, middle, 0) <= exact + 8


@given(st.text(AMINO_ACIDS, min_size=1, max_size=30))
def test_masking_hides_a_repeat_and_spares_the_enzyme_beside_it(unit):
    enzyme = sample.queries()["A0QHB0"]
    hidden = masked(encode(pa.array([enzyme + (unit * 150)[:150], enzyme]))).residues == UNKNOWN
    assert hidden[len(enzyme) :][:150].mean() > 0.8
    assert hidden[: len(enzyme)].sum() < 12 and not hidden[len(enzyme) + 150 :].any()
