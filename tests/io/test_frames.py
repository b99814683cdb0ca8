"""A DataFrame gets what its file gets."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import (
    CrossFitClassifier,
    Dataset,
    GuaranteeWarning,
    InputError,
    MajorityVoteClassifier,
    load_model,
    read_rows,
    read_table,
    run,
)
from tests.helpers import file

COUNT = 200
RNG = np.random.default_rng(0)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(366, size=COUNT), "D")
AMOUNTS = RNG.uniform(1, 9000, COUNT).round(2)
TABLE = pd.DataFrame(
    {
        "when": DAYS.strftime("%m/%d/%Y"),
        "paid": [f"${amount:,.2f}" for amount in AMOUNTS],
        "self": [f"{share}%" for share in RNG.integers(100, size=COUNT)],
        "charges": [" " if i % 50 == 9 else str(amount) for i, amount in enumerate(AMOUNTS[::-1])],
        "town": RNG.choice(["Rome", "Oslo"], COUNT),
        "label": np.where(DAYS.month < 7, "early", "late"),
    }
)
TEXT = TABLE.to_csv(index=False)


def pair(**options):
    frame = pd.read_csv(file(TEXT), **options)
    return frame.drop(columns="label"), frame["label"]


@pytest.fixture(scope="module")
def result():
    return run(pair(), 10, max_features="all")


@pytest.mark.parametrize("options", [{}, {"dtype": object}, {"dtype_backend": "pyarrow"}])
def test_a_frame_gives_what_its_file_gives(options):
    X, y = pair(**options)
    before = X.copy()
    ours, theirs = (run(data, 10, max_features="all") for data in ((X, y), read_table(file(TEXT))))
    assert ours.data.X["when"].tolist() == DAYS.tolist()
    assert ours.data.X["paid"].tolist() == AMOUNTS.tolist()
    assert (ours.data.digest, ours.findings) == (theirs.data.digest, theirs.findings)
    assert ours.test_error("uniform") < 0.03
    assert "Read as dates: “when”." in ours.data.notes
    pd.testing.assert_frame_equal(X, before)


def test_the_type_category_is_the_users_choice():
    X, y = pair()
    assert "self" in run((X.astype({"self": "category"}), y), 3).data.encoder.categories


@pytest.mark.parametrize(
    ("cells", "remedy"), [(["01/02/2024", "03/04/2024"], "to_datetime"), (["1,234", "5"], "thous")]
)
def test_an_ambiguous_column_is_refused_with_a_remedy_for_a_frame(cells, remedy):
    with pytest.raises(InputError, match=rf"ambiguous.*\. .*{remedy}") as caught:
        run((pd.DataFrame({"x": cells * 10}), [0, 1] * 10), 3)
    assert "pandas" in str(caught.value)


def test_new_rows_follow_trainings_order_of_day_and_month_and_say_so(result, tmp_path):
    result.model().save(tmp_path / "model.skops")
    new = TABLE.head(2).assign(when=["01/11/2024", "11/01/2024"])
    for model in (result.model(), load_model(tmp_path / "model.skops")):
        with pytest.warns(GuaranteeWarning, match="training's order, month, day, year.*“when”"):
            assert model.predict(new).tolist() == ["early", "late"]
        assert model.predict(new.assign(when=["01/31/2024", "11/01/2024"]))[1] == "late"
        with pytest.warns(GuaranteeWarning, match="Unlike in training.*day first"):
            assert model.predict(new.assign(when=["31/01/2024", "13/11/2024"]))[1] == "late"


def test_a_file_is_read_like_a_frames_data_set():
    rows, _ = read_rows(file(TEXT), like=Dataset(*pair()))
    assert rows["when"].tolist() == DAYS.tolist()


def test_doubts_about_unlabelled_rows_are_noted():
    unlabelled = TABLE.head(2).assign(when="01/11/2024")
    notes = run(pair(), 3, unlabelled=unlabelled).data.notes
    assert any(note.startswith("Unlabelled rows: Took training's order") for note in notes)


def test_labels_that_look_alike_are_pointed_out():
    X, y = pair()
    notes = run((X, y.mask(y.index < 20, "Late")), 3).data.notes
    assert any("“Late”, “late” differ only in case" in note for note in notes)


def test_thousands_that_pandas_read_as_fractions_are_refused():
    X = pd.DataFrame({"paid": [f"{n:,}".replace(",", ".") for n in range(990, 1990, 10)]})
    model = run(
        (X.assign(size=["1,5", "2,25"] * 50).sample(frac=1, random_state=0), [0, 1] * 50),
        3,
        features=["paid", "size"],
    ).model()
    with pytest.raises(InputError, match="marked thousands"):
        model.predict(pd.DataFrame({"paid": [1.234], "size": ["1,5"]}))


@pytest.mark.parametrize("estimator", [MajorityVoteClassifier, CrossFitClassifier])
def test_the_estimators_read_a_frames_dates(estimator, tmp_path):
    X, y = pair()
    fitted = estimator(random_state=0).fit(X[["when", "town"]], y)
    fitted.model_.save(tmp_path / "model.skops")
    new = pd.DataFrame({"when": ["2/29/2024", "8/30/2024"], "town": "Rome"})
    assert not set(new["when"]) & set(X["when"])
    for model in (fitted, load_model(tmp_path / "model.skops")):
        assert model.predict(new).tolist() == ["early", "late"]
        with pytest.warns(GuaranteeWarning, match="training's order"):
            assert model.predict(new.assign(when="11/01/2024")).tolist() == ["late", "late"]


def test_periods_are_dates():
    X = pd.DataFrame({"day": DAYS.to_period("D")})
    model = run((X, TABLE["label"]), 5).model()
    assert model.predict(pd.DataFrame({"day": ["2024-02-29", "2024-11-30"]})).tolist() == [
        "early",
        "late",
    ]


@pytest.mark.parametrize("source", ["csv", "parquet", "frame"])
def test_codes_that_no_float_can_hold_stay_apart(source):
    codes = 900000000000207008 + RNG.integers(4, size=COUNT)
    table = pd.DataFrame({"code": codes, "label": codes % 2})
    data = (table[["code"]], table["label"])
    if source != "frame":
        data = read_table(file(getattr(table, f"to_{source}")(index=False)))
    result = run(data, 5)
    assert result.test_error("uniform") == 0
    assert result.model().predict(table).tolist() == table["label"].tolist()
    rows = read_rows(file(table.to_csv(index=False)), result.data)[0]
    assert result.model().predict(rows).tolist() == table["label"].tolist()


MAKERS = [
    lambda X, y: run((X, y), 10, max_features="all", groups=False).model(),
    lambda X, y: MajorityVoteClassifier(random_state=0).fit(X, y, groups=False),
]


@pytest.mark.parametrize("make", MAKERS)
def test_a_model_takes_the_frame_that_it_learnt_from_even_a_row_at_a_time(make):
    ages = RNG.integers(18, 95, COUNT)
    X = TABLE[["charges"]].assign(age=[str(age) if age < 90 else "90+" for age in ages])
    model = make(X, ages > 60)
    assert model.predict(X).tolist() == (ages > 60).tolist()
    assert model.predict(X[ages >= 90].head(1)).tolist() == [True]


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize("word", ["NA", "None", "N/A"])
def test_a_category_that_pandas_reads_as_missing_is_restored_or_withheld(make, word):
    X = pd.DataFrame({"region": RNG.choice([word, "EU", "AS"], COUNT), "size": AMOUNTS})
    y, new = X["region"] == word, pd.read_csv(file(X.to_csv(index=False)))
    assert make(X, y).predict(new).tolist() == y.tolist()
    with pytest.warns(GuaranteeWarning, match="keep_default_na=False"):
        make(X.replace("AS", None), y).predict(new[y].head(1))


def test_codes_that_would_merge_stay_codes_and_other_text_is_noted_as_numbers():
    codes = RNG.choice([*(f"{240 + i}.1" for i in range(20)), "250.10"], COUNT)
    data = run((TABLE[["charges"]].assign(code=codes), TABLE["label"]), 3).data
    assert {"250.1", "250.10"} < set(data.encoder.categories["code"])
    assert "Read text as numbers in: “charges”." in data.notes


def test_lists_among_text_are_refused():
    with pytest.raises(InputError, match="“c” holds lists"):
        run((pd.DataFrame({"c": [["a"], "b"] * 20}), [0, 1] * 20), 3)
