"""`Defer` and `Flag`, against plain loops and closed forms, by every way in."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

import mvbounds
from mvbounds import Defer, Flag, InputError
from mvbounds.cli.commands import main
from mvbounds.reporting.classes import rows_advice
from mvbounds.runs.training import split_of
from mvbounds.theory.bounds.band import level
from tests.runs.rules import assert_curve, band_limit, limit, with_target, within_reach

RULES = [Defer(0.05), Flag("rare", 0.2)]
CODED_RULES = [Defer(0.25), Flag(2, 0.3)]  # for `scored`


def draw(rows, seed, spread=1.0):
    rng = np.random.default_rng(seed)
    y = rng.choice(["common", "other", "rare"], rows, p=[0.6, 0.25, 0.15])
    centres = np.column_stack([y == "other", y == "rare"]) * 2.5
    return pd.DataFrame(rng.normal(centres, spread).round(4), columns=["a", "b"]), y


class Scores:
    """A model whose rows are its probabilities."""

    def __init__(self, classes=None):
        self.classes_ = classes

    def predict_proba(self, rows):
        return rows


def of_scores(rule, scores, labels, delta=0.05):
    model = Scores(range(scores.shape[1]))
    return mvbounds.certify_model(model, scores, labels, delta, groups=False, method=rule)


def of_counts(rule, *blocks):
    """Each block is a count of rows, their probability of class 1, and their label."""
    counts, scores, labels = map(np.array, zip(*blocks, strict=True))
    return of_scores(rule, np.repeat(np.c_[1 - scores, scores], counts, 0), labels.repeat(counts))


def scored(rows, decimals=15):
    """Calibrated probabilities of three classes, and labels. With one decimal most of them tie."""
    rng = np.random.default_rng(rows)
    scores = rng.dirichlet([0.6, 0.4, 0.3], rows)
    return scores.round(decimals), rng.multinomial(1, scores).argmax(axis=1)


def counted_in(said, labels, rule):
    """The rows that the rule's limit is about, and its mistakes among them."""
    counted = pd.notna(said) if isinstance(rule, Defer) else labels == rule.flagged_class
    return [counted.sum(), (said != labels)[counted].sum()]


def chosen_counts(certificate):
    return certificate.curve().query("chosen")[["rows", "mistakes"]].iloc[0].tolist()


def held_out(result):
    rows = split_of(result.data, result.certified("blend").regrower.settings).test
    return result.data.X.iloc[rows], result.data.y.iloc[rows].to_numpy()


@pytest.fixture(scope="module")
def result():
    return mvbounds.run(draw(5000, 0), 20, n_jobs=1, max_depth=6)


@pytest.mark.parametrize("rule", CODED_RULES, ids=str)
@pytest.mark.parametrize("decimals", [15, 1], ids=["distinct", "tied"])
@pytest.mark.parametrize(("rows", "delta"), [(13, 0.05), (1237, 0.05), (400, 0.2)])
def test_the_curve_is_that_of_a_plain_loop(rule, decimals, rows, delta):
    scores, labels = scored(rows, decimals)
    assert_curve(of_scores(rule, scores, labels, delta), scores, labels)


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_runs_curve_is_that_of_the_blends_scores(rule, result):
    blend, certificate = result.certified("blend"), result.certificate(rule)
    assert_curve(certificate, blend.test_scores, blend.test_labels)
    assert certificate.n_rows == 2000
    assert 0 < certificate.point < len(certificate.thresholds) - 1


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_votes_tables_curve_is_that_of_the_weighted_vote(rule, result):
    test, weights = result.test_votes, result.certificate("tnd").weights
    shares = np.column_stack([(test.predictions == name) @ weights for name in test.classes])
    of_votes = mvbounds.result_from_votes(result.votes, test)
    certificate = of_votes.certificate(rule)
    assert_curve(certificate, shares, test.label_codes)
    said = certificate.predict(test.predictions)
    assert counted_in(said, test.labels, rule) == chosen_counts(certificate)
    with pytest.raises(InputError, match="no probabilities"):
        certificate.apply(shares)


def test_the_limit_on_false_alarms_of_one_threshold_has_a_closed_form():
    certificate = of_counts(Flag(1, 0.9), (1, 0.9, 1), (1, 0.1, 0))
    third = 0.05 / 3
    p, M, F = 1 - (1 - third) ** 0.5, 1 - third, 1 - third
    assert certificate.false_flags_limit == pytest.approx((1 - p) * F / ((1 - p) * F + p * (1 - M)))


@pytest.mark.parametrize("rule", CODED_RULES, ids=str)
@pytest.mark.parametrize("decimals", [15, 1], ids=["distinct", "tied"])
def test_class_limits_pay_for_the_choice_of_threshold(rule, decimals):
    scores, labels = scored(1500, decimals)
    certificate = of_scores(rule, scores, labels)
    said = certificate.apply(scores)
    answers = [said[(labels == code) & pd.notna(said)] for code in range(3)]
    counts = [((own != code).sum(), len(own)) for code, own in enumerate(answers)]
    choices = 20 if isinstance(rule, Defer) else len(certificate.curve())
    expected = [limit(k, n, 0.05 / 3 / choices) for k, n in counts]
    if isinstance(rule, Flag):
        expected[2] = band_limit(*counts[2], 0.05 / 3)
    assert certificate.per_class()["rows"].tolist() == [n for _, n in counts]
    assert certificate.per_class()["bound"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("rule", CODED_RULES, ids=str)
@pytest.mark.parametrize("decimals", [15, 1], ids=["distinct", "tied"])
def test_float32_gives_the_curve_and_the_decisions_of_float64(rule, decimals):
    """Every threshold is a row's own score, so some of these rows lie exactly on it."""
    wide, labels = scored(600, decimals)
    narrow = wide.astype(np.float32)
    curve = of_scores(rule, wide, labels).curve()
    assert of_scores(rule, narrow, labels).curve().equals(curve)
    for target in curve["limit"][:: len(curve) // 5]:
        certificate = of_scores(with_target(rule, target), wide, labels)
        said = certificate.apply(wide)
        assert certificate.apply(narrow).tolist() == said.tolist()
        assert counted_in(said, labels, rule) == chosen_counts(certificate)


@pytest.mark.parametrize("score", [0.7, 0.8])  # float32 rounds one down, and the other up
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_row_on_the_threshold_is_flagged_but_not_answered(score, dtype):
    near = np.float32(score)
    new = np.array(
        [np.nextafter(near, 0), score - 1e-12, score, score + 1e-12, np.nextafter(near, 1)]
    )
    new = np.c_[1 - new, new].astype(dtype)
    flag = of_counts(Flag(1, 0.1), (200, score, 1), (200, 0.1, 0))
    defer = of_counts(Defer(0.1), (200, 0.9, 1), (200, score, 0))
    assert flag.threshold == defer.threshold == float(near)
    assert flag.apply(new).tolist() == [0, 1, 1, 1, 1]
    assert defer.apply(new).tolist() == [None, None, None, None, 1]


@pytest.mark.parametrize("rule", [Defer(0.99), Flag(2, 0.1)], ids=str)
def test_top_classes_that_float32_cannot_tell_apart_tie_in_float64_too(rule):
    wide = np.repeat([[0.9, 0.05, 0.05], [0.45, 0.45 + 1e-9, 0.1], [0.05, 0.05, 0.9]], 100, axis=0)
    narrow, labels = wide.astype(np.float32), np.repeat([0, 1, 2], 100)
    for counted in (wide, narrow):
        certificate = of_scores(rule, counted, labels)
        assert certificate.confusion().loc[1].tolist() == [100, 0, 0]
        assert certificate.apply(wide)[100] == certificate.apply(narrow)[100] == 0


@pytest.mark.parametrize(
    ("rule", "blocks", "threshold", "guarantee"),
    [
        (Defer(0.1), [(1, 0.75, 1)], 0, 1 - 0.05 / 20),
        (Defer(0.1), [(1, 0.75, 0)], 0, 1),
        (Flag(1, 0.1), [(1, 0.75, 1)], 0.75, 0.95),
        (Flag(1, 0.1), [(50, 0.25, 0)], 0, 1),
        (Defer(0.1), [(30, 0.75, 1), (20, 0.75, 0)], 0, limit(20, 50, 0.05 / 20)),
        (Flag(1, 0.1), [(10, 0.0, 1), (20, 0.0, 0)], 0, 1 - level(10, 0.05) ** 0.1),
    ],
    ids=["one right", "one wrong", "one of the class", "none of it", "equal", "all zero"],
)
def test_tiny_samples_get_one_honest_point(rule, blocks, threshold, guarantee):
    certificate = of_counts(rule, *blocks)
    assert certificate.thresholds == (threshold,)
    assert certificate.guarantee.value == pytest.approx(guarantee)
    assert (certificate.guarantee.status == "vacuous") == (guarantee == 1)
    assert (certificate.share, certificate.meets_target) == (1, False)
    assert "out of reach" in certificate.statement
    assert json.dumps(certificate.to_dict(), allow_nan=False)


def test_no_row_of_the_class_or_of_another_leaves_false_alarms_nearly_unlimited():
    without = of_counts(Flag(1, 0.1), (50, 0.25, 0))
    assert without.false_flags_limit == 1
    assert "no held-out example is of the class" in without.statement
    p = (0.05 / 3) ** (1 / 50)
    caught = p * level(50, 0.05 / 3) ** (1 / 50)
    alone = of_counts(Flag(1, 0.2), (50, 0.25, 1))
    assert alone.false_flags_limit == pytest.approx((1 - p) / (1 - p + caught))


def test_equal_shares_of_the_vote_tie_however_they_are_summed():
    labels = np.arange(2000) % 2
    is_wrong = (np.arange(2000)[:, None] // 2 + np.arange(10)) % 10 >= 7
    result = mvbounds.result_from_votes(mvbounds.Votes(labels[:, None] ^ is_wrong, labels))
    assert result.certificate(Defer(0.01)).thresholds == (0,)
    assert result.certificate(Flag(1, 0.01)).thresholds == (float(np.float32(0.7)),)


@pytest.mark.parametrize(
    ("rule", "options"),
    [(RULES[0], {"test_share": 0}), (RULES[1], {}), (RULES[1], {"validation_share": 0.4})],
    ids=str,
)
def test_the_model_makes_the_decisions_that_were_counted(rule, options, tmp_path):
    result = mvbounds.run(draw(3000, 1), 10, n_jobs=1, max_depth=5, **options)
    rule, (X, y) = within_reach(result, rule), held_out(result)
    (made := result.model(rule)).save(tmp_path / "model.skops")
    certificate = result.certificate(rule)
    assert certificate.n_rows == len(y) == 1200
    for model in (mvbounds.load_model(tmp_path / "model.skops"), pickle.loads(pickle.dumps(made))):
        assert counted_in(model.predict(X), y, rule) == chosen_counts(certificate)
        assert model.certificate.to_dict() == certificate.to_dict()


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_rule_on_the_blend_applies_to_its_scores_and_refuses_votes(rule, result):
    certificate, model = result.certificate(rule), result.model(rule)
    X = pd.concat([held_out(result)[0], draw(500, 9)[0]])
    scores, said = model.predict_proba(X), model.predict(X).tolist()
    assert certificate.apply(scores).tolist() == said
    assert certificate.apply(scores.astype(np.float32)).tolist() == said
    with pytest.raises(InputError, match="blended vote"):
        certificate.predict(result.test_votes.predictions)


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_a_target_out_of_reach_gets_no_model_but_the_target_that_can_be_met(rule, result):
    with pytest.raises(InputError, match="out of reach") as refusal:
        result.model(with_target(rule, 0.001))
    least = float(re.search(r"([\d.]+)%", str(refusal.value))[1]) / 100
    assert least == pytest.approx(result.certificate(rule).curve()["limit"].min(), rel=0.01)
    assert result.model(with_target(rule, least)).certificate.guarantee.value <= least


def test_a_certificate_of_votes_needs_no_voter_to_say_the_flagged_class(result):
    of_votes = mvbounds.result_from_votes(result.votes, result.test_votes)
    assert of_votes.certificate(Flag("rare", 0.5)).predict([["other"] * 20]).tolist() == ["other"]


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_any_model_with_probabilities_gets_a_threshold_that_holds_on_fresh_rows(rule):
    model = GaussianNB().fit(*draw(1000, 2))
    certificate = mvbounds.certify_model(model, *draw(3000, 3), method=rule)
    X, y = draw(50_000, 4)
    said, probabilities = (
        certificate.apply(model.predict_proba(X)),
        np.float32(model.predict_proba(X)),
    )
    if isinstance(rule, Defer):
        counted = probabilities.max(axis=1) > certificate.threshold
        assert (pd.notna(said) == counted).all()
    else:
        counted = y == "rare"
        assert ((said == "rare") == (probabilities[:, 2] >= certificate.threshold)).all()
    assert (said != y)[counted].mean() < certificate.guarantee.value <= certificate.target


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
    few = of_counts(Defer(0.2), (2, 0.9, 1), (1, 0.9, 0))
    many = of_counts(Defer(0.2), (200, 0.9, 1), (100, 0.9, 0))
    assert "too few to tell" in few.statement
    assert "errs less" not in few.statement + rows_advice(few, 0.2)
    assert "to get a model that errs less" in many.statement


def test_a_projection_says_what_it_rests_on_and_what_it_would_answer():
    lucky = of_counts(Defer(0.01), (10, 1.0, 1), (380, 0.8, 1), (10, 0.8, 0))
    assert "too few to tell" in lucky.statement  # from 0 mistakes in 10
    certificate = of_counts(Defer(0.01), (400, 1.0, 1), (1100, 0.8, 1), (100, 0.8, 0))
    assert "0 mistakes in 400, at a threshold that answers about 25% of" in certificate.statement


def test_deferring_that_gains_nothing_on_the_commonest_class_says_so():
    certificate = of_counts(Defer(0.09), (190, 0.0, 0), (4, 0.0, 1), (5, 0.4, 0), (5, 0.4, 1))
    assert certificate.threshold > 0
    assert "4.41% of all cases, so the guarantee is no better than that" in certificate.statement


def test_with_groups_one_row_of_each_counts():
    X, y = draw(3000, 5)
    result = mvbounds.run((X, y), 5, groups=np.arange(3000) // 3)
    certificate = result.certificate(Defer(0.2))
    assert certificate.curve()["rows"][0] == 400
    assert "new groups" in certificate.statement


def test_a_target_out_of_reach_gets_the_least_limit_and_the_rows_that_would_do(result):
    certificate = result.certificate(Flag("rare", 0.005))
    assert not certificate.meets_target
    assert certificate.guarantee.value == certificate.curve()["limit"].min()
    of_class = round(certificate.rows_needed(0.005) / 2000 * certificate.class_rows)
    spare = 1 + 0.84 / certificate.class_rows**0.5  # the class's share may be lower than it seems
    assert band_limit(0, of_class, 0.05) == pytest.approx(0.005 / spare, rel=0.03)
    assert "out of reach" in certificate.statement
    assert "in place of 5,000" in certificate.statement


def test_no_plain_limit_is_stated_of_rows_that_chose_the_rule(result):
    frame = result.to_frame([Defer(0.08), "holdout"])
    assert frame["holdout_bound"].isna().tolist() == [True, False]
    names = [line.split(" &")[0] for line in result.to_latex([Defer(0.08), "tnd"]).splitlines()]
    assert "among answers" in " ".join(names)  # a long name wraps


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


@pytest.mark.parametrize("rows", [33, 30_000])
def test_another_threshold_is_offered_exactly_where_one_meets_the_target(rows):
    scores = np.linspace(0.5, 1, rows)
    certificate = of_scores(Flag(1, 0.9), np.c_[1 - scores, scores], np.arange(rows).clip(max=1))
    least = certificate.limits.min()
    assert "Another threshold" in rows_advice(certificate, 1.001 * least)
    assert "Gather about" in rows_advice(certificate, 0.999 * least)
    assert certificate.rows_needed(0.999 * least) > rows
