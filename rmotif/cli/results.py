"""Prints a query's rows as they arrive, so that a result of any size fits in memory."""

import sys
from collections.abc import Iterator, Sequence

from duckdb import DuckDBPyRelation

from rmotif.cli.console import fits_terminal, say, show_table

_ROWS_AT_ONCE = 50_000
_SHORT = 1_000
_RECORDS = 50  # Rows that are too wide for the terminal take a line for each column.
_FLOATS = {"float", "double"}
_NUMBERS = {"tinyint", "smallint", "integer", "bigint", "hugeint", "decimal", *_FLOATS}


def print_rows(rows: DuckDBPyRelation, format: str) -> None:
    if format == "json":
        _print_json(rows)
    elif format != "table":
        _print_delimited(rows, format)
    elif rows.columns == ["explain_key", "explain_value"]:
        print(*(plan for _, plan in rows.fetchall()))
    else:
        _print_table(rows)
    sys.stdout.flush()


def _print_table(rows: DuckDBPyRelation) -> None:
    """Most results are short, and are fetched without the cost of importing Arrow. A long one is a table per page."""
    text = rows.project("columns(*)::VARCHAR")
    first = text.limit(_SHORT + 1).fetchall()
    if sys.stdout.isatty():
        show_first(rows.columns, first)
    elif len(first) <= _SHORT:
        show_table(rows.columns, first)
    else:
        for page in _pages(text):
            show_table(rows.columns, page)


def show_first(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """As many rows as one would scroll through."""
    fits = fits_terminal(header, rows[:_SHORT])
    most = _SHORT if fits else _RECORDS
    show_table(header, rows[:most])
    if len(rows) > most:
        say(f"These are the first {most:,} rows. For all, pass --format tsv{'' if fits else ', or fewer columns'}.")


def _print_delimited(rows: DuckDBPyRelation, format: str) -> None:
    import pyarrow as pa

    from rmotif.writers.tables import open_table

    # In CSV a number stays one, or -1 would be taken for a formula.
    cells = [cell if format == "csv" and kind in _NUMBERS else f"{cell}::VARCHAR" for cell, kind in _cells(rows)]
    reader = rows.project(", ".join(cells)).to_arrow_reader(_ROWS_AT_ONCE)
    schema = pa.schema(zip(rows.columns, reader.schema.types, strict=True))
    with open_table(sys.stdout.buffer, format, schema) as write:
        for batch in reader:
            write(pa.Table.from_arrays(batch.columns, schema=schema))


def _print_json(rows: DuckDBPyRelation) -> None:
    """An array of objects, one to a line. JSON has no NaN or infinity, so those are null."""
    cells = [f"if(isfinite({cell}), {cell}, NULL)" if kind in _FLOATS else cell for cell, kind in _cells(rows)]
    names = [name.replace('"', '""') for name in rows.columns]
    named = rows.project(", ".join(f'{cell} AS "{name}"' for cell, name in zip(cells, names, strict=True)))
    separator = "["
    for page in _pages(named.set_alias("rmotif_row").project("to_json(rmotif_row)")):
        sys.stdout.write(separator + ",\n ".join(line for (line,) in page))
        separator = ",\n "
    print("[]" if separator == "[" else "]")


def _cells(rows: DuckDBPyRelation) -> list[tuple[str, str]]:
    """Each column's type, and a reference to it by position, since names may repeat."""
    return [(f"#{place}", kind.id) for place, kind in enumerate(rows.types, 1)]


def _pages(rows: DuckDBPyRelation) -> Iterator[list[tuple]]:
    for batch in rows.to_arrow_reader(_ROWS_AT_ONCE):
        yield list(zip(*(column.to_pylist() for column in batch.columns), strict=True))
