"""New rows mean what training's meant, or the user is told."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mvbounds
from mvbounds import GuaranteeWarning, InputError, read_rows, read_table
from mvbounds.cli.commands import main
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.later_frames import typed_rows
from mvbounds.reporting.statements.guarantees import promise
from mvbounds.runs.given_test import with_test
from tests.helpers import INPUTS, file

ESTIMATORS = [
    lambda: mvbounds.MajorityVoteClassifier(n_estimators=3, random_state=0),
    lambda: mvbounds.CrossFitClassifier(random_state=0),
]


def model_of(data):
    return mvbounds.run(data.with_groups(False), 3, n_jobs=1).model()


def command(*words):
    return main([*map(str, words)])


def saved(data, folder):
    model_of(data).save(folder / "model")
    return folder / "model"


def seen_by(data, frame):
    rows, doubts = typed_rows(ColumnLayout.of(data), frame)
    return data.encoder.transform(rows), doubts


def rates(form, seed=0, rows=600, scale=1):
    """A table of independent rows, whose rates of up to 90 are written in this form."""
    rate, size = np.random.default_rng(seed).uniform(5, 90, (2, rows)).round(1)
    written = [form.format(value) for value in (rate * scale).round(3)]
    return pd.DataFrame({"rate": written, "size": size, "label": np.where(rate > 40, "a", "b")})


def ways_in(data, new, folder):
    """Each way to give new rows in Python."""
    model, X = mvbounds.load_model(saved(data, folder)), pd.read_csv(new)
    y = X.pop("label")
    return {
        "frame": lambda: model.predict(X),
        "shares": lambda: model.predict_proba(X),
        "check": lambda: model.check(X, y),
        "read_rows": lambda: model.predict(read_rows(new, data)[0]),
        "unlabelled file": lambda: mvbounds.run(data, 3, n_jobs=1, unlabelled=new),
        "test file": lambda: with_test(data, new),
        "test pair": lambda: with_test(data, (X, y)),
        "test table": lambda: with_test(data, read_table(new)),
    }


def commands_on(folder):
    model, train, new = (folder / name for name in ("model", "train.csv", "new.csv"))
    return [
        ("predict", model, new, "--out", folder / "out.csv"),
        ("check", model, new),
        ("run", train, "--test", new, "--voters", 3, "--jobs", 1),
    ]


@pytest.mark.parametrize(("trained", "written"), [("{}%", "{}"), ("{}", "{}%")])
def test_45_and_45_percent_are_refused_after_each_other_on_every_way_in(
    trained, written, tmp_path, capsys
):
    rates(trained).to_csv(tmp_path / "train.csv", index=False)
    rates(written, seed=1).to_csv(new := tmp_path / "new.csv", index=False)
    for way in ways_in(read_table(tmp_path / "train.csv"), new, tmp_path).values():
        with pytest.raises(InputError, match="“rate” as percentages"):
            way()
    for words in commands_on(tmp_path):
        assert command(*words) == 2
        said = capsys.readouterr()
        assert "“rate” as percentages" in said.err
        assert not said.out
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
@pytest.mark.parametrize(("written", "scale"), [("{}%", 10), ("{}", 0.01)])
def test_450_percent_and_a_fraction_mean_what_they_say(written, scale, tmp_path):
    rates("{}%").to_csv(tmp_path / "train.csv", index=False)
    rates(written, seed=1, scale=scale).to_csv(new := tmp_path / "new.csv", index=False)
    data = read_table(tmp_path / "train.csv")
    for way in ways_in(data, new, tmp_path).values():
        way()
    assert all(command(*words) in (0, 1) for words in commands_on(tmp_path))
    expected = rates("{}", seed=1)["rate"].astype(float) * (0.1 if scale == 10 else 0.01)
    assert read_rows(new, data)[0]["rate"].tolist() == pytest.approx(expected.tolist())


@pytest.mark.parametrize(("trained", "written"), [("{}%", "{}"), ("{}", "{}%")])
def test_rows_that_were_read_for_another_table_are_checked_again(trained, written):
    model = model_of(read_table(file(rates(trained).to_csv(index=False))))
    other = read_table(file(text := rates(written, seed=1).to_csv(index=False)))
    for rows in (other.X, read_rows(file(text), other)[0]):
        with pytest.raises(InputError, match="“rate” as percentages"):
            model.predict(rows)


def test_a_model_of_a_files_percentages_as_a_frame_takes_that_frame():
    data = read_table(file(rates("{}%", scale=10).to_csv(index=False)))
    model = model_of(mvbounds.Dataset(data.X, data.y))
    assert (model.predict(data.X) == model.predict(data.matrix)).all()


@pytest.mark.parametrize(("scale", "is_covered"), [(1, True), (10, False)])
def test_predict_states_the_guarantee_only_for_rows_that_it_covers(
    scale, is_covered, tmp_path, capsys
):
    path = saved(read_table(file(rates("{}%").to_csv(index=False))), tmp_path)
    rates("{}%", seed=1, scale=scale).to_csv(new := tmp_path / "new.csv", index=False)
    assert command("predict", path, new, "--out", tmp_path / "out.csv") == 0
    said, model = capsys.readouterr().out, mvbounds.load_model(path)
    assert model.certificate.guarantee.value < 1
    assert (promise(model.certificate) in said) == ("confidence" in said) == is_covered
    findings = model.prepared(pd.read_csv(new))[1]
    expected = [] if is_covered else [("out of range", "withheld", "rate")]
    assert [(f.kind, f.consequence, f.column) for f in findings] == expected
    assert all(finding.warning in said for finding in findings)
    assert pd.read_csv(tmp_path / "out.csv")["prediction"].notna().sum() == 600


@pytest.mark.parametrize(
    ("trained", "new", "is_refused"),
    [
        (["45%", "150%"], "45", True),
        (["45%", "150%"], "0.45", False),
        (["45%", "150%"], "45%", False),
        (["0.45", "0.9"], "45%", False),
        (["08:30", "17:00"], "830", True),
        (["90", "510"], "08:30", True),
        (["8.5", "17"], "08:30", False),
    ],
)
def test_another_form_is_refused_only_if_the_sizes_disagree(trained, new, is_refused):
    data = read_table(file("x,class\n{},a\n{},b\n".format(*trained)))
    frame = pd.read_csv(io.StringIO(f"x\n{new}\n"))
    if is_refused:
        with pytest.raises(InputError, match="Write the column as in training"):
            seen_by(data, frame)
    else:
        assert seen_by(data, frame)[1] == []
    assert seen_by(data, data.X)[1] == []


def test_codes_that_pandas_made_numbers_are_told():
    data = read_table(INPUTS / "codes_train.csv")
    with pytest.warns(GuaranteeWarning, match="“250.1”, “250.10”. Read the column as text"):
        model_of(data).predict(pd.read_csv(INPUTS / "codes_new.csv"))
    assert seen_by(data, pd.read_csv(INPUTS / "codes_new.csv", dtype=str))[1] == []


@pytest.mark.parametrize("make", ESTIMATORS)
@pytest.mark.parametrize(
    ("known", "new", "remedy"), [(["007", "7"], 7, "as text"), (["A", "a"], " A", "spaces")]
)
def test_an_estimator_tells_of_a_value_that_could_be_two_categories(make, known, new, remedy):
    fitted = make().fit(pd.DataFrame({"code": known * 20}), [0, 1] * 20, groups=False)
    with pytest.warns(GuaranteeWarning, match=remedy):
        fitted.predict(pd.DataFrame({"code": [new]}))


@pytest.mark.parametrize("other", ["1.250", "1.250,5"])
def test_one_german_thousand_is_read_or_told(other):
    data = read_table(file(f"pay;class\n987;a\n{other};b\n3.000;a\n"), decimal=",")
    [finding] = seen_by(data, pd.read_csv(io.StringIO("pay\n2.000\n")))[1]
    assert (finding.kind, finding.consequence) == ("unclear value", "withheld")
    assert finding.column == "pay" and "may have been 2.000" in finding.warning
    assert read_rows(file("pay\n2.000\n"), data)[0]["pay"].tolist() == [2000]
    for sound in (data.X, data.X[:1], pd.DataFrame({"pay": [2]})):
        assert seen_by(data, sound)[1] == []


@pytest.mark.parametrize("dtype", ["str", "category"])
def test_padded_categories_are_trimmed_as_in_training(dtype):
    text = "size,grade,class\n1, A,p\n2, a,q\n"
    data = read_table(file(text))
    matrix, doubts = seen_by(data, pd.read_csv(io.StringIO(text), dtype={"grade": dtype}))
    assert (matrix.tolist(), doubts) == ([[1, 0], [2, 1]], [])


def test_padding_that_training_kept_is_kept_or_refused():
    frame = pd.DataFrame({"grade": pd.Categorical(["a", "a "]), "class": [0, 1]})
    data = mvbounds.Dataset(frame[["grade"]], frame["class"], notation={})
    assert seen_by(data, frame.astype({"grade": "str"}))[0].tolist() == [[0], [1]]
    with pytest.raises(InputError, match="different spaces"):
        read_rows(file("grade\na \n"), data, header=True)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("nohead.csv", {"header": None}),
        ("repeated_name.csv", {}),
        ("codes_train.csv", {"dtype_backend": "pyarrow"}),
        ("brackets.csv", {"dtype_backend": "pyarrow"}),
        ("clock.csv", {"dtype_backend": "pyarrow", "engine": "pyarrow"}),
    ],
)
def test_a_frame_of_the_training_file_is_the_training_table(name, options):
    data = read_table(INPUTS / name, "column 3" if name == "nohead.csv" else None)
    matrix, doubts = seen_by(data, pd.read_csv(INPUTS / name, **options))
    assert (matrix.tolist(), doubts) == (data.matrix.tolist(), [])


def test_a_frame_may_repeat_a_name_as_its_file_did():
    data = read_table(INPUTS / "repeated_name.csv")
    frame = data.X.set_axis(["score", "score"], axis=1)
    np.testing.assert_array_equal(seen_by(data, frame)[0], data.matrix)


def test_check_takes_the_output_of_predict(tmp_path, capsys):
    def table(start):
        rows = (f"{i / 7},{['=a', '+b'][i % 2]},{['-no', '@yes'][i % 2]}\n" for i in start)
        return "=size,@kind,=label\n" + "".join(rows)

    model = saved(read_table(file(table(range(0, 180, 3))), "=label"), tmp_path)
    (new := tmp_path / "new.csv").write_text(table(range(1, 180, 3)))
    command("predict", model, new, "--out", out := tmp_path / "out.csv")
    capsys.readouterr()
    assert command("check", model, new) == 0
    expected = capsys.readouterr().out
    assert command("check", model, out) == 0
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize("make", ESTIMATORS)
def test_a_sparse_matrix_after_a_dense_fit(make):
    X = np.random.default_rng(0).normal(size=(60, 3)).clip(0)
    fitted = make().fit(X, X[:, 0] > 0, groups=False)
    for model in (fitted, fitted.model_):
        np.testing.assert_array_equal(model.predict(sparse.csr_matrix(X)), fitted.predict(X))


def test_a_given_encoding_holds_for_later_files_that_are_not_unicode(tmp_path, capsys):
    gbk = INPUTS / "gbk.csv"
    text = gbk.read_text("gbk")
    data = read_table(gbk, text.split()[0].split(",")[-1], encoding="gbk")
    for later in (gbk, file(text), file(text.encode("utf-16"))):
        assert read_rows(later, data)[0].equals(data.X)
    assert read_rows(file(text.encode("hz")), data, encoding="hz")[0].equals(data.X)
    assert command("predict", saved(data, tmp_path), gbk, "--out", tmp_path / "out.csv") == 0
    returned = pd.read_csv(tmp_path / "out.csv")
    assert set(returned["prediction"]) <= set(data.classes)
    assert returned.iloc[:, :-2].equals(pd.read_csv(gbk, encoding="gbk"))
    assert command("check", tmp_path / "model", gbk) in (0, 1)
    assert "not Unicode" not in "".join(capsys.readouterr())


def test_a_file_that_is_not_unicode_is_noted_in_every_role():
    content = "town,class\nKöln,a\nRome,b\nRome,a\nKöln,b\n".encode("cp1252")
    [note] = [note for note in read_table(file(content)).notes if "encoding" in note]
    data = read_table(file(content.decode("cp1252")))
    assert note in read_rows(file(content), data)[1]
    assert f"Test rows: {note}" in with_test(data, file(content + b"Oslo,a\n")).all_notes
