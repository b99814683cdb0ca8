"""A user's own model follows its rule in Python, in a saved file and on the command line."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import mvbounds
from mvbounds import Defer, Flag, GuaranteeWarning, InputError, model_from_fitted
from mvbounds.cli.commands import main
from tests.runs.test_blend import again
from tests.runs.test_free_text import messages, stored_text

METHODS = [None, Defer(0.15), Flag("yes", 0.2)]


def draw(rows, seed):
    """Its categories have spaces around them, or look like a gap or a number."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": rng.normal(size=rows).round(4),
            "count": rng.integers(9, size=rows),
            "member": rng.random(rows) < 0.5,
            "job": rng.choice([" clerk", " smith", "?"], rows),
            "code": rng.choice(["007", "08"], rows),
        }
    )
    odds = 2 * X["size"] + X["member"] + 3 * (X["job"] == " smith") - 3 * (X["job"] == "?")
    is_yes = rng.logistic(size=rows) < odds - 2 * (X["code"] == "007")
    return X, pd.Series(np.where(is_yes, "yes", "no"), name="outcome")


def pipeline():
    coded = (OneHotEncoder(handle_unknown="ignore"), ["job", "code"])
    prepare = make_column_transformer(coded, ("passthrough", ["size", "count", "member"]))
    return make_pipeline(prepare, LogisticRegression()).fit(*draw(600, 0))


def own_answers(mine, X, certificate):
    if certificate.is_on_a_curve:
        return certificate.apply(mine.predict_proba(X)).tolist()
    return mine.predict(X).tolist()


def through_files(model, new, y):
    """The predictions of the command line, which must also find nothing against the model."""
    model.save("model.skops")
    new.assign(outcome=y).to_csv("new.csv", index=False)
    assert main(["predict", "model.skops", "new.csv", "--out", "out.csv"]) == 0
    assert main(["check", "model.skops", "new.csv", "--target", "outcome"]) == 0
    said = pd.read_csv("out.csv")["prediction"].astype(object)
    return said.where(said.notna(), None).tolist()


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("method", METHODS, ids=str)
def test_a_pipeline_follows_its_rule_by_every_way(method):
    mine, (X, y), (new, truth) = pipeline(), draw(900, 1), draw(300, 2)
    model = model_from_fitted(mine, X, y, method=method)
    certificate = mvbounds.certify_model(mine, X, y, method=method)
    assert model.certificate.to_dict() == certificate.to_dict()
    expected = own_answers(mine, new, certificate)
    assert model.predict(new).tolist() == expected
    assert again(model).predict(new.iloc[:, ::-1].assign(more=1)).tolist() == expected
    assert through_files(model, new, truth) == expected
    assert model.check(new, truth.map({"yes": "no", "no": "yes"})).contradicted


def test_codes_that_pandas_has_read_as_numbers_are_refused():
    model, new = model_from_fitted(pipeline(), *draw(300, 1)), draw(9, 2)[0]
    with pytest.raises(InputError, match="dtype=str"):
        model.predict(new.astype({"code": int}))


def test_a_categorical_column_gets_its_levels_back():
    class ReadsCodes:
        def predict(self, X):
            return np.where(X["job"].cat.codes == 0, "yes", "no")

    X, y = draw(300, 3)
    X = X.astype({"job": pd.CategoricalDtype([" smith", "?", " clerk"])})
    said = model_from_fitted(ReadsCodes(), X, y).predict(X.astype({"job": str}))
    assert said.tolist() == ReadsCodes().predict(X).tolist()


def test_a_booster_with_categories_is_saved_with_its_own_parts_trusted():
    (X, y), levelled = draw(1200, 4), {"job": "category", "code": "category"}
    X = X.astype(levelled)
    mine = HistGradientBoostingClassifier(max_iter=10).fit(X[:600], y[:600])
    model = model_from_fitted(mine, X[600:], y[600:], method=METHODS[1])
    assert model.predict(X.astype(str)).tolist() == own_answers(mine, X, model.certificate)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix], ids=["array", "sparse"])
def test_a_forest_on_an_array_is_saved_as_arrays(form):
    X, y = draw(1500, 5)
    X = form(X[["size", "count", "member"]].to_numpy(float))
    mine = RandomForestClassifier(9, random_state=0).fit(X[:500], y[:500])
    model = again(model_from_fitted(mine, X[500:1200], y[500:1200], method=METHODS[2]))
    expected = own_answers(mine, X[1200:], model.certificate)
    assert model.predict(X[1200:]).tolist() == expected
    new = pd.DataFrame(sparse.csr_matrix(X[1200:]).toarray()).add_prefix("x")
    new.to_csv("plain.csv", index=False, header=False)
    model.save("model.skops")
    assert main(["predict", "model.skops", "plain.csv", "--out", "out.csv"]) == 0
    assert pd.read_csv("out.csv", header=None)[3].tolist()[-300:] == expected


def test_a_pipeline_on_a_column_of_text_stores_no_held_out_text():
    old, table, new = (messages(400, seed) for seed in range(3))
    mine = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(old["message"], old["label"])
    model = model_from_fitted(mine, table["message"] + " heldout", table["label"])
    expected = mine.predict(new["message"]).tolist()
    assert model.predict(new["message"].tolist()).tolist() == expected
    assert through_files(model, new[["age", "message"]], new["label"]) == expected
    assert "heldout" not in stored_text(model)


def test_fitting_it_again_changes_nothing():
    mine, (X, y) = pipeline(), draw(300, 6)
    model, before = model_from_fitted(mine, X, y), mine.predict(X).tolist()
    mine.fit(X, y.to_numpy()[::-1])
    assert model.predict(X).tolist() == before


def test_a_class_that_the_held_out_rows_never_show_can_still_be_predicted():
    X = np.r_[np.random.default_rng(0).random(200) * 2, 2.5, 2.7][:, None]
    mine = RandomForestClassifier(5, bootstrap=False).fit(X, X[:, 0].astype(int))
    held_out = np.random.default_rng(1).random((100, 1)) * 1.9
    assert model_from_fitted(mine, held_out, held_out[:, 0].astype(int)).predict([[2.6]]) == [2]


def test_groups_go_with_it(capsys):
    X, y = draw(900, 7)
    X["patient"] = np.arange(900) // 3
    model = model_from_fitted(pipeline(), X, y, groups="patient")
    through_files(model, X, y)
    assert "of 300 groups" in capsys.readouterr().out


def test_the_checks_guard_it_too():
    X, y = draw(600, 8)
    X = X[["size", "count"]]
    mine = RandomForestClassifier(9, random_state=0).fit(X[:300], y[:300])
    model = model_from_fitted(mine, X[300:], y[300:])
    with pytest.raises(InputError, match="fitted on"):
        model_from_fitted(mine, X[:300], y[:300])
    with pytest.raises(InputError, match="fitted on"):
        again(model).check(X[:300], y[:300])
    with pytest.raises(InputError, match="out of reach"):
        model_from_fitted(mine, X[300:], y[300:], method=Defer(0.001))
    with pytest.warns(GuaranteeWarning, match="size"):
        model.predict(X.assign(size=X["size"] * 1000))


def by_one_column(values):
    """A pipeline, held-out rows and new rows, in which the first of three values means "yes"."""
    rng = np.random.default_rng(0)
    kinds = rng.integers(3, size=900)
    X, y = pd.DataFrame({"x": rng.normal(size=900)}), np.where(kinds == 0, "yes", "no")
    X["c"] = pd.Series([values[kind] for kind in kinds], dtype=object)
    coded = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["c"]))
    mine = make_pipeline(coded, LogisticRegression()).fit(X[:300], y[:300])
    return model_from_fitted(mine, X[300:600], y[300:600]), X[600:], y[600:]


@pytest.mark.parametrize(
    "values", [[None, "a", "b"], [None, True, False], ["None", "a", "b"]], ids=str
)
def test_a_gap_comes_back_as_what_it_was(values):
    model, new, truth = by_one_column(values)
    assert model.predict(new).tolist() == through_files(model, new, truth) == truth.tolist()


@pytest.mark.parametrize(
    "values",
    [["a ", "a", "b"], [np.nan, "", "b"], [date(2020, 1, day) for day in (1, 2, 3)]],
    ids=["spaces", "empty", "dates"],
)
def test_what_a_file_cannot_carry_is_predicted_from_python_alone(values, capsys):
    model, new, truth = by_one_column(values)
    assert model.predict(new).tolist() == truth.tolist()
    model.save("model.skops")
    new.to_csv("new.csv", index=False)
    assert main(["predict", "model.skops", "new.csv", "--out", "out.csv"]) == 2
    assert "Use it from Python" in capsys.readouterr().err


class Asks:
    def __init__(self, question):
        self.question = question

    def predict(self, X):
        return np.where(np.ravel(self.question(X)), "yes", "no")


def test_the_model_gets_its_index_its_order_and_its_kind_of_table():
    polars = pytest.importorskip("polars")
    X = draw(300, 9)[0].sample(frac=1, random_state=0)
    X["job"] = pd.Categorical(X["job"], [" smith", "?", " clerk"], ordered=True)
    for mine, rows in (
        (Asks(lambda X: X.index % 3 == 0), X),
        (Asks(lambda X: X["job"] < " clerk"), X),
        (Asks(lambda X: X.select(polars.col("code") == "08")), polars.from_pandas(X)),
        (Asks(lambda X: X["tags"].map(len) > 1), X.assign(tags=X["code"].map(set).map(list))),
    ):
        y = mine.predict(rows)
        assert model_from_fitted(mine, rows, y, groups=False).predict(rows).tolist() == y.tolist()


def test_padded_names_and_messages_are_not_stored():
    X, y = draw(300, 10)
    X["name"] = pd.Categorical([f"Person{i} Smith  " for i in range(300)])
    X["note"] = messages(300, 0)["message"] + " heldout\n"
    stored = stored_text(model_from_fitted(pipeline(), X, y))
    assert ("Smith" in stored, "heldout" in stored) == (False, False)


def test_a_model_that_could_not_be_opened_again_is_not_saved():
    X, y = draw(300, 11)
    mine = LogisticRegression().fit(X[["size"]], y)
    mine.marker = pd.NA
    with pytest.raises(InputError, match="could not be read again"):
        model_from_fitted(mine, X[["size"]], y).save("model.skops")


def test_a_header_of_numbers_is_not_taken_for_a_row(capsys):
    X, y = draw(300, 12)
    X = X[["size", "count"]].set_axis(["2020", "2021"], axis=1)
    model_from_fitted(LogisticRegression().fit(X, y), X, y).save("model.skops")
    X.iloc[:, ::-1].to_csv("new.csv", index=False)
    command = ["predict", "model.skops", "new.csv", "--out", "out.csv"]
    assert (main(command), main([*command, "--header"])) == (2, 0)
    assert "Say that it is the header" in capsys.readouterr().err
