"""How the cases of fixtures/release-1.1 are played, through the public interface alone."""

import json

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

import mvbounds
from tests.release_cases import FOLDER as TABLES, LEARNERS, labels, rows, spelled

FOLDER = TABLES.with_name("release-1.1")
GROUPS = np.arange(900) // 3
SMALL = {"n_voters": 5, "max_depth": 4, "n_jobs": 1}
# Each run's form of rows, its label column and its settings.
RUNS = {
    "categories": ("categories", "two", {"seed": 1}),
    "extra": ("categories", "three", {"kind": "extra", "seed": 2, "delta": 0.1}),
    "groups": ("categories", "two", {"groups": GROUPS, "seed": 3}),
    "validation": ("frame", "two", {"validation_share": 0.4, "replace": False, "seed": 4}),
    "prior": ("array", "three", {"prior": [3, 1, 1, 1, 2], "validation_share": 0.3}),
    "sparse": ("sparse", "two", {"seed": 5}),
    "mixed": ("categories", "three", {"kind": "mixed", "seed": 6}),
    "pipeline": ("frame", "two", {"kind": LEARNERS["linear"], "max_depth": None, "seed": 7}),
}
STUDY = {"groups": GROUPS, "cross_fit": True, "validation_share": 0.3, "seed": 2, **SMALL}
_NOT_FIGURES = {"statement", "reasons", "warnings", "notes", "versions"}


def features(file, form):
    if form == "sparse":
        return sparse.csr_matrix(np.nan_to_num(rows(file, "array")))
    return rows(file, form)


def run(name):
    form, label, settings = RUNS[name]
    return mvbounds.run((features("table.csv", form), labels(label)), **(SMALL | settings))


def study(repeats, out):
    table = mvbounds.Dataset(rows("table.csv", "categories"), labels("two"), "towns")
    return mvbounds.study([table], repeats, out, **STUDY)


def grouped(estimator):
    """An estimator that is fitted on categories, in groups."""
    if estimator == "vote":
        model = mvbounds.MajorityVoteClassifier(LEARNERS["tree"], 5, "fo", random_state=1)
    else:
        model = mvbounds.CrossFitClassifier(LEARNERS["tree"], random_state=1)
    return model.fit(rows("table.csv", "categories"), labels("three"), groups=GROUPS)


def certified_elsewhere():
    """The certificates of a forest that mvbounds did not grow."""
    X, y = rows("table.csv", "array"), labels("two")
    forest = RandomForestClassifier(5, max_depth=4, random_state=0).fit(X[:600], y[:600])
    return {
        "holdout": mvbounds.certify_model(forest, X[600:], y[600:], groups=GROUPS[600:]),
        "weighted": mvbounds.certify(mvbounds.votes_from_ensemble(forest, X[:600], y[:600])),
    }


def figures(document):
    """A document without its prose, and without the baseline that 1.1 got wrong for a hold-out."""
    if not isinstance(document, dict):
        return document
    wrong = {"baseline_error", "commonest_class"} if "mistakes" in document else set()
    return {k: figures(v) for k, v in document.items() if k not in _NOT_FIGURES | wrong}


def certificate_figures(certificate):
    return figures(json.loads(json.dumps(certificate.to_dict())))


def run_figures(result):
    """Each method's guarantee, test error, class limits and, for a weighting, tightest bound."""
    found = {}
    for method in [*result.weightings, "cross_fit", "holdout", "tightest"]:
        certificate = result.certificate(method)
        found[method] = {
            "bound": certificate.guarantee.id,
            "guarantee": certificate.guarantee.value,
            "test_error": result.test_error(method),
            "class_limits": certificate.per_class()["bound"].tolist(),
        }
        if method in result.weightings:
            found[method]["tightest"] = certificate.tightest().value
    return found


def answers(model, form):
    """What a model says of the new rows: every class, and the first rows' shares of the vote."""
    X = features("new.csv", form)
    shares = pd.DataFrame(model.predict_proba(X)).head(12).to_numpy().ravel()
    return {"predictions": spelled(model.predict(X)), "shares": shares.tolist()}
