"""A guarantee that is withheld shows in no output, and no output says that it holds."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.reporting.classes import rows_advice
from mvbounds.reporting.tables import what_holds
from mvbounds.runs.sweeps import SWEEPS
from mvbounds.text import percent
from mvbounds.theory.bounds.catalog import BOUNDS
from tests.exports.test_report import reported, words
from tests.helpers import clustered, random_votes

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

QUICK = {"n_voters": 7, "n_jobs": 1}
FLAGS = ["--voters", "7", "--jobs", "1"]
RULES = {"defer": mvbounds.Defer(0.3), "flag": mvbounds.Flag("yes", 0.3)}
METHODS = {name: name for name in ("tnd", "holdout", "cross_fit", "tightest")} | RULES
OWN = mvbounds.BoundRule("mine", lambda evidence, delta: 0.25)
LIMITS = {*BOUNDS, OWN.id, "guarantee", "holdout_bound", "bound", "limit", "value"}
LIMITS |= {"false_flags_limit", "test_interval"}
CLAIMS = re.compile(
    r"at most [\d.]+%|\bholds? (on|at|for)|% confidence|true limit|[Mm]ore (scored |training )?rows"
    r"|Gather |times as many|would (probably )?reach|err too much|new cases, an estimated"
)
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    clustered().to_csv(path := tmp_path_factory.mktemp("withheld") / "rows.csv", index=False)
    return path


@pytest.fixture(scope="module")
def result(path):
    """With a validation share every bound applies."""
    with pytest.warns(mvbounds.GuaranteeWarning):
        result = mvbounds.run(path, validation_share=0.3, cross_fit=True, bounds=[OWN], **QUICK)
    assert [(f.kind, f.consequence) for f in result.findings] == [("order", "withheld")]
    return result


def limits_in(document, key=None):
    """Every number that a JSON document holds under the name of a bound or a limit."""
    if isinstance(document, dict):
        return [limit for name, part in document.items() for limit in limits_in(part, name)]
    if isinstance(document, list):
        return [limit for part in document for limit in limits_in(part, key)]
    return [document] if key in LIMITS and isinstance(document, float | int) else []


def assert_no_limit(*tables):
    for table in tables:
        if isinstance(table, pd.DataFrame):
            table = json.loads(table.to_json(orient="records"))
        assert set(limits_in(table)) == {1}


def assert_no_claim(text):
    assert not CLAIMS.search(text.replace("\\%", "%"))


def percentages(text):
    return set(re.findall(r"[\d.]+%", text.replace("\\%", "%")))


def test_the_same_rows_declared_independent_have_what_these_tests_look_for(path, tmp_path):
    result = mvbounds.run(path, groups=False, **QUICK)
    for method in METHODS.values():
        assert min(limits_in(json.loads(certificate_json(result, method)))) < 0.5
        assert all(map(CLAIMS.search, reported(result.certificate(method), tmp_path)))


@every_method
def test_no_figure_of_a_certificate_is_a_limit(result, method):
    vote = result.certified(method)
    assert (vote.holdout_bound, vote.test_interval) in ((1, None), (None, None))
    assert_no_limit(json.loads(certificate_json(result, method)), result.to_frame([method]))
    for certificate in (vote.certificate, pickle.loads(pickle.dumps(vote.certificate))):
        assert (certificate.guarantee.value, certificate.floor) == (1, 1)
        assert certificate.guarantee.reason == result.findings[0].facts
        assert {bound.value for bound in certificate.bounds.values()} <= {1, None}
        assert certificate.rows_needed(0.5) is None
        assert_no_limit(certificate.to_dict(), certificate.per_class())
        assert_no_claim(f"{certificate} {certificate._repr_html_()}")
        assert_no_claim(rows_advice(certificate, 0.5))
    assert vote.certificate.tightest().value == 1
    if method != "cross_fit":  # whose table holds the folds' errors
        assert_no_limit(vote.certificate.to_frame())


def test_no_figure_of_a_result_is_a_limit(result):
    assert_no_limit(result.to_dict(), result.to_frame())
    for bound in result.formulas:
        assert result.certificate("uniform", quote=[bound]).guarantee.value == 1
    assert result.certificate([1, 2, 3, 4, 5, 6, 7]).guarantee.value == 1
    again = mvbounds.result_from_votes(result.votes, result.test_votes)
    assert_no_limit(again.to_dict(), again.certificate("holdout").to_dict())
    assert_no_claim(f"{result} {result._repr_html_()}")


def test_the_votes_alone_get_no_guarantee_and_are_not_written(result, tmp_path):
    for votes in (result.votes, result.test_votes):
        assert mvbounds.certify(votes).guarantee.value == 1
        with pytest.raises(mvbounds.InputError, match="withheld"):
            mvbounds.write_votes(votes, tmp_path / "votes.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_has_no_limit_and_no_model(result, rule):
    certificate = result.certificate(rule)
    assert_no_limit(certificate.curve())
    assert getattr(certificate, "false_flags_limit", 1) == 1
    assert not certificate.meets_target
    drawn = {trace.name: trace for trace in mvbounds.plot_decisions(certificate).data}
    assert {*drawn["Limit"].y, *drawn["Chosen"].y} == {1}
    with pytest.raises(mvbounds.InputError, match="no target can be met"):
        result.model(rule)


def test_latex_has_the_test_errors_and_no_other_figure(result):
    methods = [*result.weightings, *METHODS.values()]
    latex = result.to_latex(methods, list(result.formulas))
    assert_no_claim(latex)
    errors = {percent(result.test_error(method)) for method in methods}
    assert percentages(latex.partition("midrule")[2]) == errors | {"30%"}  # the rules' target


@every_method
def test_the_report_says_why_and_promises_nothing(result, method, tmp_path):
    result.report(tmp_path / "run.html", method)
    of_the_run = words((tmp_path / "run.html").read_text("utf-8"))
    for first, appendix in (of_the_run, reported(result.certificate(method), tmp_path)):
        assert result.findings[0].facts in first
        assert_no_claim(first + appendix)
        assert "finite data" not in appendix
        assert "Measured on" not in first


def heights(figure):
    """What a figure draws, apart from the test error."""
    bounds = [t for t in figure.data if t.name and not t.name.startswith("Test error")]
    return {y for trace in bounds for y in trace.y if pd.notna(y)}


def test_the_figures_draw_every_bound_at_100_percent(result):
    figure = mvbounds.plot_bounds(result, ["uniform", *METHODS.values()], list(result.formulas))
    assert heights(figure) == {1}
    assert not any(figure.data[0].error_y.array)
    for plot in (mvbounds.plot_weights, mvbounds.plot_errors, mvbounds.plot_margins):
        assert_no_claim(plot(result).to_json())


@pytest.mark.parametrize("vary", SWEEPS)
def test_a_sweep_has_no_limit(path, vary):
    table = mvbounds.sweep(path, vary, n_voters=3, n_jobs=1)
    assert_no_limit(table.drop(columns="value"))
    assert heights(mvbounds.plot_sweep(table)) == {1}


@pytest.mark.parametrize(
    "options",
    [
        "--all --cross-fit --target-error 0.3",
        "--method tightest --target-error 0.3",
        "--defer 0.3 --target-error 0.3",
        "--flag yes --max-missed 0.3",
        "--latex",
    ],
)
def test_the_terminal_says_why_and_promises_nothing(path, result, options, capsys):
    assert main(["run", str(path), *FLAGS, *options.split()]) == 0
    said = capsys.readouterr().out
    assert "withheld" in said
    assert said.count("Warning: ") == 1
    assert_no_claim(said)
    assert "A rule may do better" not in said


def test_a_saved_model_predicts_and_still_promises_nothing(path, tmp_path, capsys):
    model, new, out = (str(tmp_path / name) for name in ("model", "new.csv", "out.csv"))
    assert main(["run", str(path), *FLAGS, "--json", "--method", "holdout", "--save", model]) == 0
    assert_no_limit(json.loads(capsys.readouterr().out))
    with pytest.warns(mvbounds.GuaranteeWarning) as said:
        certificate = mvbounds.load_model(model).certificate
    assert [str(warning.message) for warning in said] == [certificate.scope.withheld.warning]
    assert_no_limit(certificate.to_dict())
    clustered(seed=1).to_csv(new, index=False)
    for command in (["predict", model, new, "--out", out], ["check", model, new]):
        assert main(command) == 0
        assert_no_claim(said := capsys.readouterr().out)
        assert said.count("Warning: ") == 1
    assert pd.read_csv(out)["prediction"].notna().all()


@pytest.mark.slow
def test_a_study_has_no_limit_in_its_file_its_tables_or_its_figure(path, tmp_path, capsys):
    out = str(tmp_path / "study.csv")
    assert main(["study", str(path), *FLAGS, "--cross-fit", "--repeats", "1", "--out", out]) == 0
    table = mvbounds.study(path, 2, out, cross_fit=True, **QUICK)
    assert_no_limit(table, pd.read_csv(out), mvbounds.read_study(out))
    assert main(["compare", out]) == 0
    for text in (capsys.readouterr().out, mvbounds.study_to_latex(table)):
        assert "no guarantee is given" in text
        assert_no_claim(text)
    assert heights(mvbounds.plot_study(table)) == {1}


def test_a_study_that_gave_these_rows_a_guarantee_does_not_resume(path, tmp_path):
    table = mvbounds.study(path, 1, out := tmp_path / "study.csv", **QUICK)
    table.assign(guarantee=0.5).to_csv(out, index=False)
    with pytest.raises(mvbounds.InputError, match="withheld only here"):
        mvbounds.study(path, 2, out, **QUICK)


@pytest.mark.parametrize("side", ["training rows", "test rows"])
def test_with_a_test_file_only_the_bounds_of_one_side_are_withheld(side, tmp_path):
    tables = [clustered(), clustered(seed=1, groups=1200, each=1)]
    train, test = tables if side == "training rows" else tables[::-1]
    data = mvbounds.Dataset(train.drop(columns="label"), train["label"])
    result = mvbounds.run(data, test=(test.drop(columns="label"), test["label"]), **QUICK)
    assert [(f.kind, f.about) for f in result.findings] == [("order", side)]
    fo, holdout = (result.certificate(method).guarantee.value for method in ("fo", "holdout"))
    assert (fo == 1, holdout == 1) == (side == "training rows", side == "test rows")
    assert result.certified("tnd").holdout_bound == holdout
    for text in (what_holds(result), result.to_latex()):
        assert ("The hold-out bound is withheld" in text) == (holdout == 1)
        assert ("training rows are withheld" in text) == (fo == 1)
        assert "Each bound holds" not in text
    for method in ("fo", "holdout"):
        result.report(tmp_path / "run.html", method)
        first, _ = words((tmp_path / "run.html").read_text("utf-8"))
        assert bool(CLAIMS.search(first)) == (result.certificate(method).guarantee.value < 1)


def test_votes_with_a_flawless_voter_get_no_limit_on_the_command_line(tmp_path, capsys):
    for seed, name in enumerate(["votes.csv", "test.csv"]):
        said, labels, _, _ = random_votes(seed, rows=600)
        table = pd.DataFrame(np.column_stack([labels, said, labels]), columns=["label", *"abcd"])
        table.to_csv(tmp_path / name, index=False)
    command = ["certify", str(tmp_path / "votes.csv"), "--test", str(tmp_path / "test.csv")]
    assert main([*command, "--json"]) == 0
    assert_no_limit(json.loads(capsys.readouterr().out))
