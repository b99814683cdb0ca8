"""Class limits count each class once, and wait for no other result."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mvbounds
from mvbounds.theory.votes import table
from mvbounds.theory.votes.pairs import PairCounts

LABELS = np.arange(900) % 3
PREDICTIONS = (LABELS[:, None] + (np.random.default_rng(0).random((900, 5)) < 0.05)) % 3


def result():
    return mvbounds.result_from_votes(mvbounds.Votes(PREDICTIONS, LABELS))


@pytest.mark.parametrize(("room", "counts"), [(table._MOST_KEPT_PAIRS, 3), (0, 6)])
def test_weightings_reuse_the_counts_if_they_fit(room, counts, monkeypatch):
    certificates = list(map(result().certificate, ["fo", "tnd"]))
    expected = [
        mvbounds.certify(
            mvbounds.Votes(PREDICTIONS[code::3], LABELS[code::3]), certificate.weights, 0.05 / 3
        )
        .bounds[certificate.weighting]
        .value
        for certificate in certificates
        for code in range(3)
    ]
    count, calls = PairCounts.of, []
    monkeypatch.setattr(table, "_MOST_KEPT_PAIRS", room)
    monkeypatch.setattr(PairCounts, "of", lambda *given: calls.append(1) or count(*given))
    limits = [limit for certificate in certificates for limit in certificate.per_class()["bound"]]
    assert limits == pytest.approx(expected, abs=1e-12)
    assert len(calls) == counts


def test_one_results_class_limits_do_not_wait_on_anothers(monkeypatch):
    stalled, other = result().certificate(), result().certificate()
    count, has_stalled, may_go_on = PairCounts.of, threading.Event(), threading.Event()

    def stall_the_first_call(*given):
        if not has_stalled.is_set():
            has_stalled.set()
            may_go_on.wait()
        return count(*given)

    monkeypatch.setattr(PairCounts, "of", stall_the_first_call)
    with ThreadPoolExecutor(2) as pool:
        try:
            first = pool.submit(stalled.per_class)
            assert has_stalled.wait(30)  # the time limits only turn a deadlock into a failure
            second = pool.submit(other.per_class).result(30)
            assert not first.done()
        finally:
            may_go_on.set()
    assert first.result().equals(second)
