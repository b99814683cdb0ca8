"""Dates as people write them."""

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.text import quoted

_YEAR_LAST = r"^([0-9]{1,2})([-/.])([0-9]{1,2})[-/.]([0-9]{4}|[0-9]{2})\b"


def parse_dates(
    values: pd.Series, name: str, day_first: bool | None
) -> tuple[pd.Series, bool | None]:
    """The dates, in UTC, with NaT for each value that is none, and their order if it is known."""
    known = day_first
    parts = values.str.extract(_YEAR_LAST).dropna()
    if len(parts):
        first, second = parts[0].astype(int), parts[2].astype(int)
        if (first > 12).any() != (second > 12).any():
            known = day_first = bool((first > 12).any())
        elif day_first is None and ((parts[1] == ".").all() or (first == second).all()):
            day_first = True
        elif day_first is None:
            raise InputError(
                f"The dates in the column {quoted(name)}, such as "
                f"{quoted(values[(first != second).idxmax()])}, are "
                "ambiguous: the day or the month "
                "may come first. Set the date order (day_first)."
            )
        day, month = (parts[0], parts[2]) if day_first else (parts[2], parts[0])
        year = parts[3].where(parts[3].str.len() == 4, _century(parts[3]) + parts[3])
        time = values[parts.index].str.replace(_YEAR_LAST, "", regex=True)
        iso = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + time
        values = iso.reindex(values.index).fillna(values)
    dates = pd.to_datetime(values, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    rest = dates.isna() & ~values.str.match(r"[0-9]{4}-(1[3-9]|[2-9][0-9])-")
    if rest.any():
        others = pd.to_datetime(values[rest], format="mixed", errors="coerce", utc=True)
        dates[rest] = others.dt.as_unit("us")
    return dates.dt.tz_localize(None), known


def _century(two_digits: pd.Series) -> pd.Series:
    """POSIX's rule: 69 to 99 are in the 1900s."""
    return (two_digits.astype(int) >= 69).map({True: "19", False: "20"}).astype("str")
