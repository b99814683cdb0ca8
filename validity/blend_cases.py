"""The blended vote and its rules, trained and delivered where their true rates are exact sums."""

import warnings
from collections.abc import Iterator

import numpy as np

from mvbounds.audits.counting import Case, Claim
from mvbounds.audits.grid_world import World
from mvbounds.certificates.kinds import DecisionCertificate
from mvbounds.exceptions import GuaranteeWarning
from mvbounds.runs.methods.decisions import DecisionMethod, Defer, Flag
from mvbounds.runs.one_run import run
from mvbounds.runs.result import Result
from validity.decision_cases import worst

_VOTERS, _ROWS = 7, 2500
_WORLD = World.disc()


def _on_a_grid(rng: np.random.Generator, delta: float) -> list[Claim]:
    """Its trees learn their bags by heart, so a counted row that they had seen would show."""
    (where, labels), seed = _WORLD.draw(rng, _ROWS), int(rng.integers(2**31))
    with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):
        result = run((_WORLD.points[where], labels), _VOTERS, 1.0, delta, seed, 1, groups=False)
        return list(_claims(result))


def _claims(result: Result) -> Iterator[Claim]:
    models = {method: result.model(method, n_jobs=1) for method in ("blend", "tightest")}
    for method, model in models.items():
        error = _WORLD.true_error(model.predict(_WORLD.points))
        yield Claim(method, model.certificate.guarantee.value, error)

    scores = models["blend"].predict_proba(_WORLD.points).astype(np.float32)
    one = _WORLD.chance_of_one
    wrong = np.where(scores.argmax(axis=1) == 1, 1 - one, one)
    deferring, flagging = _rule(result, Defer(0.5)), _rule(result, Flag(1, 0.5))
    answered = scores.max(axis=1) > np.array(deferring.thresholds)[:, None]
    yield worst("Defer's worst point", deferring.limits, answered @ wrong / answered.sum(axis=1))
    flagged = scores[:, 1] >= np.array(flagging.thresholds)[:, None]
    caught = flagged @ one
    yield worst("Flag's worst point", flagging.limits, 1 - caught / one.sum())
    false = 1 - caught / flagged.sum(axis=1)
    yield worst("Flag's limit on false alarms", flagging.curve()["false_flags_limit"], false)


def _rule(result: Result, rule: DecisionMethod) -> DecisionCertificate:
    found = result.certificate(rule)
    assert isinstance(found, DecisionCertificate)
    return found


BLEND_CASES: dict[str, Case] = {"the blend on a grid": _on_a_grid}
