"""Which column is the label, when the user does not say, and when that guess is doubtful."""

import re

import pandas as pd

from mvbounds.io.formats import LABEL_NAMES, MISSING, Sheet, is_text, numbered_names
from mvbounds.text import listing, quoted

_OUTCOME = re.compile(
    r"\b(label|class(ification)?|target|surviv\w*|churn\w*|diagnos\w*|outcome|default(ed)?|fraud\w*"
    r"|exited|attrition|species|spam|response|result|approved|converted|purchased|clicked|died|dead"
    r"|death|admit(ted)?|readmitted|left|disease|stroke|malignant|edible|poisonous|loan status|y)\b"
)
_FEW_CLASSES = 30


def guess_target(sheet: Sheet, but: str | None = None) -> str:
    """The format's own label, the one column named like a label, or the last with any values."""
    if sheet.label and sheet.label != but:
        return sheet.label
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
    names = list(sheet.columns)
    if names == numbered_names(len(names)):
        first, *others = (sheet.columns[name] for name in names)
        stands_out = first.nunique() < sheet.columns[guess].nunique() or (
            not _holds_numbers(first) and all(map(_holds_numbers, others[:50]))
        )
        return names[:1] if guess != names[0] and stands_out and _has_few_values(first) else []
    named = [n for n in names if _OUTCOME.search(_words(n)) and _may_name_a_label(sheet, n)]
    if guess in named and guess.lower() not in LABEL_NAMES:
        return []
    rivals = [name for name in named if name != guess and _has_few_values(sheet.columns[name])]
    # Beside a column called "class" or "label", only a likely name that stands last is a rival.
    return (
        [n for n in rivals if n == names[-1] or _words(n).startswith("surviv")]
        if guess in named
        else rivals
    )


def target_doubt(sheet: Sheet, guess: str) -> str:
    """A warning that names the likelier columns, or ""."""
    if not (likelier := likelier_targets(sheet, guess)):
        return ""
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


def _holds_numbers(column: pd.Series) -> bool:
    return bool(pd.to_numeric(column.head(100), errors="coerce").notna().mean() > 0.5)


def is_empty(column: pd.Series) -> bool:
    if is_text(column):
        return str(column.iloc[0]).strip().lower() in MISSING and all(
            str(cell).strip().lower() in MISSING for cell in column.unique()
        )
    return pd.isna(column.array[0]) and bool(column.isna().all())
