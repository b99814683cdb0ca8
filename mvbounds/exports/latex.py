"""Results and studies as booktabs tables."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import pandas as pd

from mvbounds import text
from mvbounds.datasets import label_of
from mvbounds.exceptions import own_errors
from mvbounds.reporting import (
    bounds_table,
    check_study,
    default_bounds,
    default_weightings,
    describe,
    describe_study,
    name_in,
    study_bounds,
    with_stored_names,
)
from mvbounds.runs import Result
from mvbounds.studies import study_warnings

_ESCAPES = {c: f"\\{c}" for c in "&%$#_{}"} | {c: f"{{{c}}}" for c in "[]*"}
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
_ESCAPES |= {"δ": r"$\delta$", "·": r"$\cdot$", "“": "``", "”": "''", "–": "--", "…": r"\ldots{}"}
_ESCAPES |= {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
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


def _tabular(table: pd.DataFrame, left: int, notes: Iterable[str]) -> str:
    """The notes are comments, on one line each, to build a caption from."""

    def row(cells: Iterable[object]) -> str:
        marked = (r"\emph{vacuous}" if cell == "vacuous" else escape_latex(cell) for cell in cells)
        return " & ".join(marked) + r" \\"

    lines = [
        *(f"% {escape_latex(note)}" for note in notes),
        rf"\begin{{tabular}}{{{'l' * left}{'r' * (table.shape[1] - left)}}}",
        r"\toprule",
        row(table.columns),
        r"\midrule",
        *map(row, table.to_numpy().tolist()),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def result_latex(
    result: Result, weightings: Sequence[str] | None, bounds: Sequence[str] | None
) -> str:
    shown = weightings or default_weightings(result), bounds or default_bounds(result)
    own = [result.rules[i].label for i in shown[1] if result.rules[i].is_own]
    notes = [
        describe(result),
        f"Each {'built-in ' * bool(own)}bound holds on its own with "
        f"{text.confidence(result.delta)} confidence.",
        *(f"mvbounds has not proved {label}." for label in own),
        *(f"Warning: {warning}" for warning in result.warnings),
    ]
    return _tabular(bounds_table(result, *shown).replace("not applicable", "–"), 1, notes)


@own_errors
def study_to_latex(table: pd.DataFrame) -> str:
    """Set a study's means as a booktabs table. Bounds are rounded up, and vacuous ones marked.

    Parameters
    ----------
    table : DataFrame
        From `study` or `read_study`.

    Returns
    -------
    str
        A ``tabular``, with the settings and any warnings as comments above it.

    Examples
    --------
    >>> "toprule" in mvbounds.study_to_latex(mvbounds.study("moons", 1, n_voters=5, n_jobs=1))
    True
    """
    check_study(table)
    bounds, rows = ["guarantee", *study_bounds(table)], []
    names = with_stored_names(pd.DataFrame(), table)
    for (name, weighting), runs in table.groupby(["dataset", "weighting"], sort=False):
        cells = [
            "–"
            if runs[i].isna().all()
            else text.bound_words(runs[i].mean()) + "*" * _is_partly_vacuous(runs[i])
            for i in bounds
        ]
        rows.append(
            [
                label_of(name),
                name_in(names, weighting),
                text.percent(runs["test_error"].mean()),
                *cells,
            ]
        )
    columns = [
        "Data set",
        "Vote",
        "Test error",
        "Guarantee",
        *(name_in(names, i) for i in bounds[1:]),
    ]
    notes = [
        describe_study(table),
        "Means over the runs. A star: vacuous in some, and counted as 1.",
    ]
    notes += [f"Warning: {warning}" for warning in study_warnings(table)]
    return _tabular(pd.DataFrame(rows, columns=columns), 2, notes)


def _is_partly_vacuous(values: pd.Series) -> bool:
    return bool(values.max() == 1 and values.min() < 1)
