"""Work on two threads."""

import numpy as np
import pytest

from core import Dataset, fit
from core.progress import Cancelled, advance, each_on_two_threads, on_two_threads, watched
from tests.making import EVERY_MODEL, clouds


def test_the_results_of_both_threads_come_back_in_order():
    assert on_two_threads(list, range(9)) == [[0, 1, 2, 3], [4, 5, 6, 7, 8]]
    assert on_two_threads(list, range(3)) == [[0, 1, 2]]


def test_an_error_on_the_second_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        on_two_threads(lambda items: [1 / (8 - item) for item in items], range(9))


def test_cancelling_stops_both_threads():
    finished = []

    def work(items):
        for _ in range(10**7):
            advance(0)
        finished.append(items)

    def cancel(_fraction):
        raise Cancelled

    with pytest.raises(Cancelled), watched(cancel):
        on_two_threads(work, range(8))
    assert not finished


def test_items_come_back_in_order_and_few_are_taken_ahead():
    items = iter(range(100))
    squares = each_on_two_threads(lambda item: item**2, items)
    assert [next(squares) for _ in range(5)] == [0, 1, 4, 9, 16]
    assert next(items) < 10
    assert list(squares)[-1] == 99**2


def test_an_error_in_one_item_comes_after_the_results_before_it():
    results = each_on_two_threads(lambda item: 6 // (3 - item), range(9))
    assert [next(results) for _ in range(3)] == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)


@pytest.mark.parametrize("spec", EVERY_MODEL.values(), ids=EVERY_MODEL)
def test_many_rows_get_the_answers_that_they_get_a_few_at_a_time(spec):
    X, y = clouds(rows=60, features=8, classes=2)
    model = fit(Dataset.from_arrays(X, y), spec)
    rows = np.random.default_rng(0).normal(size=(80_000, 8))
    rows[-3, 0], rows[-2, 1] = np.nan, 1e200  # a gap and an overflow, both on the second thread
    pieces = [model.posterior(piece) for piece in np.split(rows, 10)]
    np.testing.assert_allclose(model.posterior(rows), np.vstack(pieces), rtol=1e-9, atol=1e-12)
