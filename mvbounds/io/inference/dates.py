"""Dates and times as people write them."""

import re

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.text import quoted

_PIVOT = 50  # fixed, so that a file reads the same in any year and beside any other file
CENTURY = f"Read two-digit years as 19{_PIVOT} to 20{_PIVOT - 1} in"

CLOCK = r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?(?: ?([AaPp])[Mm])?"

_MANY = 20
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_LAST = r"^([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{4}|[0-9]{2})(?![0-9])"
_NAMED_MONTH = re.compile(
    r"^(?:([0-9]+)[- ])?([A-Za-z]{3})[a-z]*\.?(?(1)| ([0-9]+))[- ,]+([0-9]{4}|[0-9]{2})(?![0-9])"
)
_SHORT_YEAR = r"(?:[0-9]{1,2}[-/.][0-9]{1,2}[-/.]|[0-9]{1,2}[- ][A-Za-z]+[-., ]+)[0-9]{2}(?:[ T]|$)"
_DAY = r"^([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})"


def date_order(values: pd.Series, name: str, remedy: str) -> tuple[bool, bool]:
    """Whether the day comes first, and whether the values prove it."""
    parts = _year_last(values)
    first, second = parts[0].astype(int), parts[2].astype(int)
    # One mistyped date must not decide the order of many that read either way.
    is_stray = ((first > 12) | (second > 12)).sum() == 1 and (first != second).sum() > _MANY
    if (first > 12).any() != (second > 12).any() and not is_stray:
        return bool((first > 12).any()), True
    if (parts[1] == ".").all() or (first == second).all():
        return True, False
    raise InputError(
        f"The dates in the column {quoted(name)}, such as "
        f"{quoted(values[(first != second).idxmax()])}, are ambiguous: the day or the month may "
        f"come first. {remedy}"
    )


def has_order(values: pd.Series) -> bool:
    """Whether any date writes its day and month as numbers before the year."""
    return not _year_last(values).empty


def has_short_years(values: pd.Series) -> bool:
    return bool(values.str.match(_SHORT_YEAR).any())


def parse_dates(values: pd.Series, day_first: bool) -> pd.Series:
    """The dates, in UTC, with NaT for each value that is none in this order."""
    if len(parts := _year_last(values)):
        day, month = (parts[0], parts[2]) if day_first else (parts[2], parts[0])
        time = values[parts.index].str.replace(_YEAR_LAST, "", regex=True)
        iso = parts[3].map(_full_year) + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + time
        values = iso.reindex(values.index).fillna(values)
    if (named := values.str.match("[0-9]{0,2}[- ]?[A-Za-z]")).any():
        values = values.mask(named, values[named].str.replace(_NAMED_MONTH, _iso_day, regex=True))
    # In nanoseconds, only the years 1677 to 2262 would fit.
    values = values.str.replace(r"(:[0-9]{2}\.[0-9]{6})[0-9]+", r"\1", regex=True)
    dates = _parsed(values, "ISO8601")
    if (rest := dates.isna() & (values != "")).any():
        dates[rest] = _with_loose_times(values[rest])
    return dates


def parse_hours(values: pd.Series) -> pd.Series:
    """Times of day and durations as hours, with NaN for each value that is none."""
    parts = values.str.extract(f"^{CLOCK}$")
    hours, minutes, seconds = (parts[i].astype(float) for i in range(3))
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * parts[3].isin(["P", "p"]))
    return hours + minutes / 60 + seconds.fillna(0) / 3600


def _year_last(values: pd.Series) -> pd.DataFrame:
    return values[values.str.match("[0-9]{1,2}[-/.][0-9]")].str.extract(_YEAR_LAST).dropna()


def _full_year(year: str) -> str:
    return year if len(year) == 4 else ("19" if int(year) >= _PIVOT else "20") + year


def _iso_day(match: re.Match[str]) -> str:
    month = _MONTHS.index(match[2].lower()) + 1
    return f"{_full_year(match[4])}-{month:02}-{match[1] or match[3]:0>2}"


def _with_loose_times(values: pd.Series) -> pd.Series:
    """Times such as 3:30 PM. The loose parser never sees the day, which it would reorder."""
    parts = values.str.extract(_DAY + "(.*)").fillna("")
    days = _parsed(parts[0] + "-" + parts[1] + "-" + parts[2], "%Y-%m-%d")
    return days + (_parsed("2000-01-01" + parts[3], "mixed") - pd.Timestamp("2000-01-01"))


def _parsed(values: pd.Series, form: str) -> pd.Series:
    dates = pd.to_datetime(values, format=form, errors="coerce", utc=True)
    return dates.dt.as_unit("us").dt.tz_localize(None)
