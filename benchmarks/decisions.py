"""How much `Defer` answers, and how much `Flag` flags beside MAPIE's recall control."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from mapie.risk_control import BinaryClassificationController
from numpy.typing import NDArray
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import mvbounds
from benchmarks.measure import Figure
from mvbounds.certificates.kinds import DecisionCertificate
from mvbounds.runs.training import rows_to_test, split_of
from mvbounds.theory.votes.pairs import Floats

SEEDS, DELTA = range(5), 0.05
DEFERRED = {"letter": (0.01, 0.80), "adult": (0.05, 0.55)}  # the target, and the least share
FLAGGED, MISSED_SHARES = ("adult", "magic", "spambase"), (0.2, 0.05)

OURS = "Flag"
DEFAULT, SEQUENCE = "MAPIE's default, same scores", "MAPIE's sequence, same scores"
ON_A_FOREST = "MAPIE's sequence, a forest"
MOST_BEHIND = {DEFAULT: 0.0, SEQUENCE: 0.05, ON_A_FOREST: 0.0}  # Flag's share less each rival's


def figures() -> Iterator[Figure]:
    compared = []
    for name in dict.fromkeys([*DEFERRED, *FLAGGED]):
        runs = runs_of(mvbounds.load_dataset(name))
        if name in DEFERRED:
            target, least = DEFERRED[name]
            shares = [answered(run, target) for run in runs]
            yield averaged(f"Share of {name} that Defer({target}) answers", shares, least)
        if name in FLAGGED:
            compared.append(table := pd.concat([flagged(run, MISSED_SHARES) for run in runs]))
            for missed, rows in table.groupby(level=0, sort=False):
                for rival in rows:
                    yield averaged(f"Flagged of {name}, miss {missed:.0%}: {rival}", rows[rival])
    for missed, means in pd.concat(compared).groupby(level=0, sort=False).mean().iterrows():
        for rival, most in MOST_BEHIND.items():
            detail = f"{means[OURS]:.3f} against {means[rival]:.3f}"
            title = f"Mean, miss {missed:.0%}: Flag less {rival}"
            yield Figure(title, means[OURS] - means[rival], detail, most)


def runs_of(data: mvbounds.Dataset) -> list[mvbounds.Result]:
    return [mvbounds.run(data, delta=DELTA, seed=seed) for seed in SEEDS]


def answered(run: mvbounds.Result, max_error: float) -> float:
    """A missed target counts as answering none."""
    return share_of(run, mvbounds.Defer(max_error), if_missed=0)


def flagged(run: mvbounds.Result, missed_shares: Sequence[float]) -> pd.DataFrame:
    """For each share of the rarest class that may be missed, the share that each rival flags."""
    blend = run.certified("blend")
    assert run.data and blend.test_scores is not None
    code = int(np.bincount(run.data.label_codes).argmin())
    same = blend.test_scores[:, code], np.asarray(blend.test_labels == code)
    forest = forest_scores(run, code)
    rows = [
        {
            OURS: share_of(run, mvbounds.Flag(run.data.classes[code], missed), if_missed=1),
            DEFAULT: flagged_by_mapie(*same, missed),
            SEQUENCE: flagged_by_mapie(*same, missed, fwer_method="fixed_sequence"),
            ON_A_FOREST: flagged_by_mapie(*forest, missed, fwer_method="fixed_sequence"),
        }
        for missed in missed_shares
    ]
    return pd.DataFrame(rows, index=list(missed_shares))


def share_of(run: mvbounds.Result, rule: mvbounds.Defer | mvbounds.Flag, if_missed: float) -> float:
    certificate = run.certificate(rule)
    assert isinstance(certificate, DecisionCertificate)
    return certificate.share if certificate.meets_target else if_missed


def forest_scores(run: mvbounds.Result, code: int) -> tuple[Floats, NDArray[np.bool_]]:
    """A default forest's probabilities of a class on the run's test fifth, and who is of it."""
    data, settings = run.data, run.settings
    assert data and settings
    test = rows_to_test(data, split := split_of(data, settings))
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    categories = list(data.encoder.category_positions)
    model = make_pipeline(
        make_column_transformer((one_hot, categories), remainder="passthrough", sparse_threshold=1),
        RandomForestClassifier(random_state=settings.seed, n_jobs=-1),
    ).fit(data.matrix[split.train], data.label_codes[split.train])
    scores = model.predict_proba(test.matrix) @ (model.classes_ == code)
    return scores.round(9), test.label_codes == code  # threads sum the trees in any order


def flagged_by_mapie(
    scores: Floats, is_class: NDArray[np.bool_], missed: float, **options: str
) -> float:
    """With MAPIE's defaults but for the confidence. Finding no threshold counts as flagging all.

    Its fixed sequence starts at the threshold 0, where recall is surest, as it should.
    """

    def probabilities(rows: Floats) -> Floats:
        return np.column_stack([1 - rows, rows])

    controller = BinaryClassificationController(
        probabilities, "recall", 1 - missed, 1 - DELTA, **options
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that it found none
        controller.calibrate(scores, is_class.astype(int))
    if controller.best_predict_param is None:
        return 1.0
    return float(controller.predict(scores).mean())


def averaged(name: str, shares: Sequence[float], least: float | None = None) -> Figure:
    detail = f"from {min(shares):.3f} to {max(shares):.3f}"
    return Figure(name, float(np.mean(shares)), detail, least=least)
