"""A study's table of ensembles that are already trained."""

import math
import statistics

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds import InputError, Votes, read_study, result_from_votes, run, study_from_results
from mvbounds.cli.commands import main
from mvbounds.reporting.study_means import means_table
from mvbounds.reporting.study_tables import describe_study
from mvbounds.studies.several import split_studies

MOONS = mvbounds.load_dataset("moons", rows=300)
MINE = mvbounds.BoundRule("mine", lambda evidence, delta: 3 * evidence.gibbs)


def outputs(seed, rows=600, voters=4, classes=3):
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)
    guesses = rng.integers(classes, size=(rows, voters))
    return Votes(np.where(rng.random((rows, voters)) < 0.15, guesses, labels[:, None]), labels)


def networks(seed, rows=600, tested=300, delta=0.05, bounds=(), **shape):
    votes, test = outputs(seed, rows, **shape), outputs(seed + 100, tested, **shape)
    return result_from_votes(votes, test, delta, bounds=bounds)


def forest(seed, data=MOONS, **settings):
    return run(data, 3, seed=seed, n_jobs=1, **settings)


@pytest.fixture(scope="module")
def results():
    return [networks(seed) for seed in range(3)]


@pytest.fixture(scope="module")
def table(results):
    return study_from_results({"letter": results})


def test_the_cells_are_the_mean_and_deviation_of_the_results(results, table):
    [[row]] = means_table(split_studies(table), ["tnd"], ["tnd"]).blocks
    errors = [
        100 * np.mean(r.certificate().predict(r.test_votes.predictions) != r.test_votes.labels)
        for r in results
    ]
    bounds = [100 * mvbounds.certify(r.votes, "tnd").guarantee.value for r in results]
    assert row[2].text == f"{statistics.mean(errors):.2f} ± {statistics.stdev(errors):.2f}"
    ceiling = math.ceil(10 * statistics.mean(bounds)) / 10
    assert row[4].text == f"{ceiling:.1f} ± {statistics.stdev(bounds):.1f}"
    assert "Margin" in means_table(split_studies(table)).columns


def test_nothing_is_said_of_a_training(table):
    assert describe_study(table) == "3 runs on 1 data set · 4 voters (ready-made votes) · δ = 0.05"
    unknown = ["bag_fraction", "replace", "seed", "test_share", "validation_share", "train_rows"]
    assert table[unknown].isna().all(axis=None)
    with pytest.raises(InputError, match="not for ready-made votes"):
        mvbounds.study_to_latex(table, published=True)


def test_its_results_file_opens_and_is_never_resumed(table, tmp_path, capsys):
    table.to_csv(path := tmp_path / "networks.csv", index=False)
    pd.testing.assert_frame_equal(read_study(path), table)
    assert main(["compare", str(path), "--latex"]) == 0
    assert capsys.readouterr().out == mvbounds.study_to_latex(table)
    with pytest.raises(InputError, match="other settings"):
        mvbounds.study(MOONS, 1, path, n_voters=4, n_jobs=1)


def test_two_calls_are_two_studies_beside_any_other(results, table):
    again = study_from_results({"letter": results[:2]})
    grown = [study_from_results({"letter": run(MOONS, 4, bag_fraction=f)}) for f in (1, 0.5)]
    assert list(split_studies([table, again, table, *grown])) == [
        "ready-made votes no. 1",
        "ready-made votes no. 2",
        "runs of mvbounds, bag fraction 1",
        "runs of mvbounds, bag fraction 0.5",
    ]
    for figure in ("means", "points", "ratios"):
        assert mvbounds.plot_study([table, *grown], figure).data


@pytest.mark.parametrize(
    "settings",
    [{}, {"cross_fit": True, "prior": [1, 2, 3], "bounds": [MINE], "labelled_share": 0.7}],
)
def test_runs_give_the_table_that_study_gives(settings):
    expected = mvbounds.study(MOONS, 3, n_voters=3, seed=5, n_jobs=1, **settings)
    runs = [forest(seed, **settings) for seed in (7, 5, 6)]
    pd.testing.assert_frame_equal(study_from_results({"moons": runs}), expected)


def test_any_seeds_are_recorded_as_they_were():
    table = study_from_results({"a": [forest(42), forest(7)]})
    assert set(table["seed"] + table["repeat"]) == {7, 42}


def test_a_withheld_guarantee_counts_as_vacuous_and_keeps_its_warning(results):
    def with_a_perfect_voter(votes):
        return Votes(np.column_stack([votes.labels, votes.predictions[:, 1:]]), votes.labels)

    with pytest.warns(mvbounds.GuaranteeWarning):
        leaky = result_from_votes(with_a_perfect_voter(outputs(9)), outputs(10, 300))
    with pytest.warns(mvbounds.GuaranteeWarning, match="“a”: "):
        table = study_from_results({"a": [results[0], leaky]})
    assert set(table.query("repeat == 1")["guarantee"]) == {1}
    assert "``a'' come with warnings" in mvbounds.study_to_latex(table)


def reordered(result):
    both = (result.votes, result.test_votes)
    return result_from_votes(*(Votes(v.predictions[:, ::-1], v.labels) for v in both))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: [networks(0), networks(1, delta=0.1)], r"differ in δ \(0.05 and 0.1\)"),
        (lambda: [networks(0), networks(1, voters=5)], r"number of voters \(4 and 5\)"),
        (lambda: [networks(0), networks(1, bounds=[MINE])], "own bounds"),
        (lambda: [networks(0), networks(1, rows=500)], r"scored rows \(600 and 500\)"),
        (lambda: [networks(0), networks(1, tested=200)], r"test rows \(300 and 200\)"),
        (lambda: [networks(0), networks(1, classes=4)], "classes"),
        (lambda: [networks(0), networks(1), networks(0)], "result 1 of “a” and result 3 of “a”"),
        (lambda: [networks(0), reordered(networks(0))], "count twice"),
        (lambda: [networks(0), forest(0)], "where their voters were trained"),
        (lambda: [result_from_votes(outputs(0))], "no test rows"),
        (lambda: [forest(0), forest(0)], "same seed"),
        (lambda: [forest(0), forest(1, bag_fraction=0.5)], "bag fraction"),
        (lambda: [forest(0), forest(1, mvbounds.load_dataset("moons", rows=200))], "their data"),
        (lambda: [forest(0, unlabelled=MOONS.X + 0.01)], "unlabelled rows"),
        (lambda: [outputs(0)], "result_from_votes"),
        (list, "at least one result"),
    ],
)
def test_what_cannot_be_averaged_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        study_from_results({"a": make()})


def test_data_sets_need_names(results):
    for given in (results, {}, {1: results}, {" ": results}, {"a": results[0], "a ": results[1]}):
        with pytest.raises(InputError, match="CIFAR-10"):
            study_from_results(given)
