import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pytest

import rmotif
from rmotif.motifs.regions import ec_regions
from rmotif.search.hits import HIT
from tests import sample


@pytest.fixture(scope="module")
def rows(trained_path):
    return lambda query: rmotif.open(trained_path).sql(query).to_pylist()


@pytest.fixture(scope="module")
def members(rows):
    by_family = defaultdict(list)
    for member in rows("FROM family_members JOIN families USING (family_id) ORDER BY family_id, rank"):
        member["columns"] = re.sub("[a-z]", "", member["alignment"])
        by_family[member["family_id"]].append(member)
    return by_family


def test_every_enzyme_is_aligned_whole_in_a_family_of_its_own_ec(members):
    seen = set()
    for family in members.values():
        representative = family[0]["columns"]
        for member in family:
            given = sample.reference()[member["protein_id"]]
            assert member["alignment"].replace("-", "").upper() == given["Sequence"]
            assert len(member["columns"]) == member["width"]
            assert "; ".join(member["ecs"]) == given["EC number"]
            pairs = [(a, b) for a, b in zip(member["columns"], representative, strict=True) if a != "-"]
            assert sum(a == b for a, b in pairs) >= 0.45 * len(pairs) >= 0.45 * 0.7 * len(representative)
            seen.add(member["protein_id"])
    assert seen >= {name for name, row in sample.reference().items() if row["EC number"]}
    assert any(not family[0]["ecs"] for family in members.values()), "no decoy family"


def test_a_motifs_regex_matches_every_member_that_spans_it(rows, members):
    checked = 0
    for motif in rows("FROM motifs"):
        for member in members[motif["family_id"]]:
            window = member["columns"][motif["start"] - 1 : motif["start"] + 14]
            if not set(window) & set("-XBZJUO"):
                assert re.fullmatch(motif["regex"], window)
                checked += 1
    assert checked > 10_000


def test_sites_sit_on_the_annotated_residue_and_reach_relatives(rows, members):
    annotated = defaultdict(set)
    for site in rows("SELECT protein_id, start FROM sites"):
        annotated[site["protein_id"]].add(site["start"])
    carried = 0
    for site in rows("FROM family_sites"):
        family = members[site["family_id"]]
        source = next((member for member in family if member["protein_id"] == site["source_id"]), None)
        if source:
            up_to_site = re.match(f"(?:[a-z]*[A-Z-]){{{site['position']}}}", source["alignment"]).group()
            assert len(up_to_site.replace("-", "")) in annotated[site["source_id"]]
        else:
            sequence = sample.reference()[site["source_id"]]["Sequence"]
            column = {member["columns"][site["position"] - 1] for member in family}
            carried += bool(column & {sequence[position - 1] for position in annotated[site["source_id"]]})
    assert carried > 500
    assert not rows(
        "FROM family_sites AS s ANTI JOIN family_motifs AS m ON s.family_id = m.family_id AND position = site"
    )


def test_site_windows_are_centred_even_near_an_end(empty, tmp_path):
    sequence = sample.queries()["A0QHB0"]
    sites = f'ACT_SITE 2; /note="Nucleophile"; ACT_SITE 100; ACT_SITE {len(sequence)}'
    row = {"Entry": "P1", "Sequence": sequence, "Active site": sites}
    empty.load(sample.write_reference(tmp_path / "one.tsv", [row]), batch="one")
    assert empty.sql("SELECT site_group, residues FROM site_windows ORDER BY start").to_pydict() == {
        "site_group": ["active: Nucleophile", "active", "active"],
        "residues": ["------" + sequence[:9], sequence[92:107], sequence[-8:] + "-------"],
    }


def test_site_group_ids_in_rules_are_those_of_the_view(annotator, rows):
    numbered = zip(
        annotator.model.motifs.family_motifs["site_group"].to_pylist(),
        annotator.collector.library.motifs.site_group,
        strict=True,
    )
    in_view = {row["site_group"]: row["site_group_id"] for row in rows("FROM site_groups")}
    assert {name: f"S{number}" for name, number in numbered if name} == in_view


def sites_at(*positions):
    return pa.table({"family_id": [0] * len(positions), "position": positions, "kind": ["active"] * len(positions)})


def test_a_fused_familys_second_ec_gets_what_its_relatives_leave_over():
    hits = np.zeros(1, HIT)
    hits[0] = (0, 1, 500, 10, 300, 0, 290, 0, 0)
    regions = ec_regions([["1.1.1.1", "2.2.2.2"], ["1.1.1.1"]], np.array([700, 300]), hits, sites_at())
    assert regions == [[(10, 300), (300, 700)], [(0, 300)]]
    one_domain = ec_regions([["1.1.1.1", "2.2.2.2"], ["1.1.1.1"]], np.array([320, 300]), hits, sites_at())
    assert one_domain[0] == [(0, 320), (0, 320)]
    no_site_left = ec_regions([["1.1.1.1", "1.1.1.2"], ["1.1.1.1"]], np.array([700, 300]), hits, sites_at(50))
    assert no_site_left[0] == [(10, 300), (0, 700)]


def test_a_number_is_not_confined_to_the_domain_of_one_of_its_subunits():
    """As xanthine dehydrogenase, which is one chain in animals and three in bacteria."""
    ecs, widths = [["1.17.1.4", "1.17.3.2"], ["1.17.1.4"], ["1.17.1.4"]], np.array([1350, 160, 750])
    hits = np.zeros(2, HIT)
    hits[0], hits[1] = (0, 1, 500, 0, 160, 0, 160, 0, 0), (0, 2, 400, 590, 1340, 0, 750, 0, 0)
    assert ec_regions(ecs, widths, hits, sites_at())[0][0] == (0, 1340)
    active = pa.table({"family_id": [0], "position": [1290], "kind": ["active"]})
    assert ec_regions(ecs, widths, hits[:1], active)[0] == [(0, 1350), (0, 1350)]


def test_a_polyproteins_unplaced_number_gets_every_stretch_that_could_hold_it():
    hits = np.zeros(1, HIT)
    hits[0] = (0, 1, 500, 1500, 1600, 0, 100, 0, 0)
    regions = ec_regions([["1.1.1.1", "2.2.2.2"], ["1.1.1.1"]], np.array([2000, 100]), hits, sites_at(1800))
    assert regions[0] == [(1500, 1600), (0, 2000)]


def test_a_relative_that_is_only_a_cofactor_of_its_number_does_not_place_it():
    ecs, hits = [["3.4.21.1", "2.2.2.2"], ["3.4.21.1"], ["3.4.21.1"]], np.zeros(1, HIT)
    hits[0] = (0, 1, 500, 100, 400, 0, 300, 0, 0)
    sites = pa.table({"family_id": [0, 2], "position": [1600, 50], "kind": ["active"] * 2})
    [(start, end), _], *_ = ec_regions(ecs, np.array([2000, 300, 200]), hits, sites)
    assert start < 1600 < end
