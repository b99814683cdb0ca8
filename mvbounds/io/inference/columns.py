"""Work out whether each column of text holds numbers, dates or categories, and say so."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mvbounds.exceptions import InputError
from mvbounds.io.formats import DATE, MISSING, UNIT, ReadOptions, Sheet, is_text
from mvbounds.io.inference import numbers
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.dates import parse_dates
from mvbounds.text import counted, listing, quoted

# Words in a column of numbers are stray while they are this rare and the numbers this varied.
# Otherwise the column is one of categories, such as 1, 2, 3 and "more".
_STRAY_SHARE = 0.1
_FEW_VALUES = 10

_TOP_ROWS = 500
_DECIMAL_COMMA = "Read with a decimal comma"
_THOUSANDS = "Read with thousands marks"


class ColumnReader:
    """Types the columns of one sheet, and collects notes on what it assumed."""

    def __init__(
        self, sheet: Sheet, options: ReadOptions, usual_decimal: str | None = None
    ) -> None:
        self._sheet, self._options, self._usual_decimal = sheet, options, usual_decimal
        self._date_orders: set[bool | None] = set()
        self._cells: dict[str, Cells] = {}
        self._findings: dict[str, list[str]] = {name: [] for name in sheet.columns}
        self._remarks: dict[str, str] = {}

    @property
    def notes(self) -> list[str]:
        """In the columns' order, with a finding that several columns share told once."""
        shared = defaultdict(list)
        for name, findings in self._findings.items():
            for finding in findings:
                shared[finding].append(name)
        return [f"{found}: {listing(names)}." for found, names in shared.items()] + self.remarks

    @property
    def remarks(self) -> list[str]:
        """The notes on cells that do not fit their column."""
        return [self._remarks[name] for name in self._findings if name in self._remarks]

    @property
    def notation(self) -> dict[str, Any]:
        """How the columns read so far write numbers and dates. None where they do not show it."""
        orders = self._date_orders - {None}
        grouped = {name: found for name, found in self._findings.items() if _THOUSANDS in found}
        return {
            "decimal": "," if self.met_decimal_comma else "." if grouped else self._options.decimal,
            "day_first": orders.pop() if len(orders) == 1 else None,
            "point_grouped": [name for name, found in grouped.items() if _DECIMAL_COMMA in found],
        }

    def read(self, names: Iterable[str]) -> dict[str, pd.Series]:
        names = list(names)
        with ThreadPoolExecutor(pa.cpu_count()) as threads:  # Arrow and NumPy work outside the GIL
            return dict(zip(names, threads.map(self.column, names), strict=True))

    def column(self, name: str, *, expect_quantity: bool = False) -> pd.Series:
        column = self._sheet.columns[name]
        if is_text(column):
            column = self._from_text(name, expect_quantity)
        if pd.api.types.is_float_dtype(column) and np.isinf(column.to_numpy()).any():
            self._findings[name].append("Read infinite values as missing in")
            column = column.mask(np.isinf(column))
        return column

    def categories(self, name: str) -> pd.Series:
        column = self._sheet.columns[name]
        if not is_text(column):
            return column
        cells = self._cells_of(name)
        missing = cells.among(MISSING)
        self._note_missing(name, cells.values[missing])
        spellings = cells.values[~missing].drop_duplicates()
        if spellings.str.lower().str.replace(" ", "").duplicated().any():
            self._findings[name].append("Kept apart categories that differ in case or spacing in")
        return cells.spread(cells.values.mask(missing).astype("category"))

    def _cells_of(self, name: str) -> Cells:
        if name not in self._cells:
            self._cells[name] = Cells(self._sheet.columns[name])
        return self._cells[name]

    def _from_text(self, name: str, expect_quantity: bool) -> pd.Series:
        plain = None if self._points_may_group else numbers.parse_plain(self._sheet.columns[name])
        if plain is not None:
            return pd.Series(plain, copy=False)
        cells = self._cells_of(name)
        if not cells.present.any() and (expect_quantity or cells.among(MISSING).all()):
            return pd.Series(np.full(len(cells.codes), np.nan))
        if not expect_quantity and not cells.share(cells.has_digit) > 0.5:
            return self.categories(name)
        is_date = cells.values.str.fullmatch(DATE).to_numpy(dtype=bool)
        if cells.share(is_date) > 0.5:
            self._findings[name].append("Read as dates")
            parsed, order = parse_dates(
                cells.values.where(is_date, ""), name, self._options.day_first
            )
            self._date_orders.add(order)
        elif cells.share(cells.readable["."] | cells.readable[","]) > 0.5 or expect_quantity:
            parsed = self._without_units(
                name, cells, numbers.parse(cells.bare, self._decimal(name, cells))
            )
        else:
            return self.categories(name)
        stray = cells.present & parsed.isna().to_numpy()
        if stray.any() and not self._accept_strays(name, cells, stray, expect_quantity):
            return self.categories(name)
        self._note_missing(name, cells.values[~cells.present])
        return cells.spread(parsed)

    def _accept_strays(self, name: str, cells: Cells, stray: NDArray[np.bool_], must: bool) -> bool:
        count, shown = int(cells.counts[stray].sum()), listing(cells.values[stray], 3)
        varied = (cells.present & ~stray).sum() > min(_FEW_VALUES, len(cells.codes) / 2)
        if must and cells.share(stray) > 0.5:
            raise InputError(f"The column {quoted(name)} must hold numbers or dates, not {shown}.")
        if must or (varied and (count == 1 or cells.share(stray) <= _STRAY_SHARE)):
            self._remarks[name] = (
                f"In {quoted(name)}, read {counted(count, 'cell')} as missing for not being a "
                f"number or date like the rest: {shown}."
            )
            return True
        self._remarks[name] = f"Read {quoted(name)} as categories, since it also holds {shown}."
        return False

    def _without_units(self, name: str, cells: Cells, parsed: NDArray[np.float64]) -> pd.Series:
        """45% is 0.45, as it is in the workbook that such a file was saved from."""
        is_percent = cells.values.str.contains("[%％]").to_numpy(dtype=bool) & ~np.isnan(parsed)
        if is_percent.any():
            self._findings[name].append("Read percentages as fractions in")
        elif cells.values[~np.isnan(parsed)].str.contains(UNIT).any():
            self._findings[name].append("Dropped the currency sign in")
        return pd.Series(np.where(is_percent, parsed / 100, parsed))

    @property
    def met_decimal_comma(self) -> bool:
        return any(_DECIMAL_COMMA in findings for findings in self._findings.values())

    @cached_property
    def _points_may_group(self) -> bool:
        """Whether 1.234 may be a thousand and more. A decimal comma near the top shows that."""
        if self._options.decimal or self._sheet.may_group_with_points:
            return self._options.decimal != "."
        tops = (c.head(_TOP_ROWS) for c in self._sheet.columns.values() if is_text(c))
        return any(
            Cells(top).decimal == "," for top in tops if top.str.contains(",", regex=False).any()
        )

    def _decimal(self, name: str, cells: Cells) -> str:
        """The decimal mark that the column shows, or else the user's, or the other columns'."""
        marked = cells.bare[cells.readable["."] & cells.bare.str.contains("[.,]")]
        decimal = cells.decimal
        if decimal is None and not (marked.str.contains(",") | self._points_may_group).any():
            return "."
        decimal = decimal or self._options.decimal or self._decimal_of_file or self._usual_decimal
        if decimal is None:
            raise InputError(
                f"The numbers in the column {quoted(name)}, such as {quoted(marked.iloc[0])}, are "
                "ambiguous: the mark may be a decimal mark or a thousands mark. Set the decimal "
                "mark (decimal)."
            )
        if decimal == ",":
            self._findings[name].append(_DECIMAL_COMMA)
        if cells.bare.str.contains("," if decimal == "." else ".", regex=False).any():
            self._findings[name].append(_THOUSANDS)
        return decimal

    @cached_property
    def _decimal_of_file(self) -> str | None:
        columns = self._sheet.columns
        marks = {self._cells_of(n).decimal for n in columns if is_text(columns[n])} - {None}
        return marks.pop() if len(marks) == 1 else None

    def _note_missing(self, name: str, spellings: pd.Series) -> None:
        if spelled := sorted(set(spellings) - {""}):
            self._findings[name].append(f"Read {listing(spelled)} as missing in")
