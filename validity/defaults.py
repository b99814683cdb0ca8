"""With default settings and nothing answered, each guarantee holds on fresh rows or is withheld."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from mvbounds.audits.counting import Case, Claim
from mvbounds.checks.finding import serious
from mvbounds.datasets.checked import checked
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import GuaranteeWarning
from mvbounds.models.cross_fit import CrossFitClassifier
from mvbounds.runs.one_run import run
from mvbounds.runs.result import Result
from validity import dependent_tables as dependent, tables
from validity.fresh_rows import fresh_claim, method_claim, rule_claims
from validity.tables import Sample, Table

_VOTERS = 30


def _patients(rng: np.random.Generator) -> Sample:
    return replace(tables.patients(rng), groups=None)


TABLES: dict[str, Table] = {
    "people under “Name”": tables.named_visits,
    "25 rows a person": tables.many_visits,
    "people in an id's stem": dependent.people_in_a_stem,
    "people whom no column names": _patients,
    "stolen cards": dependent.stolen_cards,
    "many copies": tables.copies,
    "few copies": dependent.few_copies,
    "a sensor's log": dependent.sensor_log,
    "numbered by label": dependent.numbered_by_label,
    "people in the test rows": tables.visits_in_the_test_rows,
    "rounded test rows": dependent.rounded_test_rows,
    "a log split at random": dependent.log_split_at_random,
}


def case_of(table: Table, is_checked: bool = True) -> Case:
    """Without the checks, as a control: the rows are declared independent, and all are features."""

    def play(rng: np.random.Generator, delta: float) -> list[Claim]:
        sample, seed = table(rng), int(rng.integers(2**31))
        groups, features = (None, None) if is_checked else (False, list(sample.X))
        given: dict[str, Any] = {"test": sample.test, "groups": groups, "features": features}
        forest = RandomForestClassifier(_VOTERS // 3, bootstrap=False)
        with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):
            result = run((sample.X, sample.y), _VOTERS, 1.0, delta, seed, 1, **given)
            fitted = CrossFitClassifier(forest, 3, delta, seed, features=features)
            wrong = fitted.fit(sample.X, sample.y, groups).predict(sample.fresh_X) != sample.fresh_y
            crossed = fresh_claim("CrossFitClassifier", fitted.bound_, wrong)
            return [*_claims(result, sample), crossed]

    return play


def _claims(result: Result, sample: Sample) -> Iterator[Claim]:
    for name, method in {"FO": "fo", "hold-out": "holdout", "blend": "blend"}.items():
        yield method_claim(name, method, result, sample)
    yield from rule_claims(result, sample)


def touched(draws: int) -> int:
    """How many honest tables are put in groups, or lose their guarantee."""
    honest = (dependent.honest(np.random.default_rng([0, draw])) for draw in range(draws))
    return sum(bool(serious(checked(Dataset(*table)).findings)) for table in honest)


DEFAULTS = {name: case_of(table) for name, table in TABLES.items()}
UNCHECKED = {f"{name}, unchecked": case_of(table, False) for name, table in TABLES.items()}
