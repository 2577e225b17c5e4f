import pytest

from core.parallel import on_two_threads
from core.progress import Cancelled, advance, watched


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
