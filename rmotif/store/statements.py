"""The statements that Python runs, read from sql/."""

from functools import cache

from rmotif.bundled import SQL


@cache
def statement(name: str) -> str:
    """The text of sql/<name>.sql, such as `statement("training/reference")`."""
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")
