"""The blended vote, against scikit-learn's own parts and fresh rows."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

import mvbounds
from mvbounds import Defer, Flag, InputError
from mvbounds.stored.skops_archive import parts_of
from mvbounds.training import blend, voter
from tests.runs.rules import within_reach


def draw(rows, seed):
    """Numbers with gaps, and a category of which some values are rare."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"), index=rng.permutation(rows))
    X["town"] = rng.choice(["x", "y", "z"], rows)
    chance = 1 / (1 + np.exp(1 - 2 * X["a"] - X["b"] * X["c"] - (X["town"] == "z")))
    y = pd.Series(np.where(rng.random(rows) < chance, "yes", "no"), X.index, name="label")
    X.loc[rng.random(rows) < 0.1, "b"] = np.nan
    is_rare = rng.random(rows) < 0.03
    X.loc[is_rare, "town"] = [f"rare {n}" for n in rng.integers(10**6, size=is_rare.sum())]
    return X.set_axis([f"r{i}" for i in X.index]), y.set_axis([f"r{i}" for i in X.index])


def again(model):
    model.save(file := io.BytesIO())
    return mvbounds.load_model(io.BytesIO(file.getvalue()))


def blended(X, y, n_voters=5, **options):
    return mvbounds.run((X, y), n_voters, **{"groups": False} | options)


@pytest.mark.parametrize(
    ("rows", "test_share", "held_out"),
    [(1000, 0.2, 400), (1000, 0, 400), (1000, 0.5, 500), (20_000, 0.2, 6000), (40_000, 0.1, 8000)],
)
def test_the_rows_held_out_depend_on_the_size_alone(rows, test_share, held_out):
    rng = np.random.default_rng(0)
    X, y = rng.random((rows, 1)), rng.integers(2, size=rows)
    result = blended(X, y, 1, kind="stumps", test_share=test_share)
    assert len(counted := result.held_out("blend")) == held_out
    assert not test_share or set(result.held_out("holdout")) <= set(counted)


def test_its_scores_mix_the_voters_with_scikit_learns_regression():
    X, y = draw(1500, 0)
    X = X.assign(town=X["town"].mask(X["town"].str.startswith("rare")))
    result = blended(X, y)
    model, own = result.model("blend"), X.index.difference(result.held_out("blend"))
    numbers = X[list("abc")]
    standard = (numbers - numbers.loc[own].mean()) / numbers.loc[own].std(ddof=0)
    design = pd.concat([standard.fillna(0), X["b"].isna(), pd.get_dummies(X["town"])], axis=1)
    regression = LogisticRegression(C=0.3).fit(design.loc[own].to_numpy(float), y[own])
    trees = [
        tree.model.predict_proba(tree.own_rows(result.data.matrix))
        for tree in model.voters[0].members
    ]
    weight = model.certificate.weights[0]
    expected = weight * np.mean(trees, axis=0)
    expected += (1 - weight) * regression.predict_proba(design.to_numpy(float))
    assert 0.1 <= weight <= 0.9
    assert model.predict_proba(X) == pytest.approx(expected, abs=0.01)


def test_the_weight_is_that_of_least_squares():
    rng = np.random.default_rng(0)
    truth = rng.random(500)
    labels = (rng.random(500) < truth).astype(int)
    first, second = ((truth + rng.normal(0, noise, 500)).clip(0, 1) for noise in (0.2, 0.3))
    tried = np.linspace(0, 1, 1001)
    best = tried[np.argmin([((w * first + (1 - w) * second - labels) ** 2).sum() for w in tried])]
    summed = np.c_[1 - first, first] * rng.integers(1, 9, (500, 1))
    found = blend._least_squares(summed, np.c_[1 - second, second], labels)
    assert 0.1 < best < 0.9
    assert found == pytest.approx(best, abs=0.001)


def test_the_weight_goes_to_the_member_that_can_learn_the_table():
    X = np.random.default_rng(0).normal(size=(2000, 8))
    straight, crossed = X.sum(axis=1) > 0, X[:, 0] * X[:, 1] > 0
    assert blended(X, straight, 20).certificate("blend").weights[0] == pytest.approx(0.1)
    assert blended(X[:, :2], crossed, 20).certificate("blend").weights[0] == pytest.approx(0.9)


def test_nothing_about_a_counted_row_shapes_it():
    (X, y), new = draw(1500, 1), draw(300, 2)[0]
    result = blended(X, y)
    counted, other, labels = result.held_out("blend"), X.copy(), y.copy()
    other.loc[counted, ["a", "b"]] = other.loc[counted, ["b", "a"]].to_numpy() * 1.5
    other.loc[counted[:40], "town"], labels[counted] = "a new town", y[counted].to_numpy()[::-1]
    new.iloc[:20, -1] = "a new town"
    scores = [run.model("blend").predict_proba(new) for run in (result, blended(other, labels))]
    assert (scores[0] == scores[1]).all()


def as_sparse(X):
    return sparse.csr_matrix(np.nan_to_num(X[list("abc")]).clip(min=0))


WAYS = {
    "forest": {},
    "mixed": {"kind": "mixed"},
    "own": {"kind": [GaussianNB(), LinearSVC()]},
    "groups": {"groups": np.arange(1500) // 3},
    "validation": {"validation_share": 0.3, "replace": False},
    "sparse": {},
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("method", ["blend", Defer(0.15), Flag("yes", 0.2)], ids=str)
def test_the_saved_model_predicts_exactly_as_it_was_counted(way, method):
    X, y = draw(1500, 3)
    X, y = X.reset_index(drop=True), y.to_numpy()
    X = {"sparse": as_sparse(X), "own": X.fillna({"b": 0})}.get(way, X)
    result = blended(X, y, **WAYS[way])
    method = method if method == "blend" else within_reach(result, method)
    rows, model = result.held_out(method).to_numpy(), again(result.model(method))
    asked = X[rows] if way == "sparse" else X.iloc[rows]
    assert (model.predict_proba(asked) == result.certified(method).test_scores).all()
    said = model.predict(asked)
    counts = pd.crosstab(y[rows], said).reindex(columns=["no", "yes"], fill_value=0)
    assert counts.to_numpy().tolist() == model.certificate.confusion().to_numpy().tolist()
    assert len(rows) == (200 if way == "groups" else 600)


def test_its_guarantee_is_the_binomial_limit_and_holds_on_fresh_rows():
    result, (X, y) = blended(*draw(3000, 4), 20), draw(20_000, 5)
    certificate = result.certificate("blend")
    mistakes = round(result.test_error("blend") * 1200)
    assert certificate.guarantee.value == pytest.approx(
        beta.ppf(0.95, mistakes + 1, 1200 - mistakes)
    )
    assert (result.model("blend").predict(X) != y).mean() < certificate.guarantee.value


def test_a_test_file_is_used_as_it_is_even_with_a_new_class():
    X, y = draw(300, 6)
    y.iloc[:5] = "maybe"
    result = blended(*draw(800, 7), test=(X, y))
    assert result.held_out("blend").equals(X.index)
    said = again(result.model("blend")).predict(X)
    assert (said != y).mean() == result.test_error("blend")
    assert result.certified("blend").trained_rows == 800


@pytest.mark.parametrize("rows", [2, 3, 5, 8])
def test_a_handful_of_rows_is_no_error(rows):
    result = blended(np.arange(rows)[:, None] / 7, np.arange(rows) % 2, 2)
    assert result.certificate("blend").guarantee.value > 0.5
    assert again(result.model("blend")).predict_proba([[0.2]]).sum() == pytest.approx(1)


def test_it_is_saved_as_plain_arrays():
    parts = parts_of(again(blended(*draw(300, 8)).model("blend")).voters, {})
    assert not [part for part in parts if type(part).__module__.startswith("sklearn")]


def test_no_target_or_class_trains_anything_more(monkeypatch):
    result = blended(*draw(600, 9))
    before = result.certificate().to_dict()
    result.certificate(Defer(0.1))
    monkeypatch.setattr(voter.Learner, "fit", None)
    monkeypatch.setattr(LogisticRegression, "fit", None)
    for method in (Defer(0.3), Flag("no", 0.1), "blend", "tightest"):
        assert result.certificate(method).guarantee.value < 1
    assert result.certificate().to_dict() == before


def test_it_reports_its_progress():
    result, seen = blended(*draw(300, 10)), []
    result.trained_for(result.method(Defer(0.1)), seen.append)
    assert seen == sorted(seen) and len(seen) > 5 and seen[-1] == pytest.approx(1)


def test_voters_that_come_out_otherwise_give_no_model():
    class Unseeded(GaussianNB):
        def fit(self, X, y):
            return super().fit(X, y, np.random.default_rng().random(len(y)))

    X, y = draw(300, 11)
    with pytest.raises(InputError, match="random_state"):
        blended(X[["a"]], y, kind=Unseeded()).model("blend")


def test_the_voters_classes_do_not_give_its_answer():
    result = blended(*draw(300, 12))
    with pytest.raises(InputError, match=r"result\.model"):
        result.certificate("blend").predict(result.test_votes.predictions[:, :2])


def test_the_table_that_a_target_needs_allows_for_the_share_held_out():
    certificate = blended(*draw(1000, 13)).certificate(Flag("yes", 0.0002))
    needed = certificate.rows_needed(0.0002)
    stated = certificate.statement.split("a table of about ")[1].split()[0]
    assert needed > 6000
    assert int(stated.replace(",", "")) == pytest.approx(5 * needed, rel=0.1)
