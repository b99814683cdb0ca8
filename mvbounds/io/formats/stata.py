"""Stata's .dta files, through pandas. A labelled column has both its labels and its numbers."""

import io
from dataclasses import replace
from typing import Any

import pandas as pd
from pandas.io.stata import StataReader

from mvbounds import limits
from mvbounds.io.formats.encoding import WESTERN, sample_of
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.tokens import is_quantity
from mvbounds.text import listing

_FIRST_UNICODE_FORMAT = 118  # Stata 14


class _Reader(StataReader):
    """pandas has no public way to learn the sizes first, or to name an old file's encoding."""

    given: str | None = None
    unsure = b""
    spelled_out = 0

    def count(self, n_bytes: int) -> None:
        """One long text can fill every row, so it is counted before it is repeated."""
        self.spelled_out += n_bytes
        limits.check_file_size(self.spelled_out)

    def _set_encoding(self) -> None:
        is_old = self._format_version < _FIRST_UNICODE_FORMAT
        self._encoding = (self.given or WESTERN) if is_old else "utf-8"

    def _decode(self, s: bytes) -> str:
        cell, is_guess = s.partition(b"\0")[0], self._encoding == WESTERN and not self.given
        if is_guess and not cell.isascii():
            self.unsure = self.unsure or sample_of(cell)
        return cell.decode(self._encoding, "backslashreplace" if is_guess else "strict")

    def _get_data_label(self) -> str:
        limits.check_table_size(self._nobs, self._nvar)  # the header has just given them
        return super()._get_data_label()

    def _insert_strls(self, data: pd.DataFrame) -> pd.DataFrame:
        texts = {key: text.encode(self._encoding) for key, text in getattr(self, "GSO", {}).items()}
        for position, kind in enumerate(self._typlist):
            if kind == "Q":
                for key, times in data.iloc[:, position].value_counts().items():
                    self.count(len(texts[str(key)]) * times)
                    self._decode(texts[str(key)])
        return super()._insert_strls(data)


def read_stata(content: bytes, options: ReadOptions) -> Sheet:
    with _Reader(io.BytesIO(content), convert_categoricals=False) as reader:
        reader.given = options.encoding
        table, labels = reader.read(), reader.value_labels()
    columns, numbers, coded, partly = [], {}, [], []
    for (name, column), label_set in zip(table.items(), reader._lbllist, strict=True):
        if column.dtype.kind == "f" and _is_whole(column):
            column = column.astype("int64[pyarrow]" if column.hasnans else "int64")  # 1, not 1.0
        if column.dtype.kind in "if" and (words := labels.get(label_set)):
            numbers[name] = column
            if not all(words.get(value) for value in column.dropna().unique()):
                partly.append(name)
            # Labels such as “2010” or “08:30” are themselves the numbers that are meant.
            if not any(is_quantity(word.replace(":", "")) for word in words.values()):
                coded.append(name)
            column = _with_labels(column, words, reader)
        columns.append(column)
    notes = [f"Found Stata's value labels in: {listing(numbers)}."] if numbers else []
    sheet = Sheet.of(list(table.columns), columns, notes, unsure_text=reader.unsure)
    return replace(sheet, numbers=numbers, coded=tuple(coded), partly_labelled=tuple(partly))


def _is_whole(column: pd.Series) -> bool:
    values = column.dropna()
    return bool(((values % 1 == 0) & (values.abs() < 2.0**63)).all())


def _with_labels(column: pd.Series, labels: dict[Any, str], reader: _Reader) -> pd.Series:
    counts = column.value_counts()
    texts = {value: labels.get(value) or str(value).removesuffix(".0") for value in counts.index}
    reader.count(sum(len(texts[value].encode()) * times for value, times in counts.items()))
    return column.map(texts).astype("str").fillna("")
