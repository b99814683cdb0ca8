"""A study never goes on with other voters than its file holds."""

import shutil

import pandas as pd
import pytest

from mvbounds import InputError, load_dataset, read_study, study
from mvbounds.studies.plan import Plan
from mvbounds.studies.several import split_studies
from mvbounds.training import bagger
from tests.stored.releases import FIXTURES

EARLIER = FIXTURES / "release-1.2" / "mixed-study.csv"
MOONS = load_dataset("moons", rows=500)
QUICK = {"n_voters": 5, "n_jobs": 1}


@pytest.fixture
def elsewhere(tmp_path):
    """A file of two runs, which names other releases and has a spreadsheet's rounding."""
    table = study(MOONS, 2, **QUICK).assign(versions="mvbounds==1.3.0 scikit-learn==0.1")
    table.to_csv(tmp_path / "s.csv", index=False, float_format="%.8f")
    return tmp_path / "s.csv"


def test_other_releases_with_the_same_voters_cost_one_run_once(elsewhere, monkeypatch):
    before, ran, original = read_study(elsewhere), [], Plan.run
    monkeypatch.setattr(Plan, "run", lambda self, data, r: ran.append(r) or original(self, data, r))
    for repeats in (2, 3, 4):
        table = study(MOONS, repeats, elsewhere, **QUICK)
    assert ran == [0, 2, 3]
    pd.testing.assert_frame_equal(table[: len(before)], before)


@pytest.mark.parametrize(
    ("seed", "cause"), [(lambda rng: 7, "gave other voters"), (None, "it failed. TypeError")]
)
@pytest.mark.parametrize(("data", "repeats"), [([MOONS], 3), ([MOONS, "breast_cancer"], 1)])
def test_other_voters_are_refused(elsewhere, monkeypatch, seed, cause, data, repeats):
    before = elsewhere.read_bytes()
    monkeypatch.setattr(bagger, "learner_seed", seed)
    with pytest.raises(InputError, match=cause):
        study(data, repeats, elsewhere, **QUICK)
    assert elsewhere.read_bytes() == before


def test_mixed_learners_of_release_1_2_open_but_neither_go_on_nor_join_new_ones(tmp_path):
    path, then = shutil.copy(EARLIER, tmp_path), read_study(EARLIER)
    assert then["guarantee"].tolist() == pytest.approx(pd.read_csv(EARLIER)["guarantee"].tolist())
    with pytest.raises(InputError, match="mixed learners of an earlier release"):
        study("breast_cancer", 1, path, kind="mixed", **QUICK)
    study("breast_cancer", 1, tmp_path / "new.csv", kind="mixed", **QUICK)
    now = read_study(tmp_path / "new.csv")
    assert list(split_studies([then, now])) == ["kind mixed before 1.3", "kind mixed"]


@pytest.mark.parametrize(
    ("versions", "kind"),
    [
        ("", "mixed before 1.3"),
        ("mvbounds==1.1.0 python==3.11.2", "mixed before 1.3"),
        ("mvbounds==1.10.0 python==3.11.2", "mixed"),
    ],
)
def test_the_release_that_wrote_a_row_decides_its_kind(tmp_path, versions, kind):
    pd.read_csv(EARLIER).assign(versions=versions).to_csv(tmp_path / "s.csv", index=False)
    assert set(read_study(tmp_path / "s.csv")["kind"]) == {kind}
