"""Spot columns that name rows and do not describe them. This never looks at a label."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.checks.times import is_date, words_of

_LEAST_ROWS = 20
_CHANCE_REPEATS = 20
_OF_CHANCE = 0.2  # the share of those repeats that an identifier may have
_DISTINCT = 0.95  # of an identifier's values. A few rows may have been entered twice.
_IN_STEP = 0.99  # of a serial number's steps go one way
_FIRST_ROWS = 200
_INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)?|index|level_0|row[ _.]?(names?|number|no)?|#", re.I)
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid|key|no|nr))\.?|.*[a-z](Id|ID)")
_UNIT = (
    "patient|subject|participant|respondent|person|individual|customer|client|user|member|student"
    "|employee|household|account|speaker|author|device|session|u?subj|cust"
)
_TAG = "id|uuid|guid|identifier|key|no|nr|num|number|#"
_TAGGED_UNIT = re.compile(rf"(.* )?({_UNIT}) ?({_TAG}|code|name|ref|hash)|mrn|full name")
_TAG_NAME = re.compile(rf"(.* )?({_TAG}|e ?mail( address)?)|id .*|[ps]id|{_UNIT}")
_DISGUISE = re.compile(r" ?\(.*\)|(?<=id) ?(#|hash(ed)?|anon\w*|masked)$")
_CODE_NAME = re.compile(r"\b(class|label|category|type|status|level|kind)\b")
_COUNT_NAME = re.compile(r"(\b(no|nr|num|number)|#)$")
_LEAST_UNITS = 10


def _words(name: str) -> str:
    return _DISGUISE.sub("", words_of(name))


def is_named_like_id(name: str) -> bool:
    """Such as `id`, `patientId`, `Customer number` or `subject`, but not `class_id`."""
    words = _words(name)
    is_named = _TAGGED_UNIT.fullmatch(words) or _TAG_NAME.fullmatch(words)
    return bool(is_named) and not _CODE_NAME.search(words)


def names_units(name: str, column: pd.Series) -> bool:
    """A column that is named like `patient_id`, or like an id with too many values for a code."""
    if not _holds_ids(name, column):
        return False
    if _TAGGED_UNIT.fullmatch(words := _words(name)):
        return True
    return _distinct(column.dropna()) >= _LEAST_UNITS * (1 if re.fullmatch(_UNIT, words) else 2)


def may_name_units(name: str, column: pd.Series) -> bool:
    """The same with however few values. A few under a name like `education-num` are a count."""
    is_count = _COUNT_NAME.search(words := _words(name)) and not _TAGGED_UNIT.fullmatch(words)
    return not is_count and _holds_ids(name, column)


def _holds_ids(name: str, column: pd.Series) -> bool:
    if not is_named_like_id(name):
        return False
    return not (pd.api.types.is_float_dtype(column) and (column.dropna() % 1 != 0).any())


def is_row_index(name: str, column: pd.Series) -> bool:
    """A column that is named like a row index or an id, and has hardly any value twice."""
    is_named = _INDEX_NAME.fullmatch(name) or _ID_NAME.fullmatch(name)
    if not is_named and not (len(column) >= _LEAST_ROWS and is_named_like_id(name)):
        return False
    if len(present := column.dropna()) >= _LEAST_ROWS:
        column = present
    return bool(_distinct(column) > _DISTINCT * len(column))


def is_serial_number(column: pd.Series) -> bool:
    """Whole numbers that hardly ever occur twice, although chance would repeat many."""
    values = _finite(column.to_numpy(dtype=float, na_value=np.nan))
    first = values[:_FIRST_ROWS]  # these settle it for nearly every feature
    if len(values) < _LEAST_ROWS or (first % 1).any() or len(np.unique(first)) < 0.75 * len(first):
        return False
    values = np.sort(values)
    gaps, n = np.diff(values), len(values)
    if np.count_nonzero(gaps) + 1 <= _DISTINCT * n or not _are_whole(values):
        return False
    middle_half = gaps[n // 4 : 3 * n // 4]
    by_chance = n**2 / (8 * middle_half.sum())
    return bool(by_chance >= _CHANCE_REPEATS and (middle_half == 0).sum() <= _OF_CHANCE * by_chance)


def identifiers_among(table: pd.DataFrame) -> list[str]:
    """The columns that only name the rows."""
    first = table.head(_FIRST_ROWS).select_dtypes("number").to_numpy(float, na_value=np.nan)
    with np.errstate(invalid="ignore"):
        is_measured = (first % 1 > 0).any(axis=0)  # which spares a wide table a look at each column
    measured = set(table.head(0).select_dtypes("number").columns[is_measured])
    return [
        name
        for j, name in enumerate(table.columns)
        if name not in measured and is_identifier(str(name), table.iloc[:, j])
    ]


def is_identifier(name: str, column: pd.Series) -> bool:
    """A saved row index, a running or serial number, or text that hardly ever repeats."""
    column = column.infer_objects()
    if is_text(column):
        if len(first := column.head(_FIRST_ROWS).dropna()) > max(
            _LEAST_ROWS, 10 * _distinct(first)
        ):
            return False
        present = int(column.count())
        many = present >= _LEAST_ROWS and _distinct(column.dropna()) > 0.9 * present
        return many or is_row_index(name, column)
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return False
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if is_row_index(name, column) and _are_whole(values):
        return True
    is_serial = is_serial_number(column) or _counts_the_rows(values)
    return (is_serial and not is_date(column)) or _is_running_number(values)


def describes(name: str, column: pd.Series) -> bool:
    """Whether a column, whose numbers may still be text, is neither empty nor an identifier."""
    if is_text(column):
        with suppress(ValueError, TypeError):
            column = pd.to_numeric(column)
    return bool(column.notna().any()) and not is_identifier(name, column)


def is_text(column: pd.Series) -> bool:
    """Whether the column holds words or categories, and not numbers, dates or truths."""
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in ("string", "mixed-integer")
    return isinstance(column.dtype, pd.CategoricalDtype) or pd.api.types.is_string_dtype(column)


def _distinct(column: pd.Series) -> int:
    return int((column.map(str) if column.dtype == object else column).nunique(dropna=False))


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values if (is_finite := np.isfinite(values)).all() else values[is_finite]


def _are_whole(values: NDArray[np.float64]) -> bool:
    present = _finite(values)
    return len(present) > 0 and np.array_equal(present, np.floor(present))


def _counts_the_rows(values: NDArray[np.float64]) -> bool:
    """Whole numbers that rise from each row to the next, or fall, however wide their gaps are."""
    if len(present := _finite(values)) < _LEAST_ROWS or not _are_whole(present):
        return False
    steps = np.diff(present)
    return bool(max(np.mean(steps > 0), np.mean(steps < 0)) > _IN_STEP)


def _is_running_number(values: NDArray[np.float64]) -> bool:
    """Consecutive numbers in any order, with at most one left out for each blank cell."""
    if len(values) < _LEAST_ROWS or (np.isfinite(values[0]) and values[0] % 1):
        return False
    if len(present := _finite(values)) < _LEAST_ROWS:
        return False
    span = np.ptp(present) + 1
    if not _DISTINCT * len(present) < span <= len(values) or not _are_whole(present):
        return False
    distinct, blanks = len(np.unique(present)), len(values) - len(present)
    return bool(distinct > _DISTINCT * len(present) and span - distinct <= min(blanks, span / 4))
