import threading
import time
from concurrent.futures import wait
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds import LimitError
from mvbounds.dashboard.running.cache import ByteCache
from mvbounds.dashboard.running.pool import JobPool
from mvbounds.dashboard.running.weighing import parts_of
from mvbounds.datasets.checked import checked

PATIENCE = 30  # only ever waited for in full by a test that fails


def until(event):
    def work(progress):
        while not event.wait(0.001):
            progress(0.5)
        return "done"

    return work


def test_equal_requests_compute_once():
    pool, go, calls = JobPool(2), threading.Event(), []
    with (
        pool.attend("k", lambda p: calls.append(1) or until(go)(p)) as first,
        pool.attend("k", lambda p: calls.append(2)) as second,
    ):
        go.set()
        assert [job.future.result(PATIENCE) for job in (first, second)] == ["done"] * 2
        assert calls == [1]


def test_work_past_the_slots_is_queued_and_past_the_limit_refused(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_JOBS", "3")
    pool, go = JobPool(1, turn=PATIENCE), threading.Event()
    with (
        pool.attend(1, until(go)) as a,
        pool.attend(2, until(go)) as b,
        pool.attend(3, until(go)) as c,
    ):
        assert [pool.place_in_queue(job) for job in (a, b, c)] == [None, 1, 2]
        with pytest.raises(LimitError, match="busy"), pool.attend(4, until(go)):
            pass
        go.set()
        assert c.future.result(PATIENCE) == "done"


def test_a_long_job_lets_a_newcomer_in_and_then_goes_on():
    pool, go = JobPool(1, turn=0.01), threading.Event()
    with (
        pool.attend("study", until(go)) as long,
        pool.attend("first run", lambda _: "quick") as short,
    ):
        assert short.future.result(PATIENCE) == "quick"
        assert not long.future.done()
        go.set()
        assert long.future.result(PATIENCE) == "done"


def test_abandoned_work_is_cancelled_whether_running_or_queued():
    pool, never, started = JobPool(1, turn=PATIENCE, grace=0), threading.Event(), []
    with pool.attend(1, until(never)) as running, pool.attend(2, started.append) as queued:
        pass
    with pool.attend(3, lambda _: "next") as job:
        assert job.future.result(PATIENCE) == "next"
    wait([running.future], 0.2)
    assert (running.future.cancelled(), queued.future.cancelled(), started) == (True, True, [])


def test_a_rerun_finds_its_job_still_running():
    pool, go = JobPool(1, grace=PATIENCE), threading.Event()
    with pool.attend("k", until(go)) as before:
        pass
    time.sleep(0.02)
    with pool.attend("k", lambda _: "again") as after:
        go.set()
        assert (after is before, after.future.result(PATIENCE)) == (True, "done")


def test_a_failure_is_told_and_not_kept():
    pool = JobPool(1)
    with pool.attend("k", lambda _: 1 / 0) as job, pytest.raises(ZeroDivisionError):
        job.future.result(PATIENCE)
    with pool.attend("k", lambda _: "fine") as job:
        assert job.future.result(PATIENCE) == "fine"


def test_the_cache_is_bounded_in_bytes_and_drops_the_least_recent():
    cache = ByteCache(2000)
    for name in "abc":
        cache.put(("me", name), np.zeros(100))
        cache.get(("me", "a"))
    cache.put(("me", "huge"), np.zeros(1000))
    assert [name for name in (*"abc", "huge") if cache.get(("me", name)) is not None] == ["a", "c"]


def test_the_first_value_under_a_key_is_the_one_that_all_get():
    cache = ByteCache(2000)
    assert [cache.first(("me", "result"), value) for value in "ab"] == ["a", "a"]


def test_owners_are_kept_apart_and_can_be_forgotten():
    cache = ByteCache(2000)
    cache.put(("me", "table"), "mine")
    cache.put(("you", "other"), "yours")
    assert cache.get(("you", "table")) is None
    cache.forget("me")
    assert (cache.get(("me", "table")), cache.get(("you", "other"))) == (None, "yours")


def test_a_small_job_waits_for_no_queue_of_large_ones():
    pool, go = JobPool(2, turn=PATIENCE), threading.Event()
    with ExitStack() as crowd:
        large = [crowd.enter_context(pool.attend(i, until(go), is_large=True)) for i in range(4)]
        assert [pool.place_in_queue(job) for job in large] == [None, 1, 2, 3]
        with pool.attend("small", lambda _: "quick") as small:
            assert small.future.result(PATIENCE) == "quick"
        go.set()
        assert [job.future.result(PATIENCE) for job in large] == ["done"] * 4


def test_a_job_begins_only_when_its_memory_is_free(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_JOB_MIB", "3")
    pool, go = JobPool(2, turn=0), threading.Event()
    with (
        pool.attend(1, until(go), nbytes=2 * 2**20),
        pool.attend(2, lambda _: "too", nbytes=4 * 2**20) as second,
        pool.attend(3, lambda _: "fits", nbytes=2**20) as third,
    ):
        assert (third.future.result(PATIENCE), second.turn_began) == ("fits", None)
        go.set()
        assert second.future.result(PATIENCE) == "too"


def test_a_checked_table_weighs_the_columns_that_are_no_longer_features():
    def weight(data):
        return sum(parts_of(data, {}).values())

    data = mvbounds.load_dataset("patients", rows=1200)
    notes = pd.Series([f"{row:0500}" for row in range(1200)])
    grouped = checked(replace(data, unused_columns={"notes": notes}))
    assert grouped.grouping
    assert 500 * 1200 < weight(grouped) - weight(checked(data)) < 600 * 1200


def test_an_ensemble_is_weighed_once_for_as_long_as_anything_holds_it(moons):
    cache, record = ByteCache(float("inf")), moons.record
    cache.put(("me", "data"), moons.data)
    table = cache.nbytes
    cache.put(("me", "ensemble"), record)
    assert cache.nbytes - table == record.nbytes
    cache.put(("you", "result"), replace(moons, delta=0.1))
    with_one = cache.nbytes
    cache.put(("you", "another"), replace(moons, delta=0.2))
    own = cache.nbytes - with_one
    assert with_one == pytest.approx(table + record.nbytes + own, abs=100)
    cache.put(("you", "head"), record.head(2))
    assert cache.nbytes == with_one + own + 64 * 2**2
    cache.forget("me")
    assert cache.nbytes == with_one + own + 64 * 2**2
    cache.forget("you")
    assert cache.nbytes == 0
