import io

import pytest

from rmotif.cli.console import show_table


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "unknown")

    def drawn(header, rows):
        show_table(header, rows, file=(file := Terminal()))
        lines = file.getvalue().splitlines()
        assert max(map(len, lines)) <= 80
        return [line.split() for line in lines]

    return drawn


def test_long_text_wraps_while_ids_stay_whole(drawn):
    lines = drawn(["id", "name", "ec"], [["sp|P0A877|TRPA_ECOLI", "a long name " * 12, "4.2.1.20"]])
    assert (lines[0], lines[2][0], lines[2][-1]) == (["id", "name", "ec"], "sp|P0A877|TRPA_ECOLI", "4.2.1.20")


def test_too_many_columns_become_records(drawn):
    header = [f"column{n}" for n in range(20)]
    lines = drawn(header, [[None, *(f"[value{n}]" for n in range(1, 20))]])
    assert lines == [[f"column{n}", f"[value{n}]"] for n in range(1, 20)]
