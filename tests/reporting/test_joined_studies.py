"""Joined tables are shown as one study only if they are one."""

import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from mvbounds import InputError, load_dataset, plot_study, read_study, study, study_to_latex
from mvbounds.reporting.study_tables import describe_study, study_table

SHOWN = {
    "latex": study_to_latex,
    "plot": lambda table: plot_study(table, "points").to_json(),
    "line": describe_study,
    "table": lambda table: study_table(table).to_string(),
}


def small(data, repeats=1, **settings):
    return study(data, repeats, **({"n_voters": 3, "n_jobs": 1} | settings))


@pytest.fixture(scope="module")
def first():
    return small(load_dataset("moons", rows=300), 2)


@pytest.fixture(scope="module")
def misfits(first):
    """Tables that must not be joined to the first, by what the refusal says."""
    other = small(load_dataset("moons", rows=200))
    return {
        "differ in n_voters, max_depth\\.": first.assign(dataset="b", n_voters=4, max_depth=2),
        "different data under one name: “moons”": other.assign(repeat=2),
        "twice, with different figures": first.assign(guarantee=first["guarantee"] / 2),
    }


@pytest.mark.parametrize("show", SHOWN.values(), ids=SHOWN)
def test_a_repeated_run_counts_once_and_runs_that_cannot_be_told_apart_are_refused(
    first, misfits, show
):
    assert show(pd.concat([first, first[first["repeat"] == 0]])) == show(first)
    for cause, other in list(misfits.items())[1:]:  # the first is set beside it instead
        with pytest.raises(InputError, match=cause):
            show(pd.concat([first, other]))


def test_a_file_of_different_studies_is_refused(first, misfits, tmp_path):
    for cause, other in misfits.items():
        pd.concat([first, other]).to_csv(tmp_path / "joined.csv", index=False)
        with pytest.raises(InputError, match=cause):
            read_study(tmp_path / "joined.csv")


def test_other_data_sets_under_the_same_settings_are_joined(first):
    assert "3 runs on 2 data sets" in study_to_latex(pd.concat([first, small("breast_cancer")]))


def test_declared_independence_is_recorded_told_and_never_mixed(first, tmp_path):
    data, path = load_dataset("moons", rows=300), tmp_path / "study.csv"
    declared = small(data, groups=False, out=path)
    assert "declared independent" in study_to_latex(read_study(path))
    assert "declared independent" not in study_to_latex(first)
    with pytest.raises(InputError, match="declared independent"):
        study_to_latex(pd.concat([declared, first]))
    with pytest.raises(InputError, match="declared independent only there"):
        small(data, 2, out=path)
    declared.drop(columns="declared_independent").to_csv(path, index=False)
    small(data, 2, groups=False, out=path)
    recorded = read_study(path).groupby("repeat")["declared_independent"].count()
    assert (recorded > 0).tolist() == [False, True]


def test_a_repeated_run_keeps_the_warnings_of_both_copies(first):
    assert "Beware" in study_to_latex(pd.concat([first, first.assign(warnings='["Beware."]')]))


def test_learners_known_by_an_address_are_not_joined_across_calls():
    skipped = []
    kind = make_pipeline(FunctionTransformer(lambda X: X[:, len(skipped) :]), GaussianNB())
    one = small(load_dataset("moons", rows=100), 2, kind=kind)
    assert "2 runs" in describe_study(one)
    skipped.append("the first feature")
    with pytest.raises(InputError, match="memory address"):
        describe_study(pd.concat([one, small("breast_cancer", kind=kind)]))
