"""Each caption of a study is true of its figure, on tables small enough to check by eye."""

import pandas as pd
import pytest

from mvbounds import BoundRule, plot_study, study
from mvbounds.reporting import study_captions as captions, study_frames as views
from mvbounds.reporting.study_tables import study_table


def table(*rows):
    columns = ["dataset", "repeat", "weighting", "test_error", "fo", "tnd"]
    return pd.DataFrame(rows, columns=columns).assign(guarantee=1.0, bound_labels="")


def findings(rows):
    bounds = ["fo", "tnd"]
    return (
        captions.ratios(views.ratios_frame(rows, ["fo", "best"])),
        captions.points(views.points_frame(rows, "uniform", bounds), 0.05),
        captions.means(views.means_frame(rows, "uniform", bounds)),
    )


def test_one_run_has_no_median_mean_or_whisker():
    rows = table(("a", 0, "uniform", 0.25, 0.2, 1.0), ("a", 0, "fo", 0.5, 0.6, 1.0))
    ratios, points, means = findings(rows)
    assert ratios == "FO weights multiply the test error by 2.00."
    assert points.startswith("1 of 2 points lies below")
    assert points.endswith("Vacuous bounds are drawn at 100% (1 point).")
    assert means == "The lowest bound shown is FO on a. A vacuous bound counts as 100%."
    assert "±" not in study_table(rows.assign(weighting_label="")).iloc[0, 3]


def test_ties_and_data_sets_without_a_useful_bound_are_named():
    runs = [("a", r, "uniform", 0.1, 0.5, 0.5) for r in (0, 1)]
    ratios, points, means = findings(table(*runs, ("b", 0, "uniform", 0.5, 1.0, 1.0)))
    assert ratios.startswith("There is no other vote")
    assert points.startswith("No point lies below")
    assert means.startswith("The lowest mean bound shown is FO tied with TND on a.")
    assert "All are vacuous on b." in means


def test_vacuous_bounds_and_errors_of_zero():
    ratios, *others = findings(
        table(("a", 0, "uniform", 0.0, 1.0, 1.0), ("a", 0, "best", 0.1, 1.0, 1.0))
    )
    assert ratios == "A log axis cannot show 1 ratio where only uniform weights made no error."
    assert others == ["Every bound shown is vacuous, and is drawn at 100%."] * 2


@pytest.mark.parametrize("name", ["bound", "quantity"])
def test_an_own_bound_may_share_its_id_with_a_frames_column(name):
    rows = study("moons", 1, n_voters=3, n_jobs=1, bounds=[BoundRule(name, lambda e, _: 0.75)])
    assert list(plot_study(rows).data[-1].y) == [0.75]
    assert f"{name} (your own)" in set(study_table(rows)["Weights"])
