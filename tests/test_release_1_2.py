"""What release 1.2 stored still opens, decides as it did, and states the same figures."""

import contextlib
import json
import pickle
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.text import at_most
from tests import release_1_2_cases as cases
from tests.release_1_1_cases import TABLES, certificate_figures, figures
from tests.release_1_2_cases import FOLDER, decisions, new_rows, opened
from tests.test_release import SEARCHED
from tests.test_release_1_1 import assert_kept

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

STORED = json.loads((FOLDER / "stored.json").read_text())
either_way = pytest.mark.parametrize("ending", ["skops", "pickle.gz"])


def certificate_of(found):
    return found.certificate_ if hasattr(found, "model_") else getattr(found, "certificate", found)


def assert_object_kept(found, then):
    assert_kept(certificate_figures(certificate_of(found)), then["certificate"], 1e-9)
    if then["form"]:
        now = cases.answers(found, then["form"])
        assert now["predictions"] == then["predictions"]
        assert_kept(now["shares"], then["shares"], 1e-9)
    if "applied" in then:
        assert decisions(found.apply(cases.probabilities())) == then["applied"]
    if hasattr(found, "model_"):
        assert_kept(found.bound_, then["certificate"]["guarantee"]["value"], 1e-9)


@pytest.mark.parametrize("name", STORED)
def test_a_saved_or_pickled_object_answers_as_it_did(name, tmp_path):
    found = opened(name)
    assert_object_kept(found, STORED[name])
    assert_object_kept(pickle.loads(pickle.dumps(found)), STORED[name])
    if name.endswith(".skops"):
        found.save(tmp_path / name)
        assert_object_kept(mvbounds.load_model(tmp_path / name), STORED[name])


@either_way
def test_a_model_still_defers(ending):
    model = opened(f"defer.{ending}")
    assert (model.certificate.threshold, model.certificate.meets_target) == (0.7, True)
    deferred = pd.isna(model.predict(X := new_rows("categories")))
    assert 0 < deferred.sum() < len(X)
    assert (deferred == (model.predict_proba(X).max(axis=1) < 0.7)).all()


@either_way
def test_a_model_still_flags(ending):
    model = opened(f"flag.{ending}")
    assert (model.certificate.threshold, model.certificate.meets_target) == (0.2, True)
    said = model.predict(X := new_rows("categories"))
    assert ((said == "yes") == (model.predict_proba(X)[:, 1] >= 0.2)).all()
    pairs = set(zip(STORED["plain.pickle.gz"]["predictions"], decisions(said), strict=True))
    assert pairs == {("n", "n"), ("n", "y"), ("y", "y")}


def test_a_target_out_of_reach_stays_so():
    model = opened("defer-out-of-reach.skops")
    assert (model.certificate.threshold, model.certificate.meets_target) == (0.95, False)
    assert 0 < pd.isna(model.predict(new_rows("categories"))).mean() < 1


def test_the_rules_on_a_models_probabilities_still_act():
    defer, flag = (opened(f"certificate-{rule}.pickle.gz") for rule in ("defer", "flag"))
    given = cases.probabilities()
    assert 0.5 < defer.threshold < given.max()
    assert (pd.isna(defer.apply(given)) == (given.max(axis=1) < defer.threshold)).all()
    assert flag.threshold == 0.25
    assert (flag.apply(given) == np.where(given[:, 1] >= 0.25, "yes", "no")).all()


@either_way
def test_a_percent_column_is_still_read_as_numbers(ending):
    model, X = opened(f"percent.{ending}"), new_rows("percent-new.csv")
    numbers = X.assign(rate=X["rate"].str.removesuffix("%").astype(float) / 100)
    assert set(model.predict(X)) == {"high", "low"}
    assert (model.predict(X) == model.predict(numbers)).all()


@pytest.mark.parametrize("name", [name for name in STORED if "warned" in name])
def test_an_unanswered_warning_is_given_each_time_that_a_model_is_opened(name, tmp_path):
    with pytest.warns(mvbounds.GuaranteeWarning, match="patient_id"):
        found = opened(name)
    getattr(found, "model_", found).save(tmp_path / "again.skops")
    with pytest.warns(mvbounds.GuaranteeWarning, match="patient_id"):
        saved = mvbounds.load_model(tmp_path / "again.skops")
    with pytest.warns(mvbounds.GuaranteeWarning, match="patient_id"):
        pickled = pickle.loads(pickle.dumps(found))
    for each in (found, saved, pickled):
        certificate = certificate_of(each)
        [finding] = certificate.findings
        assert (finding.kind, finding.consequence) == ("stored warning", "unanswered")
        assert finding.warning == certificate_of(found).warnings[0]
        assert "may be false" in certificate.statement
        assert not certificate.scope.declared_independent
        assert_object_kept(each, STORED[name])


@pytest.mark.parametrize("name", [name for name in STORED if "warned" not in name])
def test_any_other_object_opens_in_silence(name):
    with warnings.catch_warnings(action="error", category=mvbounds.GuaranteeWarning):
        certificate = certificate_of(opened(name))
    assert certificate.findings == []
    assert "may be false" not in certificate.statement


@pytest.mark.parametrize("name", ["warned.skops", "independent.skops"])
@pytest.mark.parametrize("is_saved_again", [False, True])
def test_predict_repeats_an_unanswered_warning(name, is_saved_again, tmp_path, capsys):
    path, out = FOLDER / name, tmp_path / "out.csv"
    if is_saved_again:
        opened(name).save(path := tmp_path / name)
    assert main(["predict", str(path), str(FOLDER / "patients-new.csv"), "--out", str(out)]) == 0
    said, is_warned = capsys.readouterr().out, "warned" in name
    assert at_most(STORED[name]["certificate"]["guarantee"]["value"]) in said
    assert said.count("Warning: ") == said.count("the guarantee may be false") == is_warned
    assert decisions(pd.read_csv(out)["prediction"]) == STORED[name]["predictions"]


@either_way
def test_the_word_that_rows_are_independent_is_not_lost(ending):
    assert opened(f"independent.{ending}").certificate.scope.declared_independent


def chance_of_at_most(mistakes, rows, rate):
    """The binomial tail, term by term and without SciPy. At the exact limit it is δ."""
    rate = Decimal(rate)
    total = term = (1 - rate) ** rows
    for k in range(mistakes):
        term *= rate / (1 - rate) * (rows - k) / (k + 1)
        total += term
    return float(total)


@pytest.mark.parametrize(
    "name", ["wrong-limit.pickle.gz", "wrong-limit-direct.pickle.gz", "wrong-limit.skops"]
)
def test_a_wrong_limit_is_worked_out_again(name, tmp_path):
    found = opened(name)
    copies = [found, pickle.loads(pickle.dumps(found))]
    if name.endswith(".skops"):
        found.save(tmp_path / name)
        copies.append(mvbounds.load_model(tmp_path / name))
    for certificate in map(certificate_of, copies):
        counts = certificate.confusion().to_numpy()
        assert (counts.sum() - counts.trace(), counts.sum()) == (999, 70_081)
        guarantee = certificate.guarantee
        assert guarantee.value == pytest.approx(0.0150, abs=5e-5)
        assert chance_of_at_most(999, 70_081, guarantee.value) == pytest.approx(0.05, rel=1e-4)
        assert certificate.to_dict()["bounds"][guarantee.id] == guarantee.value
        assert f"at most {at_most(guarantee.value)} " in certificate.statement
        if guarantee.id == "holdout":
            limits = certificate.per_class()["bound"]
            for rows, right, limit in zip(counts.sum(1), counts.diagonal(), limits, strict=True):
                chance = chance_of_at_most(int(rows - right), int(rows), limit)
                assert chance == pytest.approx(0.05 / len(counts), rel=1e-4)


def test_a_results_file_opens_with_the_figures_that_it_holds():
    study, written = mvbounds.read_study(FOLDER / "study.csv"), pd.read_csv(FOLDER / "study.csv")
    assert study["weighting"].tolist() == written["weighting"].tolist()
    for name in written.loc[:, "test_error":"effective_voters"]:
        assert study[name].astype(float).tolist() == pytest.approx(
            written[name].tolist(), nan_ok=True
        )
    assert "toprule" in mvbounds.study_to_latex(study)


def test_the_command_line_prints_the_same_certificate(capsys):
    with contextlib.chdir(TABLES):
        main(["certify", "votes.csv", "--test", "test-votes.csv", "--json"])
    then = figures(json.loads((FOLDER / "certificate.json").read_text()))
    assert_kept(json.loads(capsys.readouterr().out), then, SEARCHED)
