"""Results and studies as booktabs tables."""

from itertools import groupby
from typing import Any

from mvbounds import text
from mvbounds.display import as_warnings
from mvbounds.exceptions import own_errors
from mvbounds.exports.latex_layout import Block, Row, fitted_table
from mvbounds.reporting.captions import search_gap
from mvbounds.reporting.names import BEYOND_THE_PAPER, chosen_bounds, chosen_methods
from mvbounds.reporting.study_means import Cell, all_warnings, descriptions, doubts, means_table
from mvbounds.reporting.tables import bounds_table, describe, failure_reasons, what_is_withheld
from mvbounds.runs.result import Result
from mvbounds.studies.several import StudiesLike, split_studies


def result_latex(result: Result, methods: Any, bounds: Any) -> str:
    methods, bounds = chosen_methods(result, methods), chosen_bounds(result, bounds)
    weightings = [method.id for method in methods if method.id in result.all_weightings]
    own = [result.formulas[i].label for i in bounds if result.formulas[i].is_own]
    notes = [
        describe(result),
        what_is_withheld(result)
        or f"Each {'built-in ' if own else ''}bound holds on its own with "
        f"{text.confidence(result.delta)} confidence.",
        *filter(None, [search_gap(result, weightings, bounds)]),
        *([BEYOND_THE_PAPER] if "mtnd" in (*weightings, *bounds) else []),
        *(f"mvbounds has not proved {label}." for label in own),
        *as_warnings(result.warnings_with(*methods)),
    ]
    table = bounds_table(result, methods, bounds).replace("not applicable", "–")
    rows = [Row(name, list(map(Cell, cells))) for name, *cells in table.to_numpy().tolist()]
    failures = failure_reasons(result, weightings, bounds)
    return fitted_table(list(table.columns), [Block("", rows)], notes, failures)


@own_errors
def study_to_latex(
    table: StudiesLike, *, bounds: Any = None, weightings: Any = None, published: bool = False
) -> str:
    """Set the means of one study, or of several side by side, as a booktabs table.

    A cell is a mean ± a standard deviation, in percent. Bounds are rounded up, and the lowest mean
    of each column on each data set is bold. It fits an article's text width of 345 pt: columns or
    rows that have no room go to a further table.

    Parameters
    ----------
    table : DataFrame, or a list or dict of them
        From `study`, `study_from_results` or `read_study`. Runs with different settings get rows of
        their own, named by those settings or by the dictionary's keys.
    bounds : sequence of str, optional
        The ids of the bounds that get a column. By default the paper's, MTND with more than two
        classes, any that whole rows allow, and your own.
    weightings : sequence of str, optional
        The ids of the votes that get a row. By default, all.
    published : bool, default False
        Add the paper's published means, where data and settings are the paper's.

    Returns
    -------
    str
        One ``tabular*`` or several, with the settings and any warnings as comments above it.

    Examples
    --------
    >>> both = [mvbounds.study("moons", 1, n_voters=5, n_jobs=1, bag_fraction=f) for f in (1, 0.5)]
    >>> "bag fraction 0.5" in mvbounds.study_to_latex(both, bounds=["dis", "tnd"])
    True
    """
    studies = split_studies(table)
    means = means_table(studies, bounds, weightings, published)
    notes = [
        *descriptions(studies),
        "Mean and standard deviation over the runs. Bounds are rounded up. Bold marks the lowest "
        "mean of a column on a data set, and is no test of significance.",
        "The guarantee is the bound that belongs to the row's vote.",
        *as_warnings(all_warnings(studies)),
    ]
    has_spread = any("±" in cell for cell in means.to_frame().iloc[:, means.n_names :].stack())
    key = f"Figures are in percent{', as mean ± standard deviation' if has_spread else ''}."
    return fitted_table(
        ["Vote", *means.columns[means.n_names :]],
        [_block(rows, means.n_names) for rows in means.blocks],
        notes,
        [key, *means.footnotes, *doubts(studies)],
    )


def _block(rows: list[list[Cell]], n_names: int) -> Block:
    """To save two columns, the data set is a title and studies are indented under their vote."""
    if n_names == 2:
        return Block(rows[0][0].text, [Row(row[1].text, row[2:]) for row in rows])
    lines = []
    for vote, studies in groupby(rows, lambda row: row[1].text):
        lines += [Row(vote), *(Row(row[2].text, row[3:], is_indented=True) for row in studies)]
    return Block(rows[0][0].text, lines)
