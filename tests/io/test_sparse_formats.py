"""ARFF as Weka reads it, LIBSVM as its tools write it, and rows that must not shift."""

import io
import json
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

import mvbounds
from mvbounds import InputError, read_rows, read_table, run
from tests.helpers import INPUTS, file


@pytest.mark.parametrize(
    "name", ["comment_nominal", "comment_row", "trailing_comma", "spaces", "nospace", "weights"]
)
def test_arff_as_weka_reads_it(name):
    data = read_table(INPUTS / f"arff_{name}.arff")
    assert (data.X.shape, data.classes.tolist()) == ((24, 2), ["down", "up"])
    assert data.X.iloc[0].tolist() == [0.35, 8.7]
    assert ("weights" in " ".join(data.notes)) == (name == "weights")


def test_arff_has_its_label_last_and_its_dates_as_declared():
    assert read_table(INPUTS / "arff_outcome.arff").y.name == "surgery"
    dated = read_table(INPUTS / "arff_date.arff", day_first=True)
    assert dated.X["d"][:2].tolist() == [pd.Timestamp("2020-01-01"), pd.Timestamp("2021-02-02")]


def test_arff_of_baskets_with_one_value_an_attribute():
    head = "@relation s\n@attribute 'a, b' { t}\n@attribute\t'it\\'s'\t{ t}\n"
    head += "@attribute total {low, high} % x\n"
    data = read_table(file(head + "@data % rows\nt,?,low\n% note\n?,t,high,\n"))
    assert (list(data.X), data.X.notna().to_numpy().tolist()) == (
        ["a, b", "it's"],
        [[True, False], [False, True]],
    )


def test_libsvm_as_its_tools_write_it():
    assert read_table(INPUTS / "svm_unsorted_line26.txt").X.iloc[25].tolist() == [0.3, 0.5, 0]
    gappy = read_table(INPUTS / "svm_NaN.txt").X
    assert (gappy.shape, gappy.isna().to_numpy().sum()) == ((30, 3), 1)
    assert read_table(INPUTS / "svm_word_onehot.txt").classes.tolist() == ["neg", "pos"]
    assert read_table(INPUTS / "svm_plus.txt").classes.tolist() == [-1, 1]


@pytest.mark.parametrize("start", ["1 cost:2", "1 2.5", "1 qid:4", "+1:2.5"])
def test_a_libsvm_weight_is_no_feature(start):
    data = read_table(file(f"# top\n{start} 1:3 2:4\n-1 2:5\n"))
    assert (data.X.to_numpy().tolist(), len(data.classes)) == ([[3, 4], [0, 5]], 2)


@pytest.mark.parametrize(
    ("name", "cause"), [("bad_line26", "line 26"), ("multilabel", "several labels")]
)
def test_libsvm_is_refused_for_the_true_reason(name, cause):
    with pytest.raises(InputError, match=cause):
        read_table(INPUTS / f"svm_{name}.txt")


def test_new_libsvm_rows_are_aligned_or_refused():
    like = read_table(INPUTS / "svm_train_base1.txt")
    for name in ("base1", "nolabel", "wide"):
        rows, notes = read_rows(INPUTS / f"svm_new_{name}.txt", like)
        assert rows.iloc[0].tolist() == [-2.14, 0.23, 0.03]
        assert ("indexes “7”" in " ".join(notes)) == (name == "wide")
    with pytest.raises(InputError, match="index base"):
        read_rows(INPUTS / "svm_new_base0.txt", like)
    with pytest.raises(InputError, match="index base"):
        read_rows(INPUTS / "svm_new_base1.txt", read_table(INPUTS / "svm_new_base0.txt"))
    with pytest.raises(InputError, match="only an index"):
        read_rows(INPUTS / "svm_new_base1.txt", read_table(INPUTS / "csv_train.csv"))


def test_rows_without_a_header_or_their_label_keep_their_columns():
    like = read_table(
        INPUTS / "uci_first_train.data", "column 1", features=["column 2", "column 3"]
    )
    assert read_rows(INPUTS / "uci_first_new.data", like)[0].iloc[0].tolist() == [-2.14, 0.23]


@pytest.fixture(scope="module")
def wide():
    X = sparse.random(300, 2500, 0.01, "csr", np.float32, 0).ceil().tolil()
    y = np.arange(300) % 2
    X[:, 0], X[:, 2499] = y[:, None], 1
    return X.tocsr(), y


@pytest.mark.slow
@pytest.mark.parametrize("form", ["libsvm", "arff", "matrix"])
def test_sparse_stays_sparse_and_grows_the_voters_of_the_dense_table(form, wide, tmp_path):
    X, y = wide
    dump_svmlight_file(X, y, content := io.BytesIO(), zero_based=False)
    head = "".join(f"@attribute x{i} numeric\n" for i in range(1, 2501))
    rows = (
        ", ".join([*(f"{i} 1" for i in row.indices), f"2500 {c}"])
        for row, c in zip(X, y, strict=True)
    )
    arff = f"@relation r\n{head}@attribute label {{0,1}}\n@data\n" + "\n".join(
        f"{{{r}}}" for r in rows
    )
    text = {"libsvm": content.getvalue(), "arff": arff}.get(form)
    data = read_table(file(text)) if text else mvbounds.Dataset(X, y)
    assert sparse.issparse(data.X)
    assert (data.X != X).nnz == 0
    ours = run(data, 3, cross_fit=True)
    if form == "libsvm":
        assert ours.to_dict() == run(data.dense(), 3, cross_fit=True).to_dict()
    ours.model().save(tmp_path / "model")
    new = read_rows(file(text), data)[0] if text else X
    expected = ours.model().predict(X.toarray())
    assert (mvbounds.load_model(tmp_path / "model").predict(new) == expected).all()


def test_limits_count_a_sparse_tables_stored_values(wide, monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_CELLS", "20000")
    assert run(wide, 2).votes.n_voters == 2
    monkeypatch.setenv("MVBOUNDS_MAX_CELLS", "5000")
    with pytest.raises(mvbounds.LimitError, match="sparse table"):
        run(wide, 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    "classes",
    [
        [date(2020, 1, 1), date(2021, 1, 1)],
        pd.to_datetime(["2020-01-01", "2021-01-01"]),
        pd.to_timedelta([1, 2], "D"),
        [Decimal(1), Decimal(2)],
        [b"a", b"b"],
        [np.inf, 0.0],
        pd.period_range("2020", periods=2, freq="Y"),
        pd.interval_range(0, 2),
    ],
    ids=lambda classes: type(classes[0]).__name__,
)
def test_every_type_of_label_gives_valid_json(classes):
    x = np.random.default_rng(0).random((60, 1))
    document = run(
        (x, pd.Series(classes).iloc[(x[:, 0] > 0.5) * 1].reset_index(drop=True)), 2, cross_fit=True
    ).to_dict()
    assert json.loads(json.dumps(document, allow_nan=False)) == document


@pytest.mark.slow
@pytest.mark.parametrize("wrap", [mvbounds.MajorityVoteClassifier, mvbounds.CrossFitClassifier])
def test_the_estimators_take_polars_frames(wrap, people):
    import polars

    X, y = people.iloc[:, :-1], people.iloc[:, -1]
    ours = wrap(None, 3, random_state=0).fit(polars.from_pandas(X), polars.from_pandas(y))
    assert (
        ours.certificate_.statement
        == wrap(None, 3, random_state=0).fit(X, y).certificate_.statement
    )
    assert (ours.predict(polars.from_pandas(X)) == ours.predict(X)).all()
    assert (
        run((polars.from_pandas(X), polars.from_pandas(y)), 2).data.digest
        == mvbounds.Dataset(X, y).digest
    )
