import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds import Dataset, InputError, load_dataset, run
from mvbounds.runs.settings import Settings
from mvbounds.runs.sweeps import SWEEPS, sweep_frame
from mvbounds.runs.training import Split, make_bagger, train
from mvbounds.studies.published import published_frame
from mvbounds.training.bagger import Bagger
from mvbounds.training.kinds import VOTER_KINDS
from mvbounds.training.warning_filters import quiet

KINDS = pytest.mark.parametrize("kind", VOTER_KINDS)


@pytest.fixture(scope="module")
def table(people):
    return Dataset(people.iloc[:, :-1], people.iloc[:, -1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "limit"), [("letter", 0.09), ("pendigits", 0.03), ("satimage", 0.17)]
)
def test_means_match_the_paper_and_cross_fit_is_tight(name, limit):
    results = [run(name, seed=seed, cross_fit=True) for seed in range(3)]
    means = pd.concat(r.to_frame() for r in results).groupby("weighting").mean()
    for row in published_frame([name]).itertuples():
        assert means.loc[row.weighting, row.quantity] == pytest.approx(
            row.published, abs=2 * row.published_sd
        )
    assert max(r.certificate("cross_fit").guarantee.value for r in results) <= limit
    crossed = np.mean([r.test_error("cross_fit") for r in results])
    assert crossed == pytest.approx(means.loc["uniform", "test_error"], abs=0.003)


@pytest.mark.slow
@KINDS
def test_the_number_of_workers_changes_nothing(kind, table):
    one, three = (
        run(table, 10, kind=kind, n_jobs=jobs, cross_fit=True).to_dict() for jobs in (1, 3)
    )
    assert one == three
    assert one != run(table, 10, kind=kind, seed=1, cross_fit=True).to_dict()


def test_growing_trains_only_the_new_voters(table, monkeypatch):
    settings = Settings(n_voters=9, labelled_share=0.5)
    whole, small = train(table, settings), train(table, replace(settings, n_voters=4))
    fitted, fit = [], Bagger.fit
    monkeypatch.setattr(Bagger, "fit", lambda self, i: fitted.append(i) or fit(self, i))
    grown, shrunk = (
        train(table, settings, start=small),
        train(table, replace(settings, n_voters=4), start=whole),
    )
    assert fitted == [4, 5, 6, 7, 8]
    for ours, theirs in ((grown, whole), (shrunk, small)):
        np.testing.assert_array_equal(ours.votes.codes, theirs.votes.codes)
        np.testing.assert_array_equal(ours.votes.unlabelled_codes, theirs.votes.unlabelled_codes)
        np.testing.assert_array_equal(ours.test_votes.codes, theirs.test_votes.codes)


@KINDS
@pytest.mark.parametrize("replace_rows", [True, False])
def test_scored_rows_have_no_part_in_their_voter(kind, replace_rows, table):
    settings = Settings(kind=kind, bag_fraction=0.6, replace=replace_rows)
    bagger, rng = make_bagger(table, settings, np.arange(500)), np.random.default_rng(0)
    for index in range(5):
        with quiet(bagger.learners):
            voter, scored = bagger.fit(index)
            features, codes = bagger.features.copy(), bagger.codes.copy()
            features[scored, :2] = rng.choice([np.nan, -1e5, 1e7], (len(scored), 2))
            codes[scored] = rng.integers(5, size=len(scored))
            again, same_rows = replace(bagger, features=features, codes=codes).fit(index)
        assert (same_rows == scored).all()
        before, after = np.zeros((600, 2)), np.zeros((600, 2))
        voter.add_probabilities(table.matrix, before)
        again.add_probabilities(table.matrix, after)
        assert voter.model is not None
        np.testing.assert_array_equal(before, after)


def test_bags_without_replacement_leave_exactly_the_rest(table):
    assert run(table, 3, 0.25, replace=False).votes.mask.sum(axis=0).tolist() == [360] * 3


def test_the_split_is_a_partition():
    split = Split.of(10_992, Settings(labelled_share=0.25))
    assert (len(split.train), len(split.test), len(split.hidden)) == (2198, 2199, 6595)
    assert sorted([*split.train, *split.test, *split.hidden]) == list(range(10_992))


def test_dis_overtakes_tnd_when_labels_are_few():
    few, every = (
        run("magic", 20, labelled_share=s).certificate("uniform").bounds for s in (0.1, 1)
    )
    assert few["dis"].value < few["tnd"].value
    assert every["dis"].value > every["tnd"].value


rng = np.random.default_rng(0)
EDGES = {
    "30 rows": (rng.random((30, 2)), rng.integers(2, size=30)),
    "4 rows": (rng.random((4, 2)), [0, 1, 0, 1]),
    "a class with one row": (rng.random((80, 2)), ["rare", *"ab" * 39, "a"]),
    "boolean labels": (rng.random((80, 2)), rng.random(80) < 0.5),
    "constant features": (np.ones((80, 2)), [-1, 1] * 40),
    "empty and huge features": (
        np.column_stack([[np.nan] * 80, rng.random(80) * 1e300]),
        [0, 1] * 40,
    ),
}


@pytest.mark.slow
@KINDS
@pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")
@pytest.mark.parametrize("edge", EDGES)
def test_hard_data_gives_a_result(kind, edge):
    result = run(EDGES[edge], 10, kind=kind, cross_fit=True).to_dict()
    assert json.loads(json.dumps(result, allow_nan=False)) == result


def test_copied_noise_is_not_certified():
    noise = load_dataset("twonorm", rows=300, noise=0.5)
    with pytest.warns(mvbounds.GuaranteeWarning, match="3,000 rows are equal"):
        result = run((pd.concat([noise.X] * 10), pd.concat([noise.y] * 10)), 5)
    assert result.warnings[0] in result.to_dict()["data"]["notes"]
    assert result.certificate("uniform").moments.gibbs == pytest.approx(0.5, abs=0.07)


def test_a_data_set_that_was_edited_in_place_is_read_afresh():
    data = load_dataset("moons", rows=500)
    before = run(data, 3)
    data.y[:250] = 1 - data.y[:250]
    assert run(data, 3).to_dict()["weightings"] == run((data.X, data.y), 3).to_dict()["weightings"]
    assert before.data.y.tolist() == load_dataset("moons", rows=500).y.tolist()


def test_a_model_knows_categories_in_another_spelling_and_warns_of_new_ones():
    flags = pd.DataFrame({"flag": ["TRUE", "FALSE"] * 50, "x": np.arange(100) / 7})
    model = run((flags, flags["flag"]), 5, kind="bagged").model()
    assert model.predict(flags.assign(flag=[True, False] * 50)).tolist() == flags["flag"].tolist()
    with pytest.warns(mvbounds.GuaranteeWarning) as raised:
        model.predict(flags.assign(flag=["yes", "no"] * 50))
    assert any("never saw: “no”, “yes”" in str(warning.message) for warning in raised)


def test_the_head_of_an_ensemble_weighs_what_it_keeps_alive(moons):
    assert moons.record.head(1).nbytes == moons.record.nbytes > moons.votes.codes.nbytes


def test_noise_labels_certify_nothing():
    frame = run(load_dataset("twonorm", rows=2000, noise=0.5), 10).to_frame()
    assert (frame["guarantee"] == 1).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": "leter"}, "neither a file nor a bundled data set: pendigits, letter"),
        ({"data": (np.eye(3), [1, 1, 1])}, "only one class"),
        ({"data": (np.eye(3), [1, 0])}, "one label for each"),
        ({"n_voters": 0}, "at least 1"),
        ({"n_voters": 2.5}, "whole number"),
        ({"bag_fraction": 0}, "bag fraction"),
        ({"delta": 1}, "δ"),
        ({"seed": -1}, "seed"),
        ({"n_jobs": 0}, "jobs"),
        ({"kind": "svm"}, "forest, extra"),
        ({"max_features": "most"}, "sqrt, log2"),
        ({"target": "x1"}, "Only a file"),
    ],
)
def test_bad_settings_name_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        run(**{"data": "moons"} | options)


@pytest.mark.parametrize("weighting", ["fo", "tnd"])
def test_the_model_makes_the_reported_mistakes(table, weighting):
    result = run(table, 10, kind="mixed")
    model = pickle.loads(pickle.dumps(result.model(weighting)))
    test = Split.of(600, result.settings).test
    wrong = model.predict(table.X.iloc[test, ::-1]) != table.y.iloc[test]
    assert wrong.mean() == result.test_error(weighting)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value", "options"),
    [
        ("size", 5, {"n_voters": 5}),
        ("delta", 0.001, {"delta": 0.001}),
        ("bags", 0.25, {"bag_fraction": 0.25}),
        ("depth", 4, {"max_depth": 4}),
        ("labelled", 0.5, {"labelled_share": 0.5}),
        ("rows", 1200, {"labelled_share": 0.5}),
    ],
)
def test_a_point_of_a_sweep_is_that_run(moons, name, value, options):
    asked, reports = [], []

    def obtain(progress, settings):
        asked.append(settings)
        return run(moons.data, **vars(settings))

    frame = sweep_frame(SWEEPS[name], moons, obtain, "tnd", ["tnd"], 2, reports.append)
    point = frame.query("repeat == 1 and value == @value").iloc[0]
    direct = mvbounds.run(moons.data, **{"n_voters": 15, "seed": 1} | options)
    assert point["tnd"] == pytest.approx(direct.certificate().guarantee.value)
    assert point["test_error"] == direct.test_error()
    assert (len(asked) > 1) == SWEEPS[name].retrains
    assert (reports == sorted(reports), reports[-1]) == (True, pytest.approx(1))


def test_a_size_sweep_never_uses_only_voters_that_the_prior_removes():
    result = run(load_dataset("moons", rows=500), 6, prior=[0, 0, 1, 0, 0, 1])
    assert sorted(set(mvbounds.sweep(result, "size")["value"])) == [3, 5, 6]
    with pytest.raises(mvbounds.InputError, match="prior removes"):
        mvbounds.sweep(result, "size", [2, 6])


def test_smaller_bags_are_advised_only_where_they_add_scored_rows():
    data = load_dataset("moons", rows=150, noise=0)
    for share, is_advised in ((0, True), (0.25, False)):
        bound = run(data, 20, validation_share=share).certificate("uniform").bounds["ctd"]
        assert ("times" in bound.reason, "bags" in bound.reason) == (True, is_advised)


def test_a_sweep_takes_the_names_of_run():
    ours, theirs = (mvbounds.sweep("moons", name, [1, 3]) for name in ("n_voters", "size"))
    assert ours.equals(theirs)


def test_a_frame_of_unlabelled_rows_is_typed_as_the_table_was(tmp_path):
    shares = np.random.default_rng(0).uniform(0, 100, 400).round(2)
    table = pd.DataFrame({"share": [f"{share}%" for share in shares], "label": shares > 50})
    table[:300].to_csv(path := tmp_path / "table.csv", index=False)
    assert len(run(path, 3, unlabelled=table[300:]).votes.unlabelled_codes) == 100
    with pytest.raises(mvbounds.InputError, match="as percentages"):
        run(path, 3, unlabelled=pd.DataFrame({"share": shares[300:]}))


def test_a_result_on_satimage_says_that_its_rows_are_of_one_image():
    [note] = mvbounds.run("satimage", 3).to_dict()["data"]["notes"]
    assert "nothing of another image" in note
