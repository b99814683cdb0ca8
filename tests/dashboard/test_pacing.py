import pytest

from mvbounds.dashboard.running.pacing import Pacer


def test_thirty_eager_visitors_get_a_fifth_of_the_time_between_them():
    now, worked = [0], []

    def draw():
        now[0] += 2
        worked.append(2)

    pacer = Pacer(lambda: now[0])
    while now[0] < 100:
        for _ in range(30):
            pacer.try_to(draw)
        now[0] += 1
    assert sum(worked) == 20


def test_work_is_skipped_while_other_work_runs():
    pacer, inner = Pacer(lambda: 0), []
    assert pacer.try_to(lambda: inner.append(pacer.try_to(pytest.fail)))
    assert inner == [False]


def test_work_that_is_interrupted_lets_the_next_one_in():
    pacer = Pacer(lambda: 0)
    with pytest.raises(ZeroDivisionError):
        pacer.try_to(lambda: 1 / 0)
    assert pacer.try_to(list)
