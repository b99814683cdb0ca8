"""Dependence is measured on the out-of-bag votes, and the user's answer settles it."""

import json
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier

import mvbounds
from mvbounds import Dataset, GuaranteeWarning
from mvbounds.cli.commands import main
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import make_bagger, split_of, train

RNG = np.random.default_rng(0)
PERSON = RNG.permutation(np.arange(600) // 3)
X = pd.DataFrame(
    RNG.normal(size=(200, 3))[PERSON] + RNG.normal(0, 0.02, (600, 3)), columns=[*"abc"]
)
Y = pd.Series(RNG.integers(2, size=200)[PERSON], name="ill")
NAMES = pd.Series([f"n{i}" for i in PERSON], name="Name")
PEOPLE = Dataset(X, Y, unused_columns={"Name": NAMES})


def run(data, voters=12, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = mvbounds.run(data, voters, n_jobs=1, **options)
    assert sorted(str(warning.message) for warning in caught) == sorted(result.warnings)
    return result


@pytest.mark.parametrize(("voters", "validation_share"), [(70, 0), (12, 0.4)])
def test_the_rates_agree_with_a_plain_loop(voters, validation_share):
    result = run(PEOPLE, voters, validation_share=validation_share)
    split = split_of(PEOPLE, result.settings)
    bagger = make_bagger(PEOPLE, result.settings, split.bagged)
    known = [set(PERSON[split.bagged[bagger.bag(i) > 0]]) for i in range(voters)]
    scored = split.validation if validation_share else split.bagged
    d, everything = [], []
    for row, codes in zip(scored, result.votes.codes, strict=True):
        cast = [(PERSON[row] in known[i], c != Y[row]) for i, c in enumerate(codes) if c >= 0]
        strangers, familiar = ([wrong for f, wrong in cast if f == side] for side in (False, True))
        everything += cast
        if strangers and familiar:
            d.append(np.mean(strangers) - np.mean(familiar))
    f, g = np.mean(everything, axis=0)
    assert result.leak.column == "Name"
    assert (result.leak.scored_error, result.leak.new_error) == pytest.approx(
        (g, g + f * np.mean(d))
    )
    assert result.leak.new_error == pytest.approx(0.5, abs=0.08)  # the labels are coin tosses


def test_one_warning_travels_with_every_certificate():
    for cross_fit in (False, True):
        result = run((X.assign(patient_id=PERSON), Y), cross_fit=cross_fit)
        for method in ("tnd", "holdout", "cross_fit", "tightest"):
            assert result.certificate(method).warnings == [result.leak.warning]
    for words in ("new values of “patient_id”?", 'groups="patient_id"', "drop", "groups=False"):
        assert words in result.leak.warning
    assert "groups=" not in result.leak.finding


def test_keys_are_found_in_an_index_a_wide_table_and_a_sparse_one():
    assert run((X.set_axis(NAMES), Y.set_axis(NAMES))).leak.column == "Name"
    wide = np.c_[np.tile(X, 20) + RNG.normal(0, 0.02, (600, 60)), PERSON].round(2)
    assert run((wide, Y)).leak.column == "60"
    leak = run((sparse.csr_matrix(np.c_[X, PERSON + 1]), Y)).leak
    assert (leak.column, "groups=its values" in leak.warning) == ("3", True)


def test_copies_are_the_whole_row_and_dropping_them_settles_it():
    data = Dataset(X.groupby(PERSON).transform("first"), Y)
    result = run(data)
    assert (result.leak.column, result.warnings) == (None, [result.leak.warning])
    assert "Will new rows be copies of these?" in result.leak.finding
    assert run(data.without_equal_rows()).warnings == []


def test_groups_settle_it_unless_the_key_crosses_them():
    assert run(PEOPLE, groups="Name").warnings == []
    assert "across the groups" in run(PEOPLE, groups=np.arange(600)).leak.finding


@pytest.mark.parametrize("validation_share", [0, 0.4])
def test_an_ensemble_grown_in_steps_gets_the_verdict_of_its_size(validation_share):
    def grown(voters, start=None):
        return train(PEOPLE, Settings(voters, validation_share=validation_share), start=start)

    one, few, many = grown(1), grown(8), grown(14)
    assert (one.leak, bool(few.leak), few.leak == many.leak) == (None, True, False)
    for stepped, whole in [(many.head(1), one), (many.head(8), few), (grown(14, few), many)]:
        assert (stepped.leak, stepped.votes.warnings) == (whole.leak, whole.votes.warnings)


def test_the_answer_is_recorded_and_changes_no_voter(tmp_path):
    data = Dataset(X.assign(patient_id=PERSON, day=pd.date_range("2020", periods=600)), Y)
    asked, answered = run(data), run(data, groups=False)
    assert (answered.votes.digest, answered.data.digest) == (asked.votes.digest, data.digest)
    assert (answered.leak, answered.warnings) == (None, data.warnings[1:])
    answered.model().save(tmp_path / "model")
    loaded = mvbounds.load_model(tmp_path / "model")
    assert loaded.certificate.to_dict()["declared_independent"]
    assert "declared independent" in answered.certificate("cross_fit").statement
    assert "declared" not in asked.certificate().statement
    assert pickle.loads(pickle.dumps(data)).checks.dependence == data.checks.dependence


def test_estimators_measure_and_take_the_answer():
    rows, vote = X.assign(Name=NAMES), mvbounds.MajorityVoteClassifier(None, 12, random_state=0)
    with pytest.warns(GuaranteeWarning, match="new values of “Name”") as caught:
        assert len(vote.fit(rows, Y).certificate_.warnings) == len(caught) == 1
    rows, dummy = X.assign(patient_id=PERSON), DummyClassifier()
    for certificate in (
        vote.fit(rows, Y, groups=False).certificate_,
        mvbounds.CrossFitClassifier(dummy).fit(rows, Y, groups=False).certificate_,
        mvbounds.certify_model(dummy.fit(rows, Y), rows, Y, groups=False),
    ):
        assert (certificate.warnings, certificate.scope.declared_independent) == ([], True)


def test_a_study_and_a_sweep_warn_once():
    for work in (
        lambda **more: mvbounds.study(PEOPLE, 2, n_voters=8, n_jobs=1, **more),
        lambda **more: mvbounds.sweep(PEOPLE, "bags", [0.5, 0.75], n_voters=8, n_jobs=1, **more),
    ):
        with pytest.warns(GuaranteeWarning, match="“Name”") as caught:
            work()
        assert len(caught) == 1
        with warnings.catch_warnings(action="error", category=GuaranteeWarning):
            work(groups=False)


def test_the_command_line_asks_and_takes_the_answer(tmp_path, capsys):
    X.assign(Name=NAMES, ill=Y).to_csv(path := tmp_path / "people.csv", index=False)
    for flags, count in [([], 1), (["--no-groups"], 0), (["--groups", "Name"], 0)]:
        main(["run", str(path), "--target", "ill", "--voters", "12", "--json", *flags])
        assert len(json.loads(capsys.readouterr().out)["warnings"]) == count


def test_numbers_with_gaps_are_left_out_of_a_file_and_warned_of_in_memory(tmp_path):
    rows = X.assign(Kunde=np.cumsum(RNG.integers(1, 6, 600)), pay=RNG.permutation(10**6)[:600])
    rows.assign(ill=Y).to_csv(path := tmp_path / "customers.csv", index=False)
    data = mvbounds.read_table(path, "ill")
    assert (list(data.X), "identifier: “Kunde”" in data.notes[0]) == ([*"abc", "pay"], True)
    assert "repeat in “Kunde”," in run((rows, Y), 2, groups=False).warnings[0]
    with pytest.warns(GuaranteeWarning, match="repeat in “column 3”,"):
        mvbounds.CrossFitClassifier(DummyClassifier()).fit(rows.to_numpy(), Y)


@pytest.mark.slow
def test_the_natural_repeats_of_spambase_are_too_slight_for_a_warning():
    assert run("spambase", 100).warnings == []
