"""`Defer` and `Flag`, against plain loops and closed forms, by every way in."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

import mvbounds
from mvbounds import Defer, Flag, InputError
from mvbounds.cli.commands import main
from mvbounds.reporting.classes import rows_advice
from mvbounds.reporting.statements.guarantees import promise
from mvbounds.runs.training import split_of
from tests.runs.rules import with_target, within_reach

DEFER = [0, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98]
DEFER += [0.99, 0.995, 0.998, 0.999]
FLAG = [0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03]
FLAG += [0.02, 0.01, 0.005, 0.002]
RULES = [Defer(0.05), Flag("rare", 0.2)]


def draw(rows, seed, spread=1.0):
    rng = np.random.default_rng(seed)
    y = rng.choice(["common", "other", "rare"], rows, p=[0.6, 0.25, 0.15])
    centres = np.column_stack([y == "other", y == "rare"]) * 2.5
    return pd.DataFrame(rng.normal(centres, spread).round(4), columns=["a", "b"]), y


def limit(mistakes, rows, delta):
    return 1.0 if mistakes == rows else beta.ppf(1 - delta, mistakes + 1, rows - mistakes)


def shares_by_loop(votes, weights):
    """For each row, a dictionary of each class's weight."""
    return [
        {
            c: sum(w for w, said in zip(weights, row, strict=True) if said == c)
            for c in votes.classes
        }
        for row in votes.predictions
    ]


@pytest.fixture(scope="module")
def result():
    return mvbounds.run(draw(5000, 0), 20, max_depth=6)


def test_defers_curve_is_that_of_a_plain_loop(result):
    rows = shares_by_loop(result.test_votes, result.certificate("tnd").weights)
    limits = []
    for threshold in DEFER:
        wrong = [
            max(row, key=row.get) != label
            for row, label in zip(rows, result.test_votes.labels, strict=True)
            if max(row.values()) >= threshold - 1e-9
        ]
        limits.append(limit(sum(wrong), len(wrong), 0.05 / 20))
    certificate = result.certificate(Defer(0.14))
    assert certificate.curve()["limit"].tolist() == pytest.approx(limits)
    first = next(i for i, value in enumerate(limits) if value <= 0.14)
    assert first > 0
    assert certificate.threshold == DEFER[first]
    assert certificate.guarantee.value == pytest.approx(limits[first])


def test_flags_curve_is_that_of_a_plain_loop(result):
    rows = shares_by_loop(result.test_votes, result.certificate("tnd").weights)
    is_rare, missed, false = result.test_votes.labels == "rare", [], []
    for threshold in FLAG:
        flagged = np.array([row["rare"] >= threshold - 1e-9 for row in rows])
        missed.append(limit((is_rare & ~flagged).sum(), is_rare.sum(), 0.05 / 40))
        false.append(limit((flagged & ~is_rare).sum(), flagged.sum(), 0.05 / 40))
    certificate = result.certificate(Flag("rare", 0.25))
    assert certificate.curve()["limit"].tolist() == pytest.approx(missed)
    assert certificate.curve()["false_flags_limit"].tolist() == pytest.approx(false)
    assert certificate.threshold == next(t for t, m in zip(FLAG, missed, strict=True) if m <= 0.25)


def test_class_limits_pay_for_the_choice_of_threshold(result):
    certificate = result.certificate(Defer(0.08))
    counts = certificate.confusion().to_numpy()
    expected = [
        limit(n - k, n, 0.05 / 60) for n, k in zip(counts.sum(1), counts.diagonal(), strict=True)
    ]
    assert certificate.per_class()["bound"].tolist() == pytest.approx(expected)


def test_seven_votes_of_ten_reach_seventy_percent():
    labels = np.arange(2000) % 2
    is_wrong = (np.arange(2000)[:, None] + np.arange(10)) % 10 >= 7
    votes = mvbounds.Votes(labels[:, None] ^ is_wrong, labels)
    curve = mvbounds.result_from_votes(votes).certificate(Defer(0.01)).curve()
    assert curve.set_index("threshold")["share"][[0.7, 0.75]].tolist() == [1, 0]


@pytest.mark.parametrize(("rule", "scored_on"), [(RULES[0], "validation"), (RULES[1], "test")])
def test_the_model_makes_the_decisions_that_were_counted(rule, scored_on, tmp_path):
    options = {} if scored_on == "test" else {"test_share": 0, "validation_share": 0.4}
    result = mvbounds.run(draw(3000, 1), 10, max_depth=5, prior=[0, *[1] * 9], **options)
    rows = getattr(split_of(result.data, result.settings), scored_on)
    rule = within_reach(result, rule)
    result.model(rule).save(tmp_path / "model.skops")
    X, y = result.data.X.iloc[rows], result.data.y.iloc[rows].to_numpy()
    certificate = result.certificate(rule)
    for model in (
        mvbounds.load_model(tmp_path / "model.skops"),
        pickle.loads(pickle.dumps(result.model(rule))),
    ):
        said = model.predict(X)
        counted = pd.notna(said) if isinstance(rule, Defer) else y == "rare"
        point = certificate.curve().query("chosen").iloc[0]
        assert (counted.sum(), (said != y)[counted].sum()) == (point["rows"], point["mistakes"])
        assert model.certificate.to_dict() == certificate.to_dict()


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_target_out_of_reach_gets_no_model_but_the_target_that_can_be_met(rule, result):
    with pytest.raises(InputError, match="out of reach") as refusal:
        result.model(rule)
    least = float(re.search(r"([\d.]+)%", str(refusal.value))[1]) / 100
    assert least == pytest.approx(result.certificate(rule).curve()["limit"].min(), rel=0.01)
    assert result.model(with_target(rule, least)).certificate.guarantee.value <= least


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_certificate_of_votes_applies_its_rule(rule, result):
    rule = within_reach(result, rule)
    of_votes = mvbounds.result_from_votes(result.votes, result.test_votes).certificate(rule)
    X = result.data.X.iloc[split_of(result.data, result.settings).test]
    expected = result.model(rule).predict(X)
    assert of_votes.predict(result.test_votes.predictions).tolist() == expected.tolist()
    assert of_votes.predict([["other"] * 20]).tolist() == ["other"]


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_any_model_with_probabilities_gets_a_threshold_that_holds_on_fresh_rows(rule):
    model = GaussianNB().fit(*draw(1000, 2))
    certificate = mvbounds.certify_model(model, *draw(3000, 3), method=rule)
    X, y = draw(50_000, 4)
    said, probabilities = certificate.apply(model.predict_proba(X)), model.predict_proba(X)
    if isinstance(rule, Defer):
        counted = probabilities.max(axis=1) >= certificate.threshold
        assert (pd.notna(said) == counted).all()
    else:
        counted = y == "rare"
        assert ((said == "rare") == (probabilities[:, 2] >= certificate.threshold)).all()
    assert (said != y)[counted].mean() < certificate.guarantee.value <= certificate.target


class Scores:
    """A model whose rows are its probabilities."""

    def __init__(self, classes=None):
        self.classes_ = classes

    def predict_proba(self, rows):
        return rows


def of_counts(rule, *blocks):
    """Each block is a count of rows, their probability of class 1, and their label."""
    counts, scores, labels = map(np.array, zip(*blocks, strict=True))
    rows = np.repeat(np.c_[1 - scores, scores], counts, axis=0)
    return mvbounds.certify_model(Scores(), rows, labels.repeat(counts), groups=False, method=rule)


@pytest.mark.parametrize("rule", [Defer(0.05), Flag(1, 0.1)], ids=str)
def test_a_rule_on_probabilities_refuses_predicted_classes(rule):
    certificate = of_counts(rule, (200, 0.99, 1), (200, 0.01, 0), (100, 0.6, 0))
    with pytest.raises(InputError, match="apply"):
        certificate.predict([[1], [0]])


def test_columns_that_name_their_classes_are_matched_by_name():
    X, y = draw(900, 2)
    model = GaussianNB().fit(X[:300], y[:300])
    plain = model.predict_proba(X[300:])
    named = pd.DataFrame(plain, columns=model.classes_).iloc[:, [2, 0, 1]]
    expected = mvbounds.certify_model(model, X[300:], y[300:], method=RULES[1])
    found = mvbounds.certify_model(Scores(), named, y[300:], method=RULES[1])
    assert found.curve().equals(expected.curve())
    assert expected.apply(named).tolist() == expected.apply(plain).tolist()
    unnamed = pd.DataFrame(plain[:, [2, 0]])  # its columns 0 and 1 are positions
    found = mvbounds.certify_model(Scores([1, 0]), unnamed, y[300:] == "rare", method=Flag(1, 0.3))
    assert found.threshold > 0.1


@pytest.mark.parametrize("classes", [[0, 0], [[0, 1], [0, 1]], 2], ids=str)
def test_classes_that_name_no_columns_are_refused(classes):
    with pytest.raises(InputError, match="one class for each column"):
        mvbounds.certify_model(Scores(classes), np.eye(2), [0, 1], method=Defer(0.1))


def test_a_class_that_only_the_test_file_has_cannot_be_flagged():
    X, y = draw(200, 1)
    result = mvbounds.run(draw(300, 0), 3, test=(X, np.where(np.arange(200) < 9, "new", y)))
    with pytest.raises(InputError, match="no class “new” to flag"):
        result.model(Flag("new", 0.2))


def test_a_target_is_called_hopeless_only_if_the_counts_show_it():
    few = of_counts(Flag(1, 0.2), (300, 0.0, 0), (2, 0.9, 1), (1, 0.0, 1))
    many = of_counts(Flag(1, 0.2), (300, 0.0, 0), (200, 0.9, 1), (100, 0.0, 1))
    assert "1 mistake in 3, is not below the target either, but" in few.statement
    assert "errs less" not in few.statement + rows_advice(few, 0.2)
    assert "takes a model that errs less" in many.statement


def test_a_projection_says_what_it_rests_on_and_what_it_would_answer():
    certificate = of_counts(Defer(0.01), (10, 1.0, 1), (380, 0.8, 1), (10, 0.8, 0))
    assert certificate.share == 1
    assert "then answer about 2.5% of the cases" in certificate.statement
    assert "from 0 mistakes in 10," in certificate.statement


def test_deferring_that_gains_nothing_on_the_commonest_class_says_so():
    certificate = of_counts(Defer(0.09), (190, 0.0, 0), (4, 0.0, 1), (5, 0.4, 0), (5, 0.4, 1))
    assert certificate.threshold > 0
    assert "errs on 4.41%, so the guarantee is no better than that" in certificate.statement


def test_with_groups_one_row_of_each_counts():
    X, y = draw(3000, 5)
    result = mvbounds.run((X, y), 5, groups=np.arange(3000) // 3)
    certificate = result.certificate(Defer(0.2))
    assert certificate.curve()["rows"][0] == 200
    assert "new groups" in promise(certificate)


def test_a_target_out_of_reach_gets_the_least_limit_and_the_rows_that_would_do(result):
    curve = result.certificate(Flag("rare", 0.5)).curve()
    target = (curve["measured"].min() + curve["limit"].min()) / 2
    certificate = result.certificate(Flag("rare", target))
    assert not certificate.meets_target
    assert certificate.guarantee.value == curve["limit"].min()
    growth, last = certificate.rows_needed(target) / 1000, curve.iloc[-1]
    assert limit(last["mistakes"] * growth, last["rows"] * growth, 0.05 / 40) == pytest.approx(
        target, rel=0.01
    )
    assert "out of reach" in certificate.statement
    assert "in place of 5,000" in certificate.statement


def test_no_plain_limit_is_stated_of_rows_that_chose_the_rule(result):
    frame = result.to_frame([Defer(0.08), "holdout"])
    assert frame["holdout_bound"].isna().tolist() == [True, False]
    assert "among answers" in result.to_latex([Defer(0.08), "tnd"])


def test_check_tests_the_rules_own_limits(result):
    defer, flag = (result.model(within_reach(result, r)) for r in (Defer(0.08), RULES[1]))
    X, y = draw(3000, 6)
    assert not defer.check(X, y).contradicted
    assert not flag.check(X, y).contradicted
    said = defer.predict(X)
    assert defer.check(X, y).error == (said != y)[pd.notna(said)].mean()
    unsure = pd.isna(said) | (np.arange(3000) < 500)
    harder = defer.check(X[unsure], y[unsure])
    assert ("has fallen" in harder.statement, harder.contradicted) == (True, False)
    assert "cannot be tested" in defer.check(X[pd.isna(said)], y[pd.isna(said)]).statement
    without_rare = flag.check(X[y != "rare"], y[y != "rare"])
    assert without_rare.contradicted
    assert "contradicts the limit on false alarms" in without_rare.statement


def test_the_command_line_saves_the_rule_and_marks_rows_for_review(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (X, y), (new, _) = draw(3000, 7), draw(200, 8)
    X.assign(label=y).to_csv("table.csv", index=False)
    new.to_csv("new.csv", index=False)
    command = ["run", "table.csv", "--target", "label", "--voters", "10", "--json"]
    assert main([*command, "--defer", "12%", "--save", "model.skops"]) == 0
    assert json.loads(capsys.readouterr().out)["certificate"]["target_limit"] == 0.12
    assert main(["predict", "model.skops", "new.csv", "--out", "out.csv"]) == 0
    out, said = pd.read_csv("out.csv"), mvbounds.load_model("model.skops").predict(new)
    assert 0 < out["review"].sum() < 200
    assert out["review"].tolist() == out["prediction"].isna().tolist() == pd.isna(said).tolist()
    for flags in (["--flag", "rare"], ["--flag", "x", "--max-missed", "0.1"]):
        assert main([*command, *flags]) == 2


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_other_formats_leave_a_deferred_prediction_empty(suffix, result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (model := result.model(within_reach(result, Defer(0.08)))).save("model.skops")
    new, form = draw(50, 9)[0], suffix.replace("xlsx", "excel")
    getattr(new, f"to_{form}")(f"new.{suffix}", index=False)
    assert main(["predict", "model.skops", f"new.{suffix}", "--out", f"out.{suffix}"]) == 0
    out, deferred = getattr(pd, f"read_{form}")(f"out.{suffix}"), pd.isna(model.predict(new))
    assert out["review"].tolist() == out["prediction"].isna().tolist() == deferred.tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda r: Defer(2), "above 0 and below 1"),
        (lambda r: r.certificate(Flag("nobody", 0.1)), "The classes are"),
        (lambda r: r.certificate("defer"), "needs its target"),
        (lambda r: mvbounds.run(r.data, 3, test_share=0).certificate(RULES[0]), "Set a test share"),
        (
            lambda r: mvbounds.certify_model(LinearSVC(), *draw(9, 0), method=RULES[0]),
            "no predict_proba",
        ),
        (
            lambda r: mvbounds.certify_model(GaussianNB(), *draw(9, 0), method="tnd"),
            "must be a rule",
        ),
    ],
)
def test_bad_input_names_the_cause(call, cause, result):
    with pytest.raises(InputError, match=cause):
        call(result)
