"""What release 1.1 stored still opens, and its seeds, scripts and links give the same numbers."""

import contextlib
import json
import pickle
import re
import runpy
import shutil
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from tests import release_1_1_cases as cases
from tests.helpers import needs_the_releases_scikit_learn, unpickled
from tests.release_1_1_cases import FOLDER, TABLES
from tests.release_cases import digest, follow, voter_by_voter
from tests.test_release import LINEAR, SEARCHED, assert_same_answers

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

STORED = json.loads((FOLDER / "stored.json").read_text())


def stored(name):
    found = json.loads((FOLDER / f"{name}.json").read_text())
    return pytest.mark.parametrize("then", found.values(), ids=found)


def assert_kept(now, then, tolerance, where=""):
    """Every value of then is still there. Keys may have been added, at any depth."""
    if isinstance(then, dict):
        for key in then:
            assert_kept(now[key], then[key], tolerance, f"{where}/{key}")
    elif isinstance(then, list):
        for place, pair in enumerate(zip(now, then, strict=True)):
            assert_kept(*pair, tolerance, f"{where}/{place}")
    else:
        assert now == pytest.approx(then, abs=tolerance), where


def assert_model_kept(model, then, tolerance):
    now = cases.answers(model, then["form"])
    assert_same_answers(now["predictions"], then["predictions"], not then["linear"])
    assert_kept(now["shares"], then["shares"], tolerance)
    if hasattr(model, "model_"):
        assert_kept(model.bound_, then["certificate"]["guarantee"]["value"], tolerance)
        assert_model_kept(model.model_, then, tolerance)
    certificate = model.certificate_ if hasattr(model, "model_") else model.certificate
    assert_kept(cases.certificate_figures(certificate), then["certificate"], tolerance)


@stored("stored")
def test_a_saved_or_pickled_object_answers_as_it_did(then):
    path = FOLDER / then["file"]
    opened = mvbounds.load_model(path) if path.suffix == ".skops" else unpickled(path)
    for found in (opened, pickle.loads(pickle.dumps(opened))):
        if then["form"]:
            assert_model_kept(found, then, 1e-9)
        else:
            assert_kept(cases.certificate_figures(found), then["certificate"], 1e-9)


def test_an_old_model_can_be_checked_and_saved_again(tmp_path):
    model = mvbounds.load_model(FOLDER / "forest.skops")
    X, y = cases.features("new.csv", "categories"), model.classes[[0] * 150]
    assert model.check(X, y).error == pytest.approx((model.predict(X) != y).mean())
    model.save(tmp_path / "again.skops")
    assert_model_kept(mvbounds.load_model(tmp_path / "again.skops"), STORED["forest.skops"], 1e-9)


@stored("runs")
def test_a_seed_gives_the_same_run(then):
    if then["run"] == "extra":
        needs_the_releases_scikit_learn("Later releases draw other extra trees on rows with gaps")
    result, is_linear = cases.run(then["run"]), then["run"] in ("mixed", "pipeline")
    votes = digest(voter_by_voter(result.votes) + voter_by_voter(result.test_votes))
    assert is_linear or votes == then["votes_hash"], "Trees must give the very same votes."
    assert_kept(cases.run_figures(result), then["methods"], LINEAR if is_linear else SEARCHED)
    now = cases.answers(result.model(), cases.RUNS[then["run"]][0])
    assert_same_answers(now["predictions"], then["predictions"], not is_linear)


@pytest.mark.parametrize("name", ["vote", "cross-fit"])
def test_a_seed_gives_the_same_estimator_in_groups(name):
    assert_model_kept(cases.grouped(name), STORED[f"estimator-{name}.pickle.gz"], SEARCHED)


def test_a_forest_from_elsewhere_gets_the_same_certificates():
    for name, certificate in cases.certified_elsewhere().items():
        then = STORED[f"certificate-{name}.pickle.gz"]["certificate"]
        assert_kept(cases.certificate_figures(certificate), then, SEARCHED)


def test_a_study_opens_and_resumes_with_the_same_figures(tmp_path):
    then, path = mvbounds.read_study(FOLDER / "study.csv"), tmp_path / "study.csv"
    assert "toprule" in mvbounds.study_to_latex(then)
    shutil.copy(FOLDER / "study.csv", path)
    pd.testing.assert_frame_equal(cases.study(2, path), then)

    lines = path.read_text("utf-8").splitlines(keepends=True)
    path.write_text("".join(x for x in lines if not x.startswith("towns,1,")), "utf-8")
    assert set(mvbounds.read_study(path)["repeat"]) == {0}
    key, figures = (
        ["repeat", "weighting"],
        list(then.loc[:, "test_error":"effective_voters"].drop(columns="mtnd")),
    )
    now, then = cases.study(2, path).set_index(key), then.set_index(key)
    pd.testing.assert_frame_equal(now.loc[then.index, figures], then[figures], atol=SEARCHED)


def test_the_command_line_prints_the_same_certificate(capsys):
    with contextlib.chdir(TABLES):
        main(["certify", "votes.csv", "--test", "test-votes.csv", "--json"])
    then = cases.figures(json.loads((FOLDER / "certificate.json").read_text()))
    assert_kept(json.loads(capsys.readouterr().out), then, SEARCHED)


@stored("scripts")
def test_an_exported_script_rebuilds_the_same_certificate(then):
    with contextlib.chdir(TABLES):
        rebuilt = runpy.run_path(str(FOLDER / then["file"]), run_name="__main__")
    for certificate in (rebuilt["certificate"], rebuilt["model"].certificate):
        assert_kept(cases.certificate_figures(certificate), then["certificate"], SEARCHED)


@pytest.mark.slow
@stored("links")
def test_a_link_opens_the_same_state_and_guarantees(then):
    app = follow(then["link"])
    assert not app.exception
    assert not app.error
    given = set(parse_qsl(urlsplit(then["link"]).query)) - {("groups", "true")}  # now the default
    assert dict(given).keys() <= set(app.query_params)
    assert {key: app.session_state[key] for key in then["state"]} == then["state"]
    words = " ".join(element.value for element in app.markdown)
    shown = [float(figure) for figure in re.findall(r"at most \W*([\d.]+)%", words)]
    assert shown[0] == then["guarantee"]
    assert "pinned" not in then or then["pinned"] in shown
