"""What release 1.0 stored still opens, and its seeds, scripts and links give the same numbers."""

import json
import pickle
import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from tests import release_cases as cases
from tests.helpers import needs_the_releases_scikit_learn, unpickled
from tests.release_cases import FOLDER, digest, rows, spelled, voter_by_voter

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

# Another processor may round a search otherwise, or flip a linear learner's close call.
SEARCHED, LINEAR = 1e-4, 0.02


def stored(name):
    found = json.loads((FOLDER / f"{name}.json").read_text())
    return pytest.mark.parametrize("then", found.values(), ids=found)


def assert_kept(now, then, tolerance, where=""):
    """Every value of then is still there. Keys may have been added, and reasons reworded."""
    if isinstance(then, dict):
        for key in then.keys() - {"reasons"}:
            assert_kept(now[key], then[key], tolerance, f"{where}/{key}")
    else:
        assert now == pytest.approx(then, abs=tolerance), where


def assert_same_answers(now, then, exactly):
    differing = np.mean([a != b for a, b in zip(now, then, strict=True)])
    assert differing <= (0 if exactly else 0.01)


def assert_cross_fit_kept(now, then, tolerance):
    """The bound may tighten, but never below what its folds' errors alone would give."""
    assert_kept(now, {key: then[key] for key in then.keys() - {"bound"}}, tolerance)
    errors = now["fold_errors"]
    assert sum(errors) / ((len(errors) + 1) // 2) < now["bound"] <= then["bound"] + 2 * tolerance


def assert_model_kept(model, then, tolerance):
    predicted = model.predict(rows("new.csv", then["form"]))
    assert_same_answers(spelled(predicted), then["predictions"], not then["linear"])
    assert {str(label) for label in predicted} == set(then["classes"])
    certificate = model.certificate_ if "bound" in then else model.certificate
    if "fold_errors" in then["certificate"]:
        assert_cross_fit_kept(certificate.to_dict(), then["certificate"], tolerance)
        assert certificate.guarantee.value - tolerance <= model.bound_
        assert model.bound_ <= then["bound"] + 2 * tolerance
    else:
        assert_kept(certificate.to_dict(), then["certificate"], tolerance)
        if "bound" in then:
            assert_kept(model.bound_, then["bound"], tolerance)
            assert_kept(model.weights_, then["certificate"]["weights"], tolerance)
    assert len(certificate.to_frame()) >= 3


@stored("pickles")
def test_a_pickle_predicts_and_certifies_as_it_did(then):
    model = unpickled(FOLDER / then["file"])
    assert_model_kept(model, then, 1e-9)
    assert_model_kept(again := pickle.loads(pickle.dumps(model)), then, 1e-9)
    if "bound" in then:
        assert again.certificate_.guarantee.value == pytest.approx(then["bound"])


def test_a_pickled_result_says_that_it_must_be_run_again():
    with pytest.raises(ValueError, match="Run it again"):
        pickle.loads(b"cmvbounds.experiments.result\nResult\n.")


@stored("estimators")
def test_a_seed_gives_the_same_estimator(then):
    model = cases.fit(*(then[key] for key in ("estimator", "learner", "form", "label", "settings")))
    assert_model_kept(model, then, LINEAR if then["linear"] else SEARCHED)


@stored("runs")
def test_a_seed_gives_the_same_run(then):
    if then["settings"].get("kind") == "extra":
        needs_the_releases_scikit_learn("Later releases draw other extra trees on rows with gaps")
    result = cases.run(then["label"], then["settings"])
    votes = voter_by_voter(result.votes) + voter_by_voter(result.test_votes)
    if digest(votes) != then["votes_hash"]:
        assert "votes" in then, "Trees must give the very same votes."
        for voter_now, voter_then in zip(votes, then["votes"], strict=True):
            assert_same_answers(voter_now, voter_then, exactly=False)
    now, tolerance = result.to_dict(), SEARCHED if digest(votes) == then["votes_hash"] else LINEAR
    assert_kept(now, then["result"], tolerance)
    assert_cross_fit_kept(now["cross_fit"], then["cross_fit"], LINEAR if "votes" in then else 1e-9)
    predicted = spelled(result.model().predict(rows("new.csv", "frame")))
    assert_same_answers(predicted, then["predictions"], "votes" not in then)


def figures(printed):
    """The first decimal number of each line, by the line's first word."""
    return {w: float(x) for w, x in re.findall(r"^ *(\w+) .*?(\d\.\d+)", printed, re.MULTILINE)}


@pytest.mark.parametrize("name", ["bundled", "table", "votes"])
def test_an_exported_script_prints_the_same_figures(name):
    then = figures((FOLDER / f"rebuild-{name}.out").read_text())
    assert {"fo", "tnd", "Test"} <= set(then)
    assert_kept(figures(cases.printed_by(f"rebuild-{name}.py.txt")), then, SEARCHED)


@pytest.mark.slow
@stored("links")
def test_a_link_opens_the_same_state_and_guarantee(then):
    app = cases.follow(then["link"])
    assert not app.exception
    assert not app.error
    assert dict(parse_qsl(urlsplit(then["link"]).query)).keys() <= set(app.query_params)
    assert {key: app.session_state[key] for key in then["state"]} == then["state"]
    if "guarantee" in then:
        words = " ".join(element.value for element in app.markdown)
        shown = float(re.search(r"at most \W*([\d.]+)%", words)[1])
        assert shown <= then["guarantee"] if then["cross_fit"] else shown == then["guarantee"]
