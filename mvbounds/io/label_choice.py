"""Which column is the label, when the user does not say, and when that guess is refused."""

import re

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import Sheet, is_text
from mvbounds.io.formats.tokens import LABEL_NAMES, MISSING
from mvbounds.text import listing, quoted

# Beside one of these, a column called "class" may well be a class of travel.
_OUTCOME = re.compile(r"(?i)survived|survival|churn(ed)?|attrition|exited")


def guess_target(sheet: Sheet, but: str | None = None) -> str:
    """The format's own label, the one column named like a label, or the last with any values."""
    if sheet.label and sheet.label != but:
        return sheet.label
    if sheet.rival_label and (last := list(sheet.columns)[-1]) != but:
        return last
    skipped = {but, *sheet.index_columns}
    names = [name for name in sheet.columns if name not in skipped] or list(sheet.columns)
    used = (n for n in names[::-1] if n in sheet.unsaved_columns or not is_empty(sheet.columns[n]))
    last = next(used, names[-1])
    named = [name for name in names if _is_named_as_label(sheet, name)]
    return named[0] if len(named) == 1 else last


def likelier_targets(sheet: Sheet, guess: str) -> list[str]:
    """Other columns to suggest for the label."""
    if guess == sheet.label or _OUTCOME.fullmatch(guess):
        return []
    if sheet.rival_label not in (None, guess):
        return [str(sheet.rival_label)]
    if _is_named_as_label(sheet, guess) and guess.lower() != "class":
        return []
    return [name for name in sheet.columns if _OUTCOME.fullmatch(name)]


def certain_target(sheet: Sheet, but: str | None = None) -> str:
    """The label, if the format or a clear name settles it. Any other guess is refused."""
    if (guess := guess_target(sheet, but)) == sheet.label:
        return guess
    names, likelier = list(sheet.columns), likelier_targets(sheet, guess)
    is_named = [name for name in names if _is_named_as_label(sheet, name)] == [guess]
    is_vague = guess.lower() in ("class", "y") and guess not in (names[0], names[-1])
    if is_named and not is_vague and not likelier:
        return guess
    likeliest = [*likelier, guess][0]
    raise InputError(
        f"The file does not say which column is the label. If it is {quoted(likeliest)}, pass "
        f'target="{likeliest}" to read_table or run, or --target on the command line. The columns '
        f"are {listing(names, 30)}."
    )


def _is_named_as_label(sheet: Sheet, name: str) -> bool:
    """Beside an x, y is a coordinate."""
    is_coordinate = name.lower() == "y" and ("x" in sheet.columns or "X" in sheet.columns)
    return name.lower() in LABEL_NAMES and not is_coordinate


def is_empty(column: pd.Series) -> bool:
    if is_text(column):
        return str(column.iloc[0]).strip().lower() in MISSING and all(
            str(cell).strip().lower() in MISSING for cell in column.unique()
        )
    return pd.isna(column.array[0]) and bool(column.isna().all())
