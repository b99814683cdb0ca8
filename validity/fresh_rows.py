"""Claims about a delivered model, whose true rates only fresh rows can tell."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from mvbounds.audits.counting import Claim
from mvbounds.runs.methods.decisions import Defer, Flag
from mvbounds.runs.result import Result
from mvbounds.theory.bounds.holdout import lower_limit
from validity.tables import Sample

_FRESH_DELTA = 0.01


def rule_claims(result: Result, sample: Sample, prefix: str = "") -> Iterator[Claim]:
    """Each rule takes the least target that it can meet, where its limit is likeliest to fail."""
    rare = pd.Series(sample.y).value_counts().index[-1]
    for name, rule in {"Defer": Defer, "Flag": lambda target: Flag(rare, target)}.items():
        least = result.certificate(rule(1e-9)).guarantee.value or 1
        yield method_claim(prefix + name, rule(least if least < 1 else 0.5), result, sample)


def method_claim(name: str, method: Any, result: Result, sample: Sample) -> Claim:
    """A guarantee that is withheld claims 100%."""
    if result.certificate(method).guarantee.value == 1:
        return Claim(name, 1.0, 0.0)
    model = result.model(method, n_jobs=1)
    said = model.predict(sample.fresh_X)
    counted = sample.fresh_y == method.flagged_class if isinstance(method, Flag) else pd.notna(said)
    return fresh_claim(name, model.certificate.guarantee.value, (said != sample.fresh_y)[counted])


def fresh_claim(name: str, bound: float | None, wrong: Any) -> Claim:
    """Fresh rows only estimate the true error, so it is taken at the least that they allow."""
    return Claim(name, bound, lower_limit(wrong.sum(), len(wrong), _FRESH_DELTA))
