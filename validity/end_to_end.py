"""From a DataFrame to fresh rows, through each model that the library delivers."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from mvbounds.audits.counting import Case, Claim
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.models.cross_fit import CrossFitClassifier
from mvbounds.models.majority_vote import MajorityVoteClassifier
from mvbounds.runs.one_run import run
from mvbounds.runs.result import Result
from validity.fresh_rows import rule_claims
from validity.tables import (
    Sample,
    Table,
    copies,
    many_visits,
    markers,
    named_visits,
    patients,
    postcodes,
    visits_in_the_test_rows,
)

VOTERS = 12


def through_run(sample: Sample, delta: float, seed: int) -> Iterator[Claim]:
    """The groups are a column of the table, which the fresh rows lack."""
    X, groups = sample.X, sample.groups
    if isinstance(groups, np.ndarray):
        X = X.assign(person=groups)
    by = "person" if "person" in X else groups
    result = run((X, sample.y), VOTERS, 1.0, delta, seed, 1, cross_fit=True, groups=by)
    model = result.model(n_jobs=1)
    error = _fresh_error(model, sample)
    yield Claim("run, TND", model.certificate.guarantee.value, error)
    yield Claim("run, FO", model.certificate.bounds["fo"].value, error)
    yield Claim("run, hold-out", result.certified().holdout_bound, error)
    for method, name in (("cross_fit", "run, cross-fit"), ("blend", "run, blend")):
        model = result.model(method, n_jobs=1)
        yield Claim(name, model.certificate.guarantee.value, _fresh_error(model, sample))
    yield from rule_claims(result, sample, "run, ")


def through_estimators(sample: Sample, delta: float, seed: int) -> Iterator[Claim]:
    """The vote of default trees, and the cross-fit vote of a wrapped forest."""
    forest = RandomForestClassifier(VOTERS // 3, bootstrap=False)
    for model in (
        MajorityVoteClassifier(None, VOTERS, "fo", delta, seed),
        CrossFitClassifier(forest, 3, delta, seed),
    ):
        model.fit(sample.X, sample.y, groups=sample.groups)
        yield Claim(type(model).__name__, model.bound_, _fresh_error(model, sample))


def case_of(table: Table) -> Case:
    """Warnings are no excuse here: the number itself must hold."""

    def play(rng: np.random.Generator, delta: float) -> list[Claim]:
        sample, seed = table(rng), int(rng.integers(2**31))
        with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):
            return [*through_run(sample, delta, seed), *through_estimators(sample, delta, seed)]

    return play


def asked(table: Table, answer: Callable[[Sample], dict[str, Any]]) -> Case:
    """A run with the user's answer, as arguments of `run`."""

    def play(rng: np.random.Generator, delta: float) -> list[Claim]:
        sample, seed = table(rng), int(rng.integers(2**31))
        given: dict[str, Any] = {"data": (sample.X, sample.y), "test": sample.test} | answer(sample)
        with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):
            result = run(n_voters=VOTERS, delta=delta, seed=seed, n_jobs=1, **given)
            return list(_claims(result, sample))

    return play


def _claims(result: Result, sample: Sample) -> Iterator[Claim]:
    for method, name in (("fo", "run, FO"), ("holdout", "run, hold-out"), ("blend", "run, blend")):
        model = result.model(method, n_jobs=1)
        yield Claim(name, model.certificate.guarantee.value, _fresh_error(model, sample))


def _search(seed: int | None) -> dict[str, Any]:
    """A user's learner: a stump on a random feature, in a search's grid, beyond the run's seed."""
    stump = DecisionTreeClassifier(max_depth=1, max_features=1, random_state=seed)
    return {"kind": GridSearchCV(Pipeline([("tree", stump)]), {"tree": [stump]}, cv=2)}


def _unseeded_learner(rng: np.random.Generator, delta: float) -> list[Claim]:
    """Its voters cannot be grown again, so a refusal to deliver them is right: it claims 100%."""
    try:
        return list(asked(markers, lambda _: _search(None))(rng, delta))
    except InputError:
        return [Claim("run, refused", 1.0, 1.0)]


def _without_copies(sample: Sample) -> dict[str, Any]:
    return {"data": Dataset(sample.X, sample.y).without_equal_rows()}


def _by_name(sample: Sample) -> dict[str, Any]:
    return {"groups": "Name"}


def _fresh_error(model: Any, sample: Sample) -> float:
    return float((model.predict(sample.fresh_X) != sample.fresh_y).mean())


def _patients_as_independent(rng: np.random.Generator) -> Sample:
    return replace(patients(rng), groups=False)


TABLE_CASES = {"postcodes": case_of(postcodes), "patients": case_of(patients)}
_QUESTIONS = {
    "groups under “Name”": (named_visits, _by_name),
    "large groups under “Name”": (many_visits, _by_name),
    "copies": (copies, _without_copies),
    "groups in the test rows": (visits_in_the_test_rows, _by_name),
}
ANSWERED = {name: asked(*question) for name, question in _QUESTIONS.items()}
ANSWERED["a user's learner"] = asked(markers, lambda _: _search(1))
UNSEEDED = {"a user's learner without a seed": _unseeded_learner}
# The control, which must fail: it shows that the audit can see a false guarantee.
GROUPS_DENIED = {"patients, declared independent": case_of(_patients_as_independent)}
