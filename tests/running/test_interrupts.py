import signal
from contextlib import suppress

import pytest

import rmotif
from rmotif.cli.console import TerminalProgress
from rmotif.interrupts import plain_interrupts
from rmotif.store.connection import scratch, transaction
from tests.running.helpers import AfterProteins, batch_states


@pytest.fixture(autouse=True)
def usual_handler():
    """Tests that a script starts in the background inherit an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def press_unheard():
    with suppress(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


class InterruptedRows:
    def __arrow_c_stream__(self, requested_schema=None):
        signal.raise_signal(signal.SIGINT)


def test_ctrl_c_while_duckdb_calls_python_is_still_ctrl_c():
    with scratch() as connection, pytest.raises(KeyboardInterrupt), plain_interrupts():
        connection.register("incoming", InterruptedRows())
        connection.execute("FROM incoming").fetchall()


@pytest.mark.parametrize("store", [True, False])
def test_ctrl_c_that_a_library_discards_still_ends_a_run(trained, many, tmp_path, store):
    database, output = rmotif.open(trained.path, progress=AfterProteins(500, press_unheard)), tmp_path / "calls.tsv"
    with pytest.raises(KeyboardInterrupt):
        database.annotate(many, chunk_size=100, store=store, output=output)
    assert not output.exists()
    assert [state for _, state, _ in batch_states(trained)] == ["unfinished"] * store
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert trained.annotate(many, chunk_size=100, store=store).resumed == 500 * store


def test_ctrl_c_that_a_library_discards_commits_nothing():
    with scratch() as connection:
        with pytest.raises(KeyboardInterrupt), plain_interrupts(), transaction(connection):
            connection.execute("CREATE TABLE half_done (n INTEGER)")
            press_unheard()
        assert connection.execute("SHOW TABLES").fetchall() == []


def test_ctrl_c_that_a_library_discards_ends_a_commands_step():
    steps, progress = [], rmotif.open(progress=TerminalProgress()).progress
    with pytest.raises(KeyboardInterrupt), plain_interrupts(), progress.task("Training") as advance:
        press_unheard()
        for step in range(3):
            steps.append(step)
            advance(1)
    assert steps == [0]


def test_a_callers_own_handler_is_left_alone():
    heard = []
    signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
    with scratch() as connection, plain_interrupts(), transaction(connection):
        signal.raise_signal(signal.SIGINT)
    assert heard == [signal.SIGINT]
