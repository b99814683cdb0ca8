"""What a model looks at, on tables whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import mvbounds
from mvbounds import Defer, Flag
from mvbounds.models.column_use import Shuffling
from mvbounds.runs.counted_rows import column_use
from tests.helpers import HOSTILE
from tests.runs.test_blend import again
from tests.runs.test_free_text import messages, of


def draw(rows=1500, columns=5):
    """The last column matters most and the one before a little. One case in ten is positive."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return X, 3 * X.iloc[:, -1] + 1.5 * X.iloc[:, -2] + rng.logistic(size=rows) > 5


def ranked(use):
    return sorted(use.losses, key=use.losses.get, reverse=True)


def test_a_loss_is_the_fall_in_the_area_under_the_curve():
    X, y = draw(1800)

    def scores(rows):
        return np.c_[-rows["x4"], rows["x4"]]

    use = Shuffling(X, y.to_numpy(int), tuple(X)).measured(scores)
    assert use.ranking == pytest.approx(roc_auc_score(y, X["x4"]))
    assert use.losses.pop("x4") == pytest.approx(use.ranking - 0.5, abs=0.03)
    assert set(use.losses.values()) == {0}


@pytest.mark.parametrize("method", ["tnd", "cross_fit", Flag(True, 0.001)], ids=str)
def test_the_columns_that_make_the_label_come_first(method):
    use = column_use(mvbounds.run(draw(), 15).certified(method), 1)
    assert ranked(use)[0] == "x4" and (method == "cross_fit" or ranked(use)[1] == "x3")
    assert (use.names, use.giveaways) == (("x0", "x1", "x2", "x3", "x4"), ())


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix], ids=["array", "sparse"])
def test_of_a_wide_table_the_likeliest_are_tried(form):
    X, y = draw(columns=120)
    use = column_use(mvbounds.run((form(X.to_numpy()), y), 3).certified("blend"), 1)
    assert (len(use.names), len(use.losses), ranked(use)[:2]) == (120, 40, ["119", "118"])


def test_text_is_a_column_of_the_blend_alone():
    result = of(messages(600, 0))
    assert ranked(column_use(result.certified("blend"), 1)) == ["message", "age"]
    assert column_use(result.certified("holdout"), 1).names == ("age",)


@pytest.mark.parametrize("test_share", [0.2, 0])
@pytest.mark.parametrize("leak", ["gap", "number", "word"])
def test_a_column_that_gives_the_label_away_is_pointed_out(leak, test_share, tmp_path):
    X, y = draw()
    telling = {"gap": X["x0"].where(y), "number": X["x0"] + 9 * y, "word": y.map(str)}
    X[HOSTILE[1]] = telling[leak]
    result = mvbounds.run((X, y), 3, test_share=test_share)
    assert column_use(result.certified("tightest"), 1).giveaways == (HOSTILE[1],)
    result.report(path := tmp_path / "report.html", "tightest")
    page = path.read_text().split("<main>")[1]
    assert "nearly gives the label away" in page.split("<aside>")[0]
    assert "<img" not in page


def test_it_chooses_nothing(tmp_path):
    result = mvbounds.run(draw(), 5)
    before = result.certificate(Defer(0.05)).to_dict()
    result.report(path := tmp_path / "report.html", Defer(0.05))
    assert "It leans most on “x4”" in path.read_text()
    assert result.certificate(Defer(0.05)).to_dict() == before


def test_a_saved_model_of_your_own_keeps_it_for_its_report(tmp_path):
    X, y = draw()
    model = mvbounds.model_from_fitted(LogisticRegression().fit(X[:700], y[:700]), X[700:], y[700:])
    again(model).certificate.report(path := tmp_path / "report.html")
    assert "It leans most on “x4”" in path.read_text()


def test_so_is_a_note_that_only_one_class_has_and_a_leak_in_a_rare_class():
    X, y = draw()
    X["note"] = messages(1500, 0)["message"].where(y)
    assert column_use(mvbounds.run((X, y), 3).certified("blend"), 1).giveaways == ("note",)
    X, is_rare = draw()[0], X.index % 60 == 0
    result = mvbounds.run((X.assign(reason=X["x0"].where(is_rare)), is_rare), 3)
    assert column_use(result.certified("blend"), 1).giveaways == ("reason",)
