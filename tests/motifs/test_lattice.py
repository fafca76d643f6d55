import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.motifs.completion import complete, fuzzy_lattice, no_completion
from rmotif.motifs.lattice import Properties, aaindex_properties
from rmotif.motifs.patterns import groups_of, patterns_of
from rmotif.search.alphabet import AMINO_ACIDS, ANY, group_of, residues_of

groups = st.sets(st.sampled_from(AMINO_ACIDS), min_size=1, max_size=8).map(lambda residues: group_of("".join(residues)))
contexts = st.lists(st.sampled_from(aaindex_properties().ids), min_size=1, max_size=6).map(aaindex_properties().context)


def within(part, whole):
    return part & ~whole == 0


def test_the_papers_group_gains_isoleucine_and_leucine():
    context = aaindex_properties().context(["KYTJ820101", "BIGC670101"])
    f, m, v = (context.concept(group_of(residue)) for residue in "FMV")
    assert residues_of(context.join(context.join(f, m), v).extent) == "FILMV"
    assert context.close(np.array([group_of("FMV")])).tolist() == [group_of("FMVIL")]


def test_properties_are_scaled_from_zero_to_one():
    degrees = aaindex_properties().context(["KYTJ820101"]).degrees[:, 0]
    # Kyte and Doolittle: arginine -4.5, alanine 1.8, isoleucine 4.5.
    assert [degrees[AMINO_ACIDS.index(residue)] for residue in "RAI"] == pytest.approx([0, 0.7, 1])


@given(contexts, groups, st.data())
def test_the_derivation_operators_form_a_galois_connection(context, group, data):
    count = context.degrees.shape[1]
    intent = np.array(data.draw(st.lists(st.floats(0, 0.6), min_size=count, max_size=count)))
    assert within(group, context.extent(intent)) == (intent <= context.intent(group)).all()


@given(contexts, groups, groups)
def test_closure_is_extensive_monotone_and_idempotent(context, group, more):
    closed = context.concept(group).extent
    assert within(group, closed)
    assert within(closed, context.concept(group | more).extent)
    assert context.concept(closed).extent == closed


@given(contexts, groups, groups, groups)
def test_join_and_meet_obey_the_lattice_laws(context, first, second, third):
    a, b, c = map(context.concept, (first, second, third))
    for one, other in ((context.join, context.meet), (context.meet, context.join)):
        assert one(a, a) == a
        assert one(a, b) == one(b, a)
        assert one(one(a, b), c) == one(a, one(b, c))
        assert one(a, other(a, b)) == a
    assert context.join(a, b) == context.concept(first | second)


@given(contexts, st.lists(groups, min_size=1))
def test_closing_many_groups_equals_closing_each(context, many):
    assert context.close(np.array(many)).tolist() == [context.concept(group).extent for group in many]


@pytest.mark.parametrize("cut", [0.8, 0.9, 0.95])
def test_the_largest_cluster_is_the_largest_set_linked_by_strong_correlations(cut):
    everything = aaindex_properties()
    properties = Properties(everything.ids[:200], everything.values[:, :200])
    linked = np.abs(np.corrcoef(properties.values.T)) >= cut
    for _ in range(8):
        linked = linked.astype(float) @ linked > 0
    assert len(properties.spanning_tree()) == 199
    cluster = properties.largest_cluster(cut)
    assert len(cluster) == linked.sum(axis=1).max()
    assert cluster == [properties.ids[i] for i in np.flatnonzero(linked[properties.ids.index(cluster[0])])]


def test_invariant_columns_stay_and_diverse_ones_become_x():
    observed = np.array([group_of("C"), group_of("FMV"), group_of("ACDEFGHIKLMN"), 0], np.uint32)
    assert complete(observed, fuzzy_lattice(0.96)).tolist() == [group_of("C"), group_of("FILMV"), ANY, ANY]
    assert complete(observed, no_completion).tolist() == [group_of("C"), group_of("FMV"), ANY, ANY]


@given(st.lists(st.lists(groups | st.just(ANY), min_size=15, max_size=15), min_size=1, max_size=4))
def test_patterns_spell_out_their_groups_and_read_back(rows):
    def spelled(group):
        residues = residues_of(group)
        return "x" if group == ANY else residues if len(residues) == 1 else f"[{residues}]"

    patterns = patterns_of(np.array(rows, np.uint32))
    assert patterns.to_pylist() == ["".join(map(spelled, row)) for row in rows]
    assert groups_of(patterns).tolist() == rows
