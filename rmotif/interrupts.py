"""Ctrl-C is a KeyboardInterrupt wherever it lands."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def plain_interrupts() -> Iterator[None]:
    """DuckDB turns Ctrl-C into a RuntimeError during a statement, and into its own error while it calls Python."""
    try:
        yield
    except Exception as error:
        is_duckdbs = type(error).__module__.lstrip("_").startswith("duckdb")
        if str(error) == "Query interrupted" or (is_duckdbs and "KeyboardInterrupt" in str(error)):
            raise KeyboardInterrupt from None
        raise
