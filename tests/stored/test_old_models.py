"""Every model, estimator and certificate that a release stored opens, and answers as it did."""

import io
import json
import warnings
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.text import at_most
from tests.stored.releases import (
    FIXTURES,
    assert_kept,
    certificate_of,
    decisions,
    new_rows,
    opened,
    probabilities,
    recorded,
)

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

FOLDER, STORED = FIXTURES / "release-1.2", recorded("release-1.2/stored.json")
EVERY = {
    (release, then.get("file", name)): then
    for release, index in (("1.0", "pickles"), ("1.1", "stored"), ("1.2", "stored"))
    for name, then in recorded(f"release-{release}/{index}.json").items()
}
either_way = pytest.mark.parametrize("ending", ["skops", "pickle.gz"])


def saved_again(found):
    getattr(found, "model_", found).save(file := io.BytesIO())
    return mvbounds.load_model(io.BytesIO(file.getvalue()))


def assert_object_kept(found, then):
    certificate = certificate_of(found)
    assert_kept(json.loads(json.dumps(certificate.to_dict())), then["certificate"])
    assert getattr(found, "bound_", certificate.guarantee.value) == certificate.guarantee.value
    if "applied" in then:
        assert decisions(found.apply(probabilities())) == then["applied"]
    if then["form"]:
        now = decisions(found.predict(X := new_rows(then["form"])))
        differing = np.mean([a != b for a, b in zip(now, then["predictions"], strict=True)])
        assert differing <= (0.01 if then.get("linear") else 0)  # processors round differently
    if "shares" in then:
        assert_kept(found.predict_proba(X)[:12].ravel(), then["shares"])


@pytest.mark.parametrize(("release", "name"), EVERY)
def test_it_answers_as_it_did_whatever_the_grids_are_now(release, name, monkeypatch):
    monkeypatch.setattr("mvbounds.theory.proofs.defer.PERCENTS", (11, 100))
    monkeypatch.setattr("mvbounds.theory.bounds.band.level", lambda *_: 0.123)
    with warnings.catch_warnings(record=True, action="always") as said:
        found, then = opened(name, release), EVERY[release, name]
    assert_object_kept(found, then)
    if release == "1.2":
        assert bool(said) == bool(certificate_of(found).findings) == ("warned" in name)
    if then["form"]:
        assert_object_kept(saved_again(found), then)
    if hasattr(found, "model_"):
        assert type(found) is type(clone(found)) is getattr(mvbounds, type(found).__name__)


@pytest.mark.parametrize("folder", ["model-1", "model-2", "model-3"])
def test_files_of_every_format_open(folder):
    rows = pd.read_csv(FIXTURES / folder / "rows.csv")
    for path in sorted((FIXTURES / folder).glob("*.skops")):
        model = mvbounds.load_model(path)
        assert decisions(model.predict(rows)) == decisions(rows[path.stem].fillna("."))
        with zipfile.ZipFile(path) as archive:
            stated = json.loads(archive.read("mvbounds.json"))["statement"]
        assert at_most(model.certificate.guarantee.value) in stated
        assert len(model.certificate.per_class()) == 2


@pytest.mark.parametrize("name", recorded("second-hand/stored.json"))
def test_what_was_used_or_opened_before_it_was_stored_opens_too(name):
    then = recorded("second-hand/stored.json")[name]
    model = opened(f"../second-hand/{then['file']}")
    assert_object_kept(model, then)


def test_a_model_of_release_1_0_promises_nothing_of_a_class():
    model = opened("model-forest-array.pickle.gz", "1.0")
    limits = model.certificate.per_class()
    assert limits["class"].tolist() == model.classes.tolist()
    assert (set(limits["rows"]), set(limits["bound"])) == ({0}, {1})
    X, y = new_rows("array"), model.classes[[0] * 150]
    assert model.check(X, y).error == pytest.approx((model.predict(X) != y).mean())


@pytest.mark.parametrize("name", [name for name in STORED if "warned" in name])
def test_an_unanswered_warning_is_given_each_time_that_a_model_is_opened(name):
    with pytest.warns(mvbounds.GuaranteeWarning, match="patient_id"):
        found = opened(name)
    with pytest.warns(mvbounds.GuaranteeWarning, match="patient_id"):
        certificate = saved_again(found).certificate
    [finding] = certificate.findings
    assert (finding.kind, finding.consequence) == ("stored warning", "unanswered")
    assert "may be false" in certificate.statement


@pytest.mark.parametrize("name", ["warned.skops", "independent.skops"])
def test_a_contradiction_is_put_down_to_the_warning_first(name):
    model, X = opened(name), new_rows("patients-new.csv")
    check = model.check(X, model.classes[(model.predict(X) == model.classes[0]).astype(int)])
    assert check.contradicted
    assert ("carries a warning" in check.statement) == ("warned" in name)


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
def test_a_percent_column_is_still_read_as_numbers(ending):
    model, X = opened(f"percent.{ending}"), new_rows("percent-new.csv")
    numbers = X.assign(rate=X["rate"].str.removesuffix("%").astype(float) / 100)
    assert set(model.predict(X)) == {"high", "low"}
    assert (model.predict(X) == model.predict(numbers)).all()


def test_a_target_out_of_reach_stays_so():
    model = opened("defer-out-of-reach.skops")
    assert (model.certificate.threshold, model.certificate.meets_target) == (0.95, False)
    assert 0 < pd.isna(model.predict(new_rows("categories"))).mean() < 1


@either_way
def test_a_model_still_flags(ending):
    model = opened(f"flag.{ending}")
    assert (model.certificate.threshold, model.certificate.meets_target) == (0.2, True)
    said = model.predict(X := new_rows("categories"))
    assert ((said == "yes") == (model.predict_proba(X)[:, 1] >= 0.2)).all()
    pairs = set(zip(STORED["plain.pickle.gz"]["predictions"], decisions(said), strict=True))
    assert pairs == {("n", "n"), ("n", "y"), ("y", "y")}


@either_way
def test_a_model_still_defers(ending):
    model = opened(f"defer.{ending}")
    assert (model.certificate.threshold, model.certificate.meets_target) == (0.7, True)
    deferred = pd.isna(model.predict(X := new_rows("categories")))
    assert 0 < deferred.sum() < len(X)
    assert (deferred == (model.predict_proba(X).max(axis=1) < 0.7)).all()


def test_the_rules_on_a_models_probabilities_still_act():
    defer, flag = (opened(f"certificate-{rule}.pickle.gz") for rule in ("defer", "flag"))
    given = probabilities()
    assert 0.5 < defer.threshold < given.max()
    assert (pd.isna(defer.apply(given)) == (given.max(axis=1) < defer.threshold)).all()
    assert flag.threshold == 0.25
    assert (flag.apply(given) == np.where(given[:, 1] >= 0.25, "yes", "no")).all()


@pytest.mark.parametrize(
    "name", ["wrong-limit.pickle.gz", "wrong-limit-direct.pickle.gz", "wrong-limit.skops"]
)
def test_a_wrong_limit_is_worked_out_again(name, tmp_path):
    found = opened(name)
    copies = [found]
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


def chance_of_at_most(mistakes, rows, rate):
    """The binomial tail, term by term and without SciPy. At the exact limit it is δ."""
    rate = Decimal(rate)
    total = term = (1 - rate) ** rows
    for k in range(mistakes):
        term *= rate / (1 - rate) * (rows - k) / (k + 1)
        total += term
    return float(total)


def test_a_data_set_that_was_pickled_without_findings_gives_no_guarantee():
    """Its warnings were in another attribute, and would be lost."""
    data = mvbounds.load_dataset("moons", rows=100)
    del vars(data)["findings"]
    with pytest.raises(AttributeError, match="findings"):
        mvbounds.run(data, 2)
