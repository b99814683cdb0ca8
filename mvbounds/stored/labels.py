"""Classes that are no numbers or texts, such as dates and ranges, in a saved model."""

from typing import Any

import numpy as np
import pandas as pd

# Plain values, which skops rebuilds if it is told to trust them.
LABEL_TYPES = {
    *(f"datetime.{name}" for name in ("date", "time", "datetime", "timedelta", "timezone")),
    *("decimal.Decimal", "pandas.Interval"),
}
_TIME = "mvbounds time"


def with_plain_times(value: Any) -> Any:
    """skops cannot rebuild pandas' times by itself, so they are stored as text."""
    if isinstance(value, pd.Timestamp):
        return {_TIME: value.isoformat(), "zone": value.tz and str(value.tz)}
    if isinstance(value, pd.Timedelta):
        return {_TIME: value.isoformat()}
    if isinstance(value, pd.Period):
        return {_TIME: value.start_time.isoformat(), "period": value.freqstr}
    return _in_array(with_plain_times, value)


def with_times(value: Any) -> Any:
    if not (isinstance(value, dict) and isinstance(value.get(_TIME), str)):
        return _in_array(with_times, value)
    if "period" in value:
        return pd.Period(value[_TIME], value["period"])
    if "zone" not in value:
        return pd.Timedelta(value[_TIME])
    time = pd.Timestamp(value[_TIME])
    return time.tz_convert(value["zone"]) if value["zone"] else time


def _in_array(convert: Any, value: Any) -> Any:
    is_objects = isinstance(value, np.ndarray) and value.dtype == object
    return np.frompyfunc(convert, 1, 1)(value) if is_objects else value
