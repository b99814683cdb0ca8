"""Recognise the columns that tell when a row arose, and put their values in the order of time."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_FIRST_VALUES = 20
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]*\.?"
_DATE_TEXT = re.compile(
    r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    rf"|(\d\d?[ -]{_MONTH}|{_MONTH} \d\d?),?[ -](\d\d){{1,2}})(,?[ T]\d.*)?",
    re.I,
)
_DATE_NUMBER = re.compile(r"((19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\d\d)*|1\d{9}(\d{3})*)(\.\d+)?")
_DATE_NAME = re.compile(r"date|time|\b(day|dt|ts|at|on|created)$")
# A spreadsheet's count of days, from 1927 to 2091. Many amounts look so, hence the stricter name.
_DAY_SERIAL = re.compile(r"[1-6]\d{4}([.,]\d+)?")
_SERIAL_NAME = re.compile(r"\bdate|(?<!candi)date\b|stamp|^(day|time)$|\b(dt|ts|at|on|created)$")
_CLOCK_NAME = re.compile(r"\b(date|time|timestamp|datetime|ts|elapsed|seconds|step|epoch)\b")
_CALENDAR = ("year", "month", "day", "hour", "minute")
_PARTS = r"(\d+)\D+(\d+)\D+(\d+)(?:\D+(\d+):(\d+)(?::(\d+))?)?\s*(p)?"


def words_of(name: str) -> str:
    """A column's name as words in lower case, such as “order date” for orderDate."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_.-]+", " ", name).strip().lower()


def is_date(column: pd.Series) -> bool:
    """Dates or times, also as text, or under a date's name as 20200101, 43831 or Unix time."""
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return True
    first, name = column.head(1000).dropna().head(_FIRST_VALUES), words_of(str(column.name))
    named = ((_DATE_NAME, _DATE_NUMBER), (_SERIAL_NAME, _DAY_SERIAL))
    forms = [_DATE_TEXT, *(form for names, form in named if names.search(name))]
    return len(first) > 0 and any(all(form.fullmatch(str(c)) for c in first) for form in forms)


def may_be_clock(name: str, kind: str) -> bool:
    """Durations, or numbers under a name such as “time”. They may as well be a measurement."""
    return kind == "m" or (kind in "iuf" and bool(_CLOCK_NAME.search(words_of(name))))


def calendar_parts(names: Iterable[str]) -> list[str]:
    """The columns that spell a date together, such as year, month and day, the coarsest first."""
    by_word = {words_of(name): name for name in names}
    parts = [by_word[word] for word in _CALENDAR if word in by_word]
    return parts if len(parts) > 1 else []


def in_order_of_time(dates: pd.Series) -> pd.Series:
    """Dates that were left as text, as numbers that sort in the order of time."""
    codes, values = pd.factorize(dates)
    text = pd.Series(values, dtype="str").str.lower()
    numbers = pd.to_numeric(text.str.replace(",", "."), errors="coerce").astype(float)
    if numbers.count() > len(text) / 2:
        return pd.Series(np.append(numbers, np.nan)[codes])
    text = text.str.replace(_MONTH, lambda found: str(_MONTHS.index(found[1]) + 1), regex=True)
    parts = text.str.extract(_PARTS)
    a, b, c, hour, minute, second = parts.iloc[:, :6].astype(float).fillna(0).to_numpy().T
    year, month, day = (a, b, c) if a.max() > 31 else (c, b, a) if a.max() > 12 else (c, a, b)
    if (is_late := parts[6].notna().to_numpy()).any():
        hour = hour % 12 + 12 * is_late
    seconds = (((year * 12 + month) * 31 + day) * 24 + hour) * 3600 + minute * 60 + second
    return pd.Series(np.append(seconds, np.nan)[codes])
