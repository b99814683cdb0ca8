"""Learners that run in parallel themselves leave the caller's warning filters as they were."""

import threading
import warnings

import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.parallel import Parallel, delayed

import mvbounds
from mvbounds.training.threads import in_threads
from mvbounds.training.warning_filters import keeping_filters

DATA = mvbounds.load_dataset("moons", rows=200)


def cross_two_tasks():
    """Two of scikit-learn's tasks, of which the first to start ends first, as threads may."""
    first_began, second_began, first_ended = (threading.Event() for _ in range(3))

    def first():
        warnings.filterwarnings("ignore", "a learner's own filter")
        first_began.set()
        assert second_began.wait(30)

    def second():
        second_began.set()
        assert first_ended.wait(30)

    def run_second():
        assert first_began.wait(30)
        Parallel(1)([delayed(second)()])

    (other := threading.Thread(target=run_second)).start()
    Parallel(1)([delayed(first)()])
    first_ended.set()
    other.join()


class Crossing(GaussianNB):
    def predict(self, X):
        cross_two_tasks()
        return super().predict(X)


def predict_with_members():
    members = [Crossing().fit(DATA.X[:100], DATA.y[:100])]
    votes = mvbounds.votes_from_ensemble(members, DATA.X[100:], DATA.y[100:], held_out=True)
    mvbounds.predict_with_ensemble(members, DATA.X, mvbounds.certify(votes))


@pytest.mark.parametrize(
    "use",
    [
        lambda: mvbounds.MajorityVoteClassifier(Crossing(), 2).fit(DATA.X, DATA.y).predict(DATA.X),
        lambda: mvbounds.CrossFitClassifier(Crossing()).fit(DATA.X, DATA.y).predict(DATA.X),
        predict_with_members,
    ],
)
def test_the_callers_filters_are_as_before(use):
    before = list(warnings.filters)
    use()
    assert warnings.filters == before
    assert type(warnings.filters) is list


def test_a_task_never_finds_the_filters_emptied_by_another():
    def work(_):
        with warnings.catch_warnings():
            warnings.resetwarnings()  # where another thread's task may be
            return Parallel(1)([delayed(lambda: list(warnings.filters))()])[0]

    before = list(warnings.filters)
    (seen,) = in_threads(work, [0], 1)
    assert seen[: len(before)] == before


def test_overlapping_jobs_may_end_in_any_order():
    before, first, second = warnings.filters, keeping_filters(), keeping_filters()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert warnings.filters is not before
    second.__exit__(None, None, None)
    assert warnings.filters is before
