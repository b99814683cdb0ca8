"""Several studies in one table or figure, the published means, and learners with functions."""

import math
import statistics

import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from mvbounds import BoundRule, InputError, load_dataset, plot_study, study, study_to_latex
from mvbounds.cli import main
from mvbounds.reporting.study_frames import comparison_frame
from mvbounds.reporting.study_means import means_table
from mvbounds.reporting.study_tables import study_table
from mvbounds.stored.results_file import whole_runs
from mvbounds.studies.published import match_published
from mvbounds.studies.several import split_studies


def small(repeats=2, rows=400, **settings):
    return study(load_dataset("moons", rows=rows), repeats, n_voters=3, n_jobs=1, **settings)


@pytest.fixture(scope="module")
def bags():
    return [small(), small(bag_fraction=0.5)]


def test_each_study_has_its_own_mean_rounded_up(bags):
    (rows,) = means_table(split_studies(bags), ["fo"], ["tnd"]).blocks
    assert [row[2].text for row in rows] == ["bag fraction 1", "bag fraction 0.5"]
    for row, table, drawn in zip(rows, bags, plot_study(bags, bounds="fo").data[1].y, strict=True):
        values = list(100 * table.query("weighting == 'tnd'")["fo"])
        mean = statistics.mean(values)
        assert row[-1].text == f"{math.ceil(mean * 10) / 10:.1f} ± {statistics.stdev(values):.1f}"
        assert 100 * drawn == pytest.approx(mean)
    assert study_to_latex(bags) == study_to_latex(pd.concat(bags))


def test_tiny_figures_stay_readable_and_ties_are_all_bold(bags):
    tiny = [
        t.assign(test_error=0.00015, fo=fo) for t, fo in zip(bags, (0.003791, 0.5), strict=True)
    ]
    latex = study_to_latex(tiny, bounds=["fo"], weightings=["tnd"])
    assert latex.count(r"\textbf{0.015}$\pm$0.000") == 2
    assert r"\textbf{0.38}$" in latex
    assert "& 50.0$" in latex


def test_other_data_under_one_name_needs_named_studies(bags):
    other = small(1, rows=200, bag_fraction=0.5)
    with pytest.raises(InputError, match="different data"):
        study_to_latex([bags[0], other])
    assert "different data" in study_to_latex({"large": bags[0], "small": other})


def test_a_users_bound_is_only_as_good_as_its_proof(bags):
    both = [bags[0], small(1, bounds=[BoundRule("mine", lambda e, _: 0.75)])]
    assert "as good as its proof" in study_to_latex(both)
    assert "only as good" in plot_study(both).layout.title.text


def test_mtnd_is_shown_with_more_than_two_classes_if_the_runs_have_it(bags):
    assert "MTND" not in study_to_latex(bags)
    many = bags[0].assign(data_classes=3)
    assert "MTND goes beyond the paper" in study_to_latex(many)
    old = many.query("weighting != 'mtnd'").assign(mtnd=math.nan)
    old["bound_labels"] = old["bound_labels"].str.replace(', "mtnd": "MTND"', "")
    assert "MTND" not in study_to_latex(old)
    assert len(whole_runs(old)) == 2


def test_the_command_compares_files(bags, tmp_path, capsys):
    files = [str(tmp_path / name) for name in ("full.csv", "half.csv")]
    for table, file in zip(bags, files, strict=True):
        table.to_csv(file, index=False)
    assert main(["compare", *files, "--latex", "--bounds", "dis"]) == 0
    assert capsys.readouterr().out == study_to_latex(bags, bounds=["dis"])
    assert main(["compare", *files, "--published"]) == 2


def test_a_table_is_the_papers_by_name_rows_and_classes(bags):
    like = bags[0].assign(dataset="cod_rna.txt", n_voters=100, train_rows=47628)
    assert comparison_frame(like)["published"].iloc[0] == 0.04018
    assert r"4.02$\pm$0.15" in study_to_latex(like, published=True)
    for change in ({"train_rows": 47000}, {"data_classes": 3}):
        names, (remark,) = match_published(like.assign(**change))
        assert not names
        assert "47,628 and 2" in remark


def cod_rna(table, **changes):
    return table.assign(dataset="cod-rna", n_voters=100, train_rows=47628, **changes)


def test_ours_is_not_bold_where_the_published_mean_is_lower_or_absent(bags):
    ours = cod_rna(bags[0], test_error=0.03, tnd=0.2)  # the paper has 0.03963 and 0.16612
    (rows,) = means_table(split_studies(ours), ["c2", "tnd"], ["tnd"], published=True).blocks
    bold = [[cell.text for cell in row if cell.is_best] for row in rows]
    assert bold == [["3.00 ± 0.00"], ["16.7 ± 0.2"]]
    with pytest.raises(InputError, match="another name"):
        study_to_latex({"Published": ours}, published=True)


def printed(latex):
    return " ".join(line for line in latex.splitlines() if not line.startswith("%"))


def test_a_name_cannot_hide_another_delta_or_fewer_runs(bags):
    both = {"A": cod_rna(bags[0]), "B": cod_rna(bags[0], delta=0.5).query("repeat == 0")}
    assert "0.05 for ``A'', 0.5 for ``B''" in printed(study_to_latex(both))
    assert "of 1 to 2 runs" in printed(study_to_latex(both))
    assert "different δ" in plot_study(both).layout.title.text
    blocks = means_table(split_studies(both), weightings=["tnd"], published=True).blocks
    assert [[row[2].text for row in rows] for rows in blocks] == [["A", "Published"], ["B"]]


def test_a_warning_shows_in_the_printed_table_and_the_figure(bags):
    leaky = bags[0].assign(warnings='["Rows repeat."]')
    assert "come with warnings" in printed(study_to_latex(leaky))
    assert "come with warnings" in plot_study(leaky).layout.title.text
    assert "come with warnings" not in study_to_latex(bags)


def test_one_id_for_two_bounds_is_pointed_out(bags):
    both = {n: bags[0].assign(mine=0.5, bound_labels=f'{{"mine": "{n}"}}') for n in "AB"}
    assert "several bounds in these runs: ``A'', ``B''" in study_to_latex(both)


def test_a_figure_says_whose_bounds_it_shows_and_what_it_leaves_out(bags):
    def notes(*arguments):
        return plot_study(*arguments).layout.title.text.replace("<br>", " ")

    crossed = bags[0].replace({"weighting": {"best": "cross_fit"}}).assign(fo=1.0)
    for figure in ("means", "points"):
        assert notes(crossed, figure, "fo").startswith(
            "FO weights, δ = 0.05. The cross-fit bound is on another vote. A vacuous bound counts"
        )
    assert "another vote" not in notes(crossed, "means", "cross_fit")
    flawless = bags[0].assign(test_error=0.1 * (bags[0]["weighting"] == "fo"))
    assert "cannot show 2 ratios" in notes(flawless, "ratios")


def test_the_terminal_rounds_a_guarantee_up_and_has_no_mtnd_with_two_classes(bags):
    table = study_table(bags[0].assign(test_error=0.123451, guarantee=0.123451))
    assert list(table.iloc[0, 3:]) == ["0.12345 ± 0.00000", "0.12346 ± 0.00000"]
    assert "MTND" not in set(table["Weights"])


@pytest.mark.parametrize(
    "step",
    [SelectKBest(f_regression, k=1), FunctionTransformer(lambda X: X)],
    ids=["named", "lambda"],
)
def test_a_learner_with_a_function_resumes(step, tmp_path):
    for repeats in (1, 2):
        table = small(repeats, 100, kind=make_pipeline(step, GaussianNB()), out=tmp_path / "s.csv")
    assert len(whole_runs(table)) == 2
    assert (" at 0x" in table["kind"][0]) == isinstance(step, FunctionTransformer)
