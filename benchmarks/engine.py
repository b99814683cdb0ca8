"""The library against a bare scikit-learn forest."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier

import mvbounds
from benchmarks.measure import Figure, in_fresh_process, ratio, seconds
from mvbounds.progress import ignore_progress
from mvbounds.runs.methods.cross_fit import CROSS_FIT
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import Split
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS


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
        lambda: CROSS_FIT.train(data, Settings(), 0.05, -1, ignore_progress),
        forest,
        1.5,
    )
    estimator = bare_forest(data, mvbounds.CrossFitClassifier)
    yield ratio("CrossFitClassifier / bare forest", estimator, forest, 1.5)
    yield to_dict_against(forest, data)
    yield margin_against_training(data)
    for name, job in (("1,000 voters", thousand_voters), ("1,000 classes", thousand_classes)):
        (training, rest), peak = in_fresh_process(job)
        detail = f"{rest:.2f} s against {training:.1f} s"
        yield Figure(f"Statistics and weights / training, {name}", rest / training, detail, 0.1)
        yield Figure(f"Peak memory in GB, {name}", peak, most=1)


def to_dict_against(forest: Callable[[], object], data: mvbounds.Dataset) -> Figure:
    """Every weighting, bound and class limit, each time of a run that was asked nothing before."""
    repeats = 7
    fresh = [mvbounds.run(data) for _ in range(repeats + 1)]
    name = "result.to_dict() / bare forest"
    return ratio(name, lambda: fresh.pop().to_dict(), forest, 0.25, repeats)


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
    return training_and_rest(mvbounds.load_dataset("letter"), 1000)


def thousand_classes() -> tuple[float, float]:
    """The classes overlap, so that wrong voters name many different ones."""
    X, y = make_blobs(10_000, 8, centers=1000, cluster_std=2, random_state=0)
    return training_and_rest(mvbounds.Dataset(pd.DataFrame(X), pd.Series(y)), 100)


def training_and_rest(data: mvbounds.Dataset, voters: int) -> tuple[float, float]:
    """Seconds of training, and of the pair counts, weights and bounds, with MTND's among them."""
    results, weightings = [], (*MAIN_WEIGHTINGS, "mtnd")
    training = seconds(lambda: results.append(mvbounds.run(data, voters)))
    rest = seconds(lambda: [results[0].certificate(w).bounds for w in weightings])
    results[0].to_dict()
    return training, rest
