import pytest

from rmotif.interrupts import plain_interrupts
from rmotif.store.connection import scratch


class InterruptedRows:
    def __arrow_c_stream__(self, requested_schema=None):
        raise KeyboardInterrupt


def test_ctrl_c_while_duckdb_calls_python_is_still_ctrl_c():
    with scratch() as connection, pytest.raises(KeyboardInterrupt), plain_interrupts():
        connection.register("incoming", InterruptedRows())
        connection.execute("FROM incoming").fetchall()
