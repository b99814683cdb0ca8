"""How much `Defer` answers, and how much `Flag` flags beside MAPIE's recall control."""

from collections.abc import Iterator
from statistics import mean

import numpy as np
from mapie.risk_control import BinaryClassificationController

import mvbounds
from benchmarks.measure import Figure
from mvbounds.certificates.kinds import DecisionCertificate
from mvbounds.theory.votes.pairs import Floats

SEEDS, DELTA = range(5), 0.05
DEFERRED = {"letter": (0.01, 0.78), "adult": (0.05, 0.48)}  # the target, and the least share
FLAGGED, MISSED_SHARES = ("adult", "magic", "spambase"), (0.2, 0.05)
# MAPIE's default, and the procedure that suits a risk which only grows with the threshold.
PROCEDURES = ("bonferroni_holm", "fixed_sequence")


def figures() -> Iterator[Figure]:
    for name in dict.fromkeys([*DEFERRED, *FLAGGED]):
        data = mvbounds.load_dataset(name)
        runs = [mvbounds.run(data, 100, delta=DELTA, seed=seed) for seed in SEEDS]
        if name in DEFERRED:
            target, least = DEFERRED[name]
            shares = [certified(run, mvbounds.Defer(target)).share for run in runs]
            yield averaged(f"Share of {name} that Defer({target}) answers", shares, least)
        if name in FLAGGED:
            for missed in MISSED_SHARES:
                yield from flagging(name, runs, missed)


def flagging(name: str, runs: list[mvbounds.Result], missed: float) -> Iterator[Figure]:
    """Both get the vote's shares on the test rows, and must catch the rarer class."""
    code = int(np.bincount(runs[0].votes.label_codes).argmin())
    flag = mvbounds.Flag(runs[0].votes.classes[code], missed)
    title = f"Flagged of {name}, to miss {missed:.0%}"
    yield averaged(f"{title}: Flag", [certified(run, flag).share for run in runs])
    for procedure in PROCEDURES:
        shares = [flagged_by_mapie(run, flag, code, procedure) for run in runs]
        yield averaged(f"{title}: MAPIE, {procedure}", shares)


def certified(run: mvbounds.Result, rule: mvbounds.Defer | mvbounds.Flag) -> DecisionCertificate:
    certificate = run.certificate(rule)
    assert isinstance(certificate, DecisionCertificate)
    assert certificate.meets_target, "a share counts only if the target is met"
    return certificate


def flagged_by_mapie(run: mvbounds.Result, flag: mvbounds.Flag, code: int, procedure: str) -> float:
    certificate, test = certified(run, flag), run.test_votes
    assert test
    scores = ((test.codes == code) @ certificate.weights).round(9)
    assert np.isclose(np.mean(scores >= certificate.threshold), certificate.share)

    def probabilities(rows: Floats) -> Floats:
        return np.column_stack([1 - rows, rows])

    controller = BinaryClassificationController(
        probabilities, "recall", 1 - flag.max_missed, 1 - DELTA, fwer_method=procedure
    )
    controller.calibrate(scores, (test.label_codes == code).astype(int))
    return float(controller.predict(scores).mean())


def averaged(name: str, shares: list[float], least: float | None = None) -> Figure:
    return Figure(name, mean(shares), f"from {min(shares):.3f} to {max(shares):.3f}", least=least)
