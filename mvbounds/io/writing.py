"""Write CSV that a spreadsheet shows as text and never runs as a formula."""

import csv
import re

import pandas as pd

_RISKY = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[-+][0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?")


def guard(text: str) -> str:
    """Put an apostrophe before text that could start a formula. `unguard` undoes it exactly."""
    return "'" + text if _needs_guard(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text[1:]) else text


def to_csv(frame: pd.DataFrame) -> str:
    """A frame as CSV, without its index, and with every name and cell of text guarded."""
    safe = pd.DataFrame({i: _guarded(column) for i, (_, column) in enumerate(frame.items())})
    header = [guard(str(name)) for name in frame.columns]
    # Spreadsheets that split at semicolons would start a new cell after an unquoted one.
    plain = safe.to_csv(index=False, header=header, lineterminator="\n")
    if not re.search(r"[;\t][\s\"]*[=+\-@]", plain):
        return plain
    return safe.to_csv(
        index=False, header=header, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )


def _needs_guard(text: str) -> bool:
    return bool(_RISKY.match(text)) and not _NUMBER.fullmatch(text)


def _guarded(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_any_dtype(column):
        return column
    codes, values = pd.factorize(column)
    safe = [guard(value) if isinstance(value, str) else value for value in values]
    return pd.Series(pd.array([*safe, None], dtype=object)[codes], index=column.index)
