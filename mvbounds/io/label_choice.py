"""Which column is the label, when the user does not say, and when that guess is doubtful."""

import re
from itertools import islice

import pandas as pd

from mvbounds.io.formats import LABEL_NAMES, MISSING, Sheet, is_text, numbered_names
from mvbounds.text import listing, quoted

_OUTCOME = re.compile(
    r"\b(label|class(ification)?|target|surviv\w*|churn\w*|diagnos\w*|outcome|default(ed)?|fraud\w*"
    r"|exited|attrition|species|spam|response|result|approved|converted|purchased|clicked|died|dead"
    r"|death|admit(ted)?|readmitted|left|disease|stroke|malignant|edible|poisonous|loan status|y)\b"
)
# These are likelier even than a column called "class", which may be a class of travel.
_PLAIN_OUTCOME = re.compile(r"\b(surviv\w*|churn\w*|attrition|exited)\b")
_FEW_CLASSES = 30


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
    named = [
        name for name in names if name.lower() in LABEL_NAMES and _may_name_a_label(sheet, name)
    ]
    return named[0] if len(named) == 1 else last


def likelier_targets(sheet: Sheet, guess: str) -> list[str]:
    """Other columns that could well be the label."""
    if guess == sheet.label:
        return []
    if sheet.rival_label not in (None, guess):
        return [str(sheet.rival_label)]
    names, columns = list(sheet.columns), sheet.columns
    is_unlike_label = guess not in sheet.unsaved_columns and not _OUTCOME.search(_words(guess))
    if is_unlike_label and _filled_share(columns[guess]) < 0.5:  # such as remarks beside the table
        full = (n for n in names[::-1] if _filled_share(columns[n]) >= 0.5)
        fuller = [n for n in islice(full, 1) if _has_few_values(columns[n])]
    else:
        fuller = []
    if names in (numbered_names(len(names)), list(map(str, range(len(names))))):
        first, *others = columns.values()
        stands_out = first.nunique() <= columns[guess].nunique() or (
            not _holds_numbers(first) and all(map(_holds_numbers, others[:50]))
        )
        return names[:1] if guess != names[0] and stands_out and _has_few_values(first) else fuller
    named = [n for n in names if _OUTCOME.search(_words(n)) and _may_name_a_label(sheet, n)]
    rivals = [n for n in named if _has_few_values(columns[n]) or is_empty(columns[n])]
    if _PLAIN_OUTCOME.search(_words(guess)):
        rivals = []
    elif guess in named:
        is_label = guess.lower() in LABEL_NAMES
        rivals = [
            n
            for n in rivals
            if _PLAIN_OUTCOME.search(_words(n))
            or (is_label and (n == names[-1] or n.lower() in LABEL_NAMES))
        ]
        if guess.lower() == "class" and guess != names[0] and _has_few_values(columns[names[-1]]):
            rivals.append(names[-1])
    elif is_empty(columns[names[-1]]) and not names[-1].startswith("Unnamed: "):
        rivals.append(names[-1])  # labels that are yet to be filled in
    return [name for name in dict.fromkeys([*rivals, *fuller]) if name != guess]


def target_doubt(sheet: Sheet, guess: str) -> str:
    """A warning that names the likelier columns, or ""."""
    if not (likelier := likelier_targets(sheet, guess)):
        return ""
    if is_empty(sheet.columns[likelier[0]]):
        return (
            f"{quoted(guess)} was taken for the label by a guess, and {quoted(likelier[0])} is "
            f'empty. Fill that in, or name the label: target="{guess}", --target, or on the Data '
            "page."
        )
    return (
        f"{quoted(guess)} was taken for the label by a guess, but {listing(likelier)} may be "
        f'likelier. Name the label: target="{likelier[0]}", --target, or on the Data page.'
    )


def _may_name_a_label(sheet: Sheet, name: str) -> bool:
    """Beside an x, y is a coordinate."""
    return name.lower() != "y" or not {"x", "X"} & set(sheet.columns)


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).strip().lower()


def _has_few_values(column: pd.Series) -> bool:
    return 2 <= column.nunique() <= min(_FEW_CLASSES, len(column) / 2)


def _filled_share(column: pd.Series) -> float:
    return float((column != "" if is_text(column) else column.notna()).mean())


def _holds_numbers(column: pd.Series) -> bool:
    return bool(pd.to_numeric(column.head(100), errors="coerce").notna().mean() > 0.5)


def is_empty(column: pd.Series) -> bool:
    if is_text(column):
        return str(column.iloc[0]).strip().lower() in MISSING and all(
            str(cell).strip().lower() in MISSING for cell in column.unique()
        )
    return pd.isna(column.array[0]) and bool(column.isna().all())
