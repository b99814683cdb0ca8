"""From a DataFrame to fresh rows, through each model that the library delivers."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from mvbounds.audits.counting import Case, Claim
from mvbounds.audits.tables import Sample, Table, patients, postcodes
from mvbounds.ensembles import CrossFitClassifier, MajorityVoteClassifier
from mvbounds.exceptions import GuaranteeWarning
from mvbounds.runs import run

VOTERS = 12


def through_run(sample: Sample, delta: float, seed: int) -> Iterator[Claim]:
    """The groups are a column of the table, which the fresh rows lack."""
    X, groups = sample.X, None
    if sample.groups is not None:
        X, groups = X.assign(person=sample.groups), "person"
    result = run((X, sample.y), VOTERS, 1.0, delta, seed, 1, cross_fit=True, groups=groups)
    model, holdout = result.model(n_jobs=1), result.holdout()
    error = _fresh_error(model, sample)
    yield Claim("run, TND", model.certificate.guarantee.value, error)
    yield Claim("run, FO", model.certificate.bounds["fo"].value, error)
    yield Claim("run, hold-out", holdout.bound(delta) if holdout else None, error)
    crossed = result.model("cross_fit")
    yield Claim(
        "run, cross-fit", crossed.certificate.guarantee.value, _fresh_error(crossed, sample)
    )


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


def _fresh_error(model: Any, sample: Sample) -> float:
    return float((model.predict(sample.fresh_X) != sample.fresh_y).mean())


def _patients_without_groups(rng: np.random.Generator) -> Sample:
    return replace(patients(rng), groups=None)


TABLE_CASES = {"postcodes": case_of(postcodes), "patients": case_of(patients)}
# The control, which must fail: it shows that the audit can see a false guarantee.
GROUPS_WITHHELD = {"patients, groups withheld": case_of(_patients_without_groups)}
