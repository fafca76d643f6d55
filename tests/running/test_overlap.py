import itertools
import threading

import pytest

from rmotif.running.overlap import ahead


@pytest.mark.parametrize("depth", [0, 1, 3])
def test_an_error_comes_after_the_items_before_it(depth):
    def items():
        yield from range(10)
        raise ValueError("malformed")

    seen = []
    with ahead(items(), depth) as stream, pytest.raises(ValueError, match="malformed"):
        seen.extend(stream)
    assert seen == list(range(10))


@pytest.mark.parametrize("depth", [1, 3])
def test_an_endless_producer_stays_close_and_stops_with_its_consumer(depth):
    made, threads = itertools.count(), threading.active_count()
    with ahead(made, depth) as stream:
        assert list(itertools.islice(stream, 50)) == list(range(50))
    assert next(made) <= 50 + depth + 1
    assert threading.active_count() <= threads
