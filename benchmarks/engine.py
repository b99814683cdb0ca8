"""The library against a bare scikit-learn forest."""

from collections.abc import Callable, Iterator
from typing import Any

from sklearn.ensemble import RandomForestClassifier

import mvbounds
from benchmarks.measure import Figure, in_fresh_process, ratio, seconds
from mvbounds.runs import Settings, Split, run_cross_fit
from mvbounds.theory import MAIN_WEIGHTINGS


def bare_forest(
    data: mvbounds.Dataset, learner: Any = RandomForestClassifier
) -> Callable[[], object]:
    """Fit 100 voters on a run's training rows, on all cores, and predict its test rows."""
    split = Split.of(len(data.y), Settings())
    X, y, X_test = data.matrix[split.train], data.label_codes[split.train], data.matrix[split.test]

    return lambda: learner(n_jobs=-1).fit(X, y).predict(X_test)


def whole_job(data: mvbounds.Dataset) -> Callable[[], object]:
    return lambda: mvbounds.run(data).to_frame(MAIN_WEIGHTINGS)


def figures() -> Iterator[Figure]:
    data, shuttle = mvbounds.load_dataset("letter"), mvbounds.load_dataset("shuttle")
    forest = bare_forest(data)
    yield ratio("Whole job on Letter / bare forest", whole_job(data), forest, 1.2)
    yield ratio(
        "Whole job on Shuttle / bare forest", whole_job(shuttle), bare_forest(shuttle), 1.05, 9
    )
    yield ratio(
        "Cross-fit job / bare forest",
        lambda: run_cross_fit(data, Settings(), 0.05, -1),
        forest,
        1.5,
    )
    estimator = bare_forest(data, mvbounds.CrossFitClassifier)
    yield ratio("CrossFitClassifier / bare forest", estimator, forest, 1.5)
    yield margin_against_training(data)
    (training, rest), peak = in_fresh_process(thousand_voters)
    detail = f"{rest:.2f} s against {training:.1f} s"
    yield Figure("Statistics and weights / training, 1,000 voters", rest / training, detail, 0.1)
    yield Figure("Peak memory in GB, 1,000 voters on Letter", peak, most=1)


def margin_against_training(data: mvbounds.Dataset) -> Figure:
    """Half of Letter trains 100 voters, and the other 10,000 rows score them."""

    def train() -> mvbounds.Result:
        return mvbounds.run(data, test_share=0, validation_share=0.5)

    scored = train().votes

    def margin() -> None:
        votes = mvbounds.Votes.from_codes(scored.codes, scored.label_codes, scored.classes)
        _ = mvbounds.certify(votes, "uniform").tightest(["margin"])

    return ratio("Margin bound on 10,000 rows / training", margin, train, 0.25)


def thousand_voters() -> tuple[float, float]:
    data, results = mvbounds.load_dataset("letter"), []
    training = seconds(lambda: results.append(mvbounds.run(data, 1000)))
    rest = seconds(lambda: [results[0].certificate(w).bounds for w in MAIN_WEIGHTINGS])
    results[0].to_dict()
    return training, rest
