"""`check` tests the guarantee and each class's limit, and objects to training rows."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

import mvbounds
from tests.helpers import clustered, unpickled


def draw(rows, seed):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.1
    return rng.normal(size=(rows, 2)) + 3 * y[:, None], np.where(y, "churns", "stays")


@pytest.fixture(scope="module")
def model():
    return mvbounds.run(draw(4000, 0), 9).model("holdout")


def test_each_of_two_classes_is_tested_at_a_quarter_of_delta(model):
    X, _ = draw(6000, 2)
    said = model.predict(X)
    stays, churns = X[said == "stays"], X[said == "churns"]
    limit = model.certificate.per_class()["bound"][0]
    first = next(k for k in range(201) if binom.sf(k - 1, 200, limit) < 0.05 / 4)
    assert binom.sf(first - 2, 200, limit) < 0.05 / 2  # so a larger share of δ would show
    for missed in (first - 1, first):
        rows = np.vstack([stays[:missed], churns[: 200 - missed], stays[200:]])
        labels = np.where(np.arange(len(rows)) < 200, "churns", "stays")
        check = model.check(rows, labels)
        assert check.contradicted == ("which contradicts" in check.statement) == (missed == first)


def test_training_rows_are_refused_as_certify_model_refuses_them():
    data = mvbounds.load_dataset("moons", rows=1000, noise=0.2)
    model = mvbounds.run(data, 9).model()
    for call in (model.check, lambda X, y: mvbounds.certify_model(model, X, y)):
        with pytest.raises(mvbounds.InputError, match="include those that the model was fitted on"):
            call(data.X, data.y)


@pytest.mark.parametrize("name", ["model-forest", "vote-default", "cross-fit-default"])
def test_a_pickle_of_release_1_0_with_categories_warns(name, tmp_path):
    file = Path(__file__).parents[1] / "fixtures" / "release-1.0" / f"{name}-categories.pickle.gz"
    with pytest.warns(mvbounds.GuaranteeWarning, match="Train the model again"):
        loaded = unpickled(file)
    model = getattr(loaded, "model_", loaded)
    assert "Release 1.0" in model.certificate.warnings[0]
    model.save(tmp_path / "model.skops")
    with pytest.warns(mvbounds.GuaranteeWarning, match="Train the model again"):
        mvbounds.load_model(tmp_path / "model.skops")


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
def test_a_contradiction_names_declared_independence_or_an_own_bound_as_a_cause():
    old, new = (clustered(seed=seed) for seed in (0, 1))
    result = mvbounds.run((old.drop(columns="label"), old["label"]), 7, groups=False, n_jobs=1)
    check = result.model("holdout").check(new.drop(columns="label"), new["label"])
    assert check.contradicted
    assert "declared independent, and may not be" in check.statement

    rule = mvbounds.BoundRule("mine", lambda evidence, delta: 0.001)
    own = mvbounds.run(draw(500, 0), 7, bounds=[rule], n_jobs=1).model("uniform", quote=["mine"])
    assert "Your own bound may be false" in own.check(*draw(500, 1)).statement
