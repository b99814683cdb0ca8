"""Results and studies as booktabs tables."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from typing import Any

from mvbounds import text
from mvbounds.display import as_warnings
from mvbounds.exceptions import own_errors
from mvbounds.reporting.captions import search_gap
from mvbounds.reporting.names import BEYOND_THE_PAPER, chosen_bounds, chosen_methods
from mvbounds.reporting.study_means import Cell, all_warnings, descriptions, doubts, means_table
from mvbounds.reporting.tables import bounds_table, describe, what_is_withheld
from mvbounds.runs.result import Result
from mvbounds.studies.several import StudiesLike, split_studies

_ESCAPES = {c: f"\\{c}" for c in "&%$#_{}"} | {c: f"{{{c}}}" for c in "[]*"}
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_ESCAPES |= {"δ": r"$\delta$", "·": r"$\cdot$", "“": "``", "”": "''", "–": "--", "…": r"\ldots{}"}
_ESCAPES |= {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
_FOOTNOTE_WIDTH = 90
_SET_BY_LATEX = "ßæÆøØœŒłŁ"
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327")


def escape_latex(words: object) -> str:
    """Text that pdfLaTeX sets as it reads. A sign that it lacks is written as its code point."""

    def escaped(sign: str) -> str:
        base, *marks = list(unicodedata.normalize("NFD", sign))
        is_set = sign in _SET_BY_LATEX or (
            base.isascii() and set(marks) <= _ACCENTS and sign < "\u0180"
        )
        return _ESCAPES.get(sign) or (
            sign if is_set and sign.isprintable() else f"U+{ord(sign):04X}"
        )

    line = " ".join(unicodedata.normalize("NFC", str(words)).split())
    parts = re.split("(?<=-)(?=-)", line)  # two hyphens would join to a dash
    return "{}".join("".join(map(escaped, part)) for part in parts)


def _cell(cell: Cell) -> str:
    words = r"\emph{vacuous}" if cell.text == "vacuous" else escape_latex(cell.text)
    return rf"\textbf{{{words}}}" if cell.is_best else words


def _tabular(
    columns: list[str],
    blocks: list[list[list[Cell]]],
    left: int,
    notes: Iterable[str],
    footnotes: Iterable[str] = (),
) -> str:
    """The notes are comments, on one line each, to build a caption from. Footnotes are printed."""

    def row(cells: Iterable[Cell]) -> str:
        return " & ".join(map(_cell, cells)) + r" \\"

    lines = [
        *(f"% {escape_latex(note)}" for note in notes),
        rf"\begin{{tabular}}{{{'l' * left}{'r' * (len(columns) - left)}}}",
        r"\toprule",
        row(map(Cell, columns)),
        *(line for block in blocks for line in (r"\midrule", *map(row, block))),
        r"\bottomrule",
        *(
            rf"\multicolumn{{{len(columns)}}}{{l}}{{\footnotesize {escape_latex(line)}}} \\"
            for note in footnotes
            for line in textwrap.wrap(note, _FOOTNOTE_WIDTH)
        ),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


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
    rows = [[Cell(str(cell)) for cell in row] for row in table.to_numpy().tolist()]
    return _tabular(list(table.columns), [rows], 1, notes)


@own_errors
def study_to_latex(
    table: StudiesLike, *, bounds: Any = None, weightings: Any = None, published: bool = False
) -> str:
    """Set the means of one study, or of several side by side, as a booktabs table.

    A cell is a mean ± a standard deviation, in percent. Bounds are rounded up, and the lowest mean
    of each column on each data set is bold.

    Parameters
    ----------
    table : DataFrame, or a list or dict of them
        From `study` or `read_study`. Runs with different settings get rows of their own, named by
        those settings or by the dictionary's keys.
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
        A ``tabular``, with the settings and any warnings as comments above it.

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
    blocks = [[first, *([Cell(""), *row[1:]] for row in rest)] for first, *rest in means.blocks]
    return _tabular(
        means.columns, blocks, means.n_names, notes, [*means.footnotes, *doubts(studies)]
    )
