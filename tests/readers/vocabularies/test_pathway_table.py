import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif.errors import InputError
from rmotif.readers.source import Source

CLEAN = "pathway\tstep\tec\nmine\t1\t1.1.1.1; 1.1.1.2\nmine\t2\t2.7.1.-\n"


def read(file, text):
    file.write_bytes(text.encode())
    return [(step.pathway_id, step.step, step.ecs) for step in Source(file).read()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "My pathways\r\n\r\nPathway,Step,Alternative ECs\r\nmine,1,1.1.1.1,1.1.1.2\r\n,,\r\nMine.,2,EC 2.7.1\r\n",
        '\ufeff"EC numbers";"Pathway name";"Step";"Notes"\n"1.1.1.1 or 1.1.1.2";mine;oxidise;\n2.7.1.-;mine;kinase;x',
        "# pathway\tstep\tecs\nmine\t1\t1.1.1.1\n# a remark\nmine\t1.0\t1.1.1.2|1.1.1.1\nmine\t02\t2.7.1.-\t\n",
    ],
)
def test_a_table_as_people_type_it(tmp_path, text):
    assert read(tmp_path / "p", text) == [("mine", 1, ["1.1.1.1", "1.1.1.2"]), ("mine", 2, ["2.7.1.-"])]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 12), st.integers(1, 9)), min_size=1))
def test_rows_in_any_order_gather_into_steps(tmp_path_factory, rows):
    text = "pathway,step,ec\n" + "".join(f"{name},{step},1.1.1.{n}\n" for name, step, n in rows)
    steps = read(tmp_path_factory.getbasetemp() / "rows.csv", text)
    assert sorted((name, step, int(ec[6:])) for name, step, ecs in steps for ec in ecs) == sorted(set(rows))


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        (CLEAN + "mine\t3\t1.1.1.x\n", 4, "not an EC number"),
        (CLEAN + "mine\t3\n", 4, "no EC number"),
        (CLEAN + "\t3\t1.1.1.1\n", 4, "names no pathway"),
        (CLEAN + "mine\t\t1.1.1.1\n", 4, "names no step"),
        (CLEAN + "mine\t3\t1.1.1.1 + 1.1.1.2\n", 4, "are alternatives"),
        ("pathway\tec\nmine\t1.1.1.1\n", 1, "no step column"),
        ("title\npathway\tstep\nmine\t1\n", 2, "no EC column"),
        ("pathway_id,pathway,step,ec\na,one,1,1.1.1.1\na,two,1,1.1.1.1\n", 3, "already stands for 'one'"),
        ("pathway,step,ec\n", None, "no steps"),
    ],
)
def test_a_malformed_table_is_refused_with_its_line(tmp_path, text, line, problem):
    with pytest.raises(InputError, match=problem) as refusal:
        read(tmp_path / "p", text)
    assert refusal.value.line == line


def test_a_file_replaces_its_own_pathways_and_those_that_it_redefines(empty, tmp_path):
    def load(name, *rows):
        (tmp_path / name).write_text("\n".join(["pathway,step,ec", *rows]))
        empty.load(tmp_path / name)
        return empty.sql("SELECT pathway || given_ecs[1][-1] AS it FROM pathway_definitions ORDER BY it")[
            "it"
        ].to_pylist()

    load("first", "a,1,1.1.1.1", "b,1,1.1.1.1")
    assert load("second", "b,1,1.1.1.2", "c,1,1.1.1.2") == ["a1", "b2", "c2"]
    assert load("second", "b,1,1.1.1.3") == ["a1", "b3"]
    with pytest.raises(InputError):
        load("first", "d,1,wrong")
    assert load("third", "e,1,1.1.1.4") == ["a1", "b3", "e4"]
