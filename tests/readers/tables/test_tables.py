import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmotif import ec
from rmotif.errors import InputError
from tests.readers.support import A, B, C, read

CLEAN = f"id\tsequence\tEC\n001\t{A}\t1.1.1.1; 2.7.1.-\nNA\t{B}\t\n"


@pytest.mark.parametrize(
    "text",
    [
        f'\ufeffID,Sequence,EC number\r\n001,{A},"1.1.1.1, 2.7.1"\r\nNA,{B},\r\n',
        f'Enzyme, sequence\n;;\nec;Protein ID;note;SEQUENCE;\n"ec:1.1.1.1;EC 2.7.1.-";001;;{A};\n;;;;\n-;NA;;{B};\n',
        f'"id", "sequence", "EC"\n"001", "{A[:60]}\n{A[60:]}", "1.1.1.1 2.7.1.-"\n"NA", "{B}", "NA"\n',
        f"id\tsequence\tEC\n001\t{A}\t1.1.1.1\n001\t{A}\t2.7.1.-\nid\tsequence\tEC\nNA\t{B}\n",
        f'id\tnote\tsequence\tEC 1\tEC 2\n001\t"odd" one\t{A}\t1.1.1.1\t2.7.1.-\nNA\t"open\t{B}\t\t\n',
        f"id;sequence;EC\n001;{A};1.1.1.1; 2.7.1.-\nNA;{B};\n",
        f"id,sequence,EC,,\n001,{A},1.1.1.1,2.7.1.-,checked\nNA,{B},,2,\n",
    ],
    ids=[
        "Excel CSV",
        "title, semicolons, order",
        "all quoted",
        "a row per EC",
        "bare quotes, two EC columns",
        "ECs past the last column",
        "ECs in unnamed columns",
    ],
)
def test_tables_as_people_save_them(write, text):
    clean = read(write(CLEAN))
    assert clean.ecs == [("001", "1.1.1.1"), ("001", "2.7.1.-")]
    assert read(write(text)).rows == clean.rows


def workbook(*rows, change=None):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Enzymes")
    for row in rows:
        sheet.append(row)
    if change:
        change(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_gives_the_same_rows(write):
    def show_zeros(sheet):
        sheet["B4"].number_format = "000"

    rows = [["Our enzymes"], [], ["EC", "ID", "Sequence"], ["EC 1.1.1.1, 2.7.1", 1, A], [], [None, "NA", B]]
    assert read(write(workbook(*rows, change=show_zeros))).rows == read(write(CLEAN)).rows


def test_ids_stay_text(write):
    ids = ["NA", "001", "1e5", "=A1", "<b>", "x'); --"]
    rows = [["id", "sequence", "ec"], *([name, A, "1.1.1.1"] for name in ids)]
    for content in (workbook(*rows), "\n".join(map(",".join, rows))):
        assert read(write(content)).column("protein_id") == ids


@pytest.mark.parametrize(
    ("value", "cause"),
    [(datetime.date(2001, 1, 1), "is a date"), (36892, "is a date"), (3.1, "is a number"), ("=D1", "not an EC")],
)
def test_a_converted_ec_names_its_cell(write, value, cause):
    with pytest.raises(InputError, match=f"cell C3 of sheet 'Enzymes'.*{cause}"):
        read(write(workbook(["id", "sequence", "EC"], ["a", A, "1.1.1.1"], ["b", B, value])))


def test_a_damaged_or_hostile_workbook_is_refused(write):
    content = workbook(["id", "sequence", "EC"], ["a", A, "1.1.1.1"])
    with pytest.raises(InputError, match="truncated"):
        read(write(content[:-100]))
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet'))
    with pytest.raises(InputError, match="entities"):
        read(write(changed.getvalue()))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"c\t{C}\t1.1.1.1-", "'1.1.1.1-' is not an EC number"),
        (f"c\t{C}\t1.1.-.1", "'1.1.-.1' is not an EC number"),
        (f"c\t{C}\t01.01.2001", "cell C4.*is a date"),
        (f"\t{C}\t1.1.1.1", "cell A4.*has no id"),
        (f"c\t{C}\t1.1.1.1\ta remark", "the header has 3 columns and this row has 4"),
        ("Error encountered when streaming data.", "this row has 1"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_row_names_its_line(write, row, message):
    with pytest.raises(InputError, match=f"line 4: .*{message}"):
        read(write(CLEAN + row))


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("Entry\tActive site\tEC number", "no Sequence column; its columns are 'Entry', 'Active site', 'EC number'"),
        ("protein_id\tec\tconfidence", "no Sequence column"),
        ("sequence\tEC\tnotes", "no id column"),
        ("id\tsequence\tSequence", "two columns are named"),
    ],
)
def test_a_bad_header_is_named(write, header, message):
    with pytest.raises(InputError, match=message):
        read(write(f"{header}\na\tb\tc\n"))


def test_flags_are_understood_or_refused(write):
    table = f"id,sequence,Reviewed,Fragment\na,{A},Unreviewed.,YES\nb,{B},,\n"
    assert read(write(table)).column("reviewed", "fragment") == [(False, True), (None, False)]
    with pytest.raises(InputError, match=r"line 2: cell D2.*'maybe'"):
        read(write(table.replace("YES", "maybe")))


@pytest.mark.parametrize("text", ["1/1/2001", "2001-01-01 00:00:00", "1-Jan", "Jan-01", "01.02.03", "2.7.2011"])
def test_dates_are_told_from_ec_numbers(text):
    with pytest.raises(ec.BadEc, match="is a date"):
        ec.parse(text)


@pytest.mark.parametrize("text", ["8.1.1.1", "1.1.1.1.1", "1..1.1", "1.n1.1.1", "kinase", "1,1,1,1", "1.1.1.1 2"])
def test_other_text_is_no_ec_number(text):
    with pytest.raises(ec.BadEc):
        ec.parse(text)


field = st.integers(1, 99).map(str)
numbers = st.tuples(st.integers(1, 7).map(str), field, field, field | field.map("n{}".format), st.integers(2, 4))


@given(st.lists(numbers, min_size=1), st.sampled_from(["", "EC ", "ec:", "E.C. "]), st.sampled_from(["; ", ",", " "]))
def test_any_spelling_of_several_numbers_is_normalised(given, prefix, separator):
    text = separator.join(prefix + ".".join(fields[:known]) for *fields, known in given)
    expected = [".".join(fields[:known]) + ".-" * (4 - known) for *fields, known in given]
    assert ec.parse(text) == tuple(dict.fromkeys(expected))


def test_a_uniprot_export_that_stops_in_the_middle_of_a_row_is_refused(empty, tmp_path):
    whole = f"Entry\tEntry Name\tSequence\tEC number\nP1\tA_B\t{A}\t1.1.1.1\nP2\tC_D\t{A}\t2.2.2.2\n"
    (tmp_path / "cut.tsv").write_text(whole[:-50])
    with pytest.raises(InputError, match=r"line 3.*stops in the middle"):
        empty.load(tmp_path / "cut.tsv", batch="cut")
    (tmp_path / "unended.tsv").write_text(whole[:-1])
    assert empty.load(tmp_path / "unended.tsv", batch="whole").enzymes == 2


@pytest.mark.parametrize("columns", [["id", "sequence", "EC"], ["id", "EC", "sequence"]])
def test_an_ec_beyond_the_last_named_column_is_kept(write, columns):
    first, second = {"id": "001", "sequence": A, "EC": "1.1.1.1"}, {"id": "NA", "sequence": B, "EC": ""}
    rows = [columns, [*map(first.get, columns), "", "2.7.1.-", "checked"], [*map(second.get, columns), "2", "", ""]]
    saved_as_csv = "".join(",".join(row + [""] * (6 - len(row))) + "\n" for row in rows)
    assert read(write(workbook(*rows))).rows == read(write(saved_as_csv)).rows == read(write(CLEAN)).rows


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("rows_before", [0, 4000], ids=["at the top", "after a megabyte"])
def test_excels_encodings(write, encoding, rows_before):
    name = "prot\u00e9ine kinase \u00b5 \u2013 \u201cA\u201d"
    rows = ["id\tdescription\tsequence", *(f"p{i}\tx\t{A}" for i in range(rows_before)), f"L_1\t{name}\t{B}"]
    found = read(write("\r\n".join(rows).encode(encoding)))
    assert found.column("protein_id", "description", "sequence")[rows_before:] == [("L_1", name, B)]


@pytest.mark.parametrize("name", ["deleted", "Deleted.", "merged", "Merged into P1.", ""])
def test_obsolete_entries_are_left_out_and_counted(write, name):
    table = f"Entry\tReviewed\tProtein names\tSequence\nP1\treviewed\tDeleted in cancer\t{A}\nP2\t\t{name}\t\n"
    found = read(write(table))
    assert found.column("protein_id") == ["P1"]
    assert found.notes[0].endswith("obsolete entries, left out: 1.")


def test_a_gene_without_a_name_is_not_named_after_its_locus_tag(write):
    genes = {"a": "trpA BSU22630", "b": "BSU22640", "c": "MBR_12 x", "d": "H4C1; H4C2 H4/I", "e": ""}
    table = "Entry\tGene Names\tSequence\n" + "".join(f"{name}\t{cell}\t{A}\n" for name, cell in genes.items())
    assert read(write(table)).column("gene") == ["trpA", None, None, "H4C1", None]
