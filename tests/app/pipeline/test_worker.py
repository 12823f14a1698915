import time
from threading import Thread

from handcue.app.pipeline.worker import Latest


def test_the_newest_value_wins_and_is_taken_once():
    latest = Latest()
    assert [latest.put(1), latest.put(2), latest.take(), latest.take(), latest.put(3)] == [True, False, 2, None, True]


def test_a_wake_ends_one_wait_even_if_it_comes_first():
    latest = Latest()
    latest.wake()
    latest.wake()
    assert latest.take(None) is None
    started = time.monotonic()
    assert latest.take(0.05) is None and time.monotonic() - started > 0.03


def test_no_last_value_is_lost_between_threads():
    def take_all():
        while 5000 not in taken[-1:]:
            taken.append(latest.take(None))

    latest, taken = Latest(), []
    (taker := Thread(target=take_all, daemon=True)).start()
    for value in range(5001):
        latest.put(value)
    taker.join(20)
    assert taken[-1] == 5000 and taken == sorted(set(taken))
