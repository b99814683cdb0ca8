"""Work out whether each column of text holds numbers, dates or categories, and say so."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mvbounds.caching import cached_property
from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import ReadOptions, Sheet, is_text
from mvbounds.io.formats.tokens import DATE, MISSING, UNIT
from mvbounds.io.inference import numbers
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.dates import (
    CENTURY,
    CLOCK,
    date_order,
    has_order,
    has_short_years,
    parse_dates,
    parse_hours,
)
from mvbounds.io.inference.labels import as_text
from mvbounds.text import counted, listing, quoted

# Words in a column of numbers are stray while they are this rare and the numbers this varied.
# Otherwise the column is one of categories, such as 1, 2, 3 and "more".
_STRAY_SHARE = 0.1
_FEW_VALUES = 10

_MOST_WORDS = 100
_TOP_ROWS = 500
_LONG_COLUMN = 10_000
_DECIMAL_COMMA = "Read with a decimal comma"
_THOUSANDS = "Read with thousands marks"
_PERCENTAGES = "Read percentages as fractions in"
_TIMES = "Read times as hours in"

_ORDERS = {True: "day, month, year", False: "month, day, year"}
_OTHER: dict[Any, Any] = {".": ",", ",": ".", True: False, False: True}
_NOTATIONS = {
    ".": "a number with a decimal point",
    ",": "a number with a decimal comma",
    True: "a date with the day first",
    False: "a date with the month first",
}


def has_long_numbers(values: Any) -> bool:
    """Whether any is infinite, or so large that a float cannot tell it from the next whole one."""
    return values.dtype.kind in "iuf" and bool((abs(values) >= 2**53).any())


class ColumnReader:
    """Types the columns of one sheet, and collects notes on what it assumed.

    `options` always hold. `usual` is what training showed, which new rows can overrule.
    """

    def __init__(
        self, sheet: Sheet, options: ReadOptions, usual: ReadOptions | None = None
    ) -> None:
        self._sheet, self._options, self._usual = sheet, options, usual or ReadOptions()
        self._date_orders: set[bool | None] = set()
        self._cells: dict[str, Cells] = {}
        self._findings: dict[str, list[str]] = {name: [] for name in sheet.columns}
        self._remarks: dict[str, list[str]] = defaultdict(list)
        self._words: dict[str, dict[str, float]] = {}  # among numbers, and what each was read as
        self._guesses: list[tuple[str, str, str]] = []

    @property
    def notes(self) -> list[str]:
        """In the columns' order, with a finding that several columns share told once."""
        shared = defaultdict(list)
        for name, findings in self._findings.items():
            for finding in findings:
                shared[finding].append(name)
        return [f"{found}: {listing(names)}." for found, names in shared.items()] + self.remarks

    @property
    def guesses(self) -> list[str]:
        """The notes on new rows whose notation is not plainly that of training, with the remedy."""
        return [
            f"{found}: {quoted(name)}. {self._sheet.remedy(option)}"
            for name, found, option in self._guesses
        ]

    def forget(self, names: Iterable[str]) -> None:
        """Take back how these columns were read, since that is not used."""
        for name in names:
            self._findings[name].clear()

    def _guess(self, name: str, found: str, option: str) -> None:
        self._findings[name].append(found)
        self._guesses.append((name, found, option))

    @property
    def remarks(self) -> list[str]:
        """The notes on cells that do not fit their column."""
        return [remark for name in self._findings for remark in self._remarks.get(name, ())]

    @property
    def notation(self) -> dict[str, Any]:
        """How the columns read so far write numbers and dates. None where they do not show it."""
        orders = self._date_orders - {None}
        grouped = {name: found for name, found in self._findings.items() if _THOUSANDS in found}
        return {
            "decimal": "," if self.met_decimal_comma else "." if grouped else self._options.decimal,
            "day_first": orders.pop() if len(orders) == 1 else self._options.day_first,
            "given": [o for o in ("decimal", "day_first") if getattr(self._options, o) is not None],
            "separator": self._sheet.separator,
            "point_grouped": [name for name, found in grouped.items() if _DECIMAL_COMMA in found],
            "written_as": self.forms,
            "words": self._words,
        }

    @property
    def forms(self) -> dict[str, str]:
        """How the columns read so far write their numbers, where that changes their size."""
        forms = {}
        for name, found in self._findings.items():
            if _TIMES in found or name in self._sheet.hour_columns:
                forms[name] = "times"
            elif _PERCENTAGES in found:
                forms[name] = "percentages"
            elif _THOUSANDS in found and _DECIMAL_COMMA in found:
                forms[name] = "thousands"
        return forms

    def read(self, names: Iterable[str]) -> pd.DataFrame:
        columns = {name: self._values(name) for name in dict.fromkeys(names)}
        rows = pd.RangeIndex(self._sheet.n_rows)
        # A wide table is copied into one block, which pandas then handles at once.
        return pd.DataFrame(columns, rows, copy=len(rows) < _LONG_COLUMN)

    def column(self, name: str) -> pd.Series:
        return pd.Series(self._values(name), copy=False)

    def quantities(self, name: str, words: Mapping[str, float]) -> pd.Series:
        """A column that training had as numbers or dates, and among them these `words`."""
        column = self._sheet.columns[name]
        if not (words and is_text(column)):
            return pd.Series(self._values(name, True), copy=False)
        cells = self._cells_of(name)
        meant = cells.spread(cells.values.map(words))
        rest = column.mask(cells.values.isin(words).to_numpy()[cells.codes], "")
        # Without its name, the rest is read as text, and not by this file's own Stata numbers.
        self._sheet = replace(self._sheet, columns=self._sheet.columns | {name: rest.rename(None)})
        del self._cells[name]
        values = pd.Series(self._values(name, True), copy=False)
        return values.mask(meant.notna(), meant) if meant.notna().any() else values

    def _values(self, name: str, expect_quantity: bool = False) -> Any:
        """A Series, or for plain numbers an array: a wide table has too many to wrap each."""
        values = self._sheet.columns[name]
        if values.name in (self._sheet.coded if expect_quantity else self._sheet.partly_labelled):
            values = self._behind_labels(name, self._sheet.numbers_of(str(values.name)))
        elif is_text(values):
            values = self._from_text(name, expect_quantity)
        if not has_long_numbers(values):
            return values
        if not expect_quantity and (codes := self._long_codes(name, values)) is not None:
            return codes
        if (infinite := np.isinf(np.asarray(values, float))).any():
            self._findings[name].append("Read infinite values as missing in")
            values = pd.Series(values).mask(infinite)
        return values

    def _long_codes(self, name: str, values: Any) -> pd.Series | None:
        """Whole numbers as categories, if a float would take many of them for one."""
        cells = Cells(as_text(self._sheet.columns[name]))
        is_whole = cells.values.str.fullmatch("[0-9]+").to_numpy(dtype=bool)
        floats = len(np.unique(np.asarray(values, float)[is_whole[cells.codes]]))
        if floats >= (1 - _STRAY_SHARE) * is_whole.sum():
            return None
        self._findings[name].append("Read as categories the codes that are too long for numbers in")
        return cells.spread(cells.values.where(cells.present).astype("category"))

    def categories(self, name: str, known: Collection[str] | None = None) -> pd.Series:
        """A spelling that is `known` as a category from training, such as “?”, is not missing.

        In training, NA is a word, such as North America, if the file writes its gaps otherwise.
        """
        column = self._sheet.columns[name]
        if not is_text(column):
            return column
        is_quoted = name in self._sheet.bare_na
        cells = Cells(self._sheet.words(name)) if is_quoted else self._cells_of(name)
        missing = cells.among(MISSING)
        if known is None and (is_quoted or set(cells.values[missing]) == {"", "NA"}):
            known = ["NA"]
        if known and missing.any():
            missing &= ~cells.values.isin(known).to_numpy()
        self._note_missing(name, cells.values[missing])
        spellings = cells.values[~missing].drop_duplicates()
        if spellings.str.lower().str.replace(" ", "").duplicated().any():
            self._findings[name].append("Kept apart categories that differ in case or spacing in")
        return cells.spread(cells.values.mask(missing).astype("category"))

    def truths(self, name: str) -> pd.Series | None:
        """A column of True and False as 1 and 0. None for any other column."""
        if not is_text(column := self._sheet.columns[name]):
            return None
        if not column.head(_TOP_ROWS).str.fullmatch(r"(?i)\s*(true|false)\s*").any():
            return None
        cells = self._cells_of(name)
        values = cells.values.str.lower().map({"true": 1.0, "false": 0.0})
        return None if values[cells.present].hasnans else cells.spread(values)

    def _cells_of(self, name: str) -> Cells:
        if name not in self._cells:
            self._cells[name] = Cells(self._sheet.columns[name])
        return self._cells[name]

    def _behind_labels(self, name: str, values: pd.Series) -> pd.Series:
        """A number keeps its value whatever its label says, unless that is plainly “missing”."""
        cells = self._cells_of(name)
        missing = cells.among(MISSING | {"missing", "unknown"})  # “none” is a label for 0
        self._note_missing(name, cells.values[missing])
        if len(words := cells.values[~missing & ~cells.readable["."]]):
            self._remarks[name].append(
                f"In {quoted(name)}, kept the numbers that are labelled {listing(words)}. If one "
                "stands for a missing value, recode it with Stata's mvdecode."
            )
        values = values.astype(float).mask(missing[cells.codes])
        by_cell = values.groupby(cells.codes).agg(["min", "max"]).set_axis(cells.values)
        meant = by_cell["min"][~(by_cell["min"] < by_cell["max"]) & ~cells.readable["."]]
        self._words[name] = meant.drop("", errors="ignore").to_dict()
        return values

    def _from_text(self, name: str, expect_quantity: bool) -> Any:
        plain = numbers.parse_plain(self._sheet.columns[name])
        if plain is not None and self._is_settled(name, plain):
            if plain.mark == ",":
                self._findings[name].append(_DECIMAL_COMMA)
            self._note_missing(name, plain.gaps)
            return plain.values
        cells = self._cells_of(name)
        if not cells.present.any() and (expect_quantity or cells.among(MISSING).all()):
            return pd.Series(np.full(len(cells.codes), np.nan))
        if not expect_quantity and not cells.share(cells.has_digit) > 0.5:
            return self.categories(name)
        is_date = cells.values.str.fullmatch(DATE).to_numpy(dtype=bool)
        if cells.share(is_date) > 0.5:
            parsed, against = self._dates(name, cells, cells.values.where(is_date, ""))
        elif cells.share(cells.values.str.fullmatch(CLOCK).to_numpy(dtype=bool)) > 0.5:
            self._findings[name].append(_TIMES)
            parsed, against = parse_hours(cells.values), np.zeros(len(cells.values), bool)
        elif cells.share(cells.readable["."] | cells.readable[","]) > 0.5 or expect_quantity:
            parsed, against = self._numbers(name, cells)
        else:
            return self.categories(name)
        stray = cells.present & parsed.isna().to_numpy() & ~against
        if stray.any() and not self._accept_strays(name, cells, stray, expect_quantity):
            self._findings[name].clear()  # they were about numbers or dates
            return self.categories(name)
        self._note_missing(name, cells.values[~cells.present])
        return cells.spread(parsed)

    def _is_settled(self, name: str, plain: numbers.Plain) -> bool:
        """Whether the mark in a column of plain numbers can only be the decimal mark."""
        if plain.mark == "," or self._options.decimal == "," or self._usual.decimal == ",":
            expected = self._options.decimal or self._usual.decimal
            if plain.mark == expected or (plain.is_proven and not expected):
                return True
        elif plain.is_proven or not self._points_may_group:
            return True
        return not numbers.contains(pa.array(self._sheet.columns[name].array), plain.mark)

    def _dates(self, name: str, cells: Cells, values: pd.Series) -> tuple[pd.Series, Any]:
        self._findings[name].append("Read as dates")
        if has_short_years(values):
            self._findings[name].append(CENTURY)
        parse = partial(parse_dates, values)
        if self._options.day_first is None and self._usual.day_first is None:
            day_first, is_proven = date_order(values, name, self._sheet.remedy("day_first"))
            self._date_orders.add(day_first if is_proven else None)
            parsed, against = parse(day_first), np.zeros(len(values), bool)
            if has_order(values):
                self._findings[name].append(f"Took the order {_ORDERS[day_first]} in")
            return parsed, against
        day_first, parsed, against = self._as_expected(name, cells, "day_first", parse)
        if self._options.day_first is None and has_order(values):
            other = parse(not day_first)
            if other.count() == parsed.count() and not other.equals(parsed):  # either would do
                self._guess(name, f"Took training's order, {_ORDERS[day_first]}, in", "day_first")
        return parsed, against

    def _numbers(self, name: str, cells: Cells) -> tuple[pd.Series, Any]:
        def parse(mark: str) -> pd.Series:
            parsed = numbers.parse(cells.bare, mark)
            if self._sheet.is_workbook and mark == ",":  # its cells of numbers have no notation
                parsed = np.where(np.isnan(parsed), numbers.parse(cells.bare, "."), parsed)
            return pd.Series(parsed)

        if self._options.decimal or self._usual.decimal:
            mark, parsed, against = self._as_expected(name, cells, "decimal", parse)
        else:
            mark = self._decimal(name, cells)
            parsed, against = parse(mark), np.zeros(len(cells.values), bool)
        read = cells.bare[cells.readable[mark]]
        is_grouped = read.str.contains(_OTHER[mark], regex=False).any()
        if mark == "," and (is_grouped or read.str.contains(",", regex=False).any()):
            self._findings[name].append(_DECIMAL_COMMA)
        if is_grouped:
            self._findings[name].append(_THOUSANDS)
        return self._without_units(name, cells, parsed.to_numpy()), against

    def _as_expected(
        self, name: str, cells: Cells, option: str, parse: Callable[[Any], pd.Series]
    ) -> tuple[Any, pd.Series, NDArray[np.bool_]]:
        """Read as the user or training says: the notation, the values, and the cells against it."""
        given = getattr(self._options, option)
        expected = getattr(self._usual, option) if given is None else given
        parsed = parse(expected)
        against = cells.present & parsed.isna().to_numpy()
        if against.any():
            other = parse(_OTHER[expected])
            against &= other.notna().to_numpy()
        if not against.any():
            return expected, parsed, against
        count, row = int(cells.counts[against].sum()), int(against[cells.codes].argmax())
        found = (
            f"In {quoted(name)}, {quoted(cells.values[cells.codes[row]])} on "
            f"{self._sheet.place(row)} is not {_NOTATIONS[expected]}"
        )
        if given is None and not (parsed.notna() & other.isna()).any():
            changed = cells.counts[(other.notna() & (parsed != other)).to_numpy()].sum()
            if count == changed or count > max(1, _STRAY_SHARE * changed):
                notation = _NOTATIONS[_OTHER[expected]]
                self._guess(name, f"Unlike in training, read each cell as {notation} in", option)
                return _OTHER[expected], other, np.zeros_like(against)
        if cells.share(against) > _STRAY_SHARE:
            raise InputError(
                f"{found}, as {'in training' if given is None else 'was set'}. Correct "
                f"{counted(count, 'such cell')}, or say how all are written. "
                + self._sheet.remedy(option)
            )
        self._remarks[name].append(f"{found}. Read {counted(count, 'such cell')} as missing.")
        return expected, parsed, against

    def _accept_strays(self, name: str, cells: Cells, stray: NDArray[np.bool_], must: bool) -> bool:
        count, shown = int(cells.counts[stray].sum()), listing(cells.values[stray], 3)
        varied = (cells.present & ~stray).sum() > min(_FEW_VALUES, len(cells.codes) / 2)
        if must and cells.share(stray) > 0.5:
            place = self._sheet.place(int(stray[cells.codes].argmax()))
            raise InputError(
                f"The column {quoted(name)} must hold numbers or dates, not {shown}. See {place}."
            )
        if must or (varied and (count == 1 or cells.share(stray) <= _STRAY_SHARE)):
            self._remarks[name].append(
                f"In {quoted(name)}, read {counted(count, 'cell')} as missing for not being a "
                f"number or date like the rest: {shown}."
            )
            repeated = cells.values[stray & (cells.counts > 1)]  # a lone one may be private
            self._words[name] = dict.fromkeys(repeated[:_MOST_WORDS], np.nan)
            return True
        self._remarks[name].append(
            f"Read {quoted(name)} as categories, since it also holds {shown}."
        )
        return False

    def _without_units(self, name: str, cells: Cells, parsed: NDArray[np.float64]) -> pd.Series:
        """45% is 0.45, as it is in the workbook that such a file was saved from."""
        is_percent = cells.values.str.contains("[%％]").to_numpy(dtype=bool) & ~np.isnan(parsed)
        if is_percent.any():
            self._findings[name].append(_PERCENTAGES)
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
        texts = (c for c in self._sheet.columns.values() if is_text(c))
        return any(
            Cells(column.head(_TOP_ROWS)).decimal == ","
            for column in texts
            if numbers.contains(pa.array(column.array)[:_TOP_ROWS], ",")
        )

    def _decimal(self, name: str, cells: Cells) -> str:
        """The decimal mark that the column shows, or else the other columns'."""
        marked = cells.bare[cells.readable["."] & cells.bare.str.contains("[.,]")]
        decimal = cells.decimal
        if decimal is None and not (marked.str.contains(",") | self._points_may_group).any():
            return "."
        decimal = decimal or self._decimal_of_file
        if decimal is None:
            raise InputError(
                f"The numbers in the column {quoted(name)}, such as {quoted(marked.iloc[0])}, are "
                "ambiguous: the mark may be a decimal mark or a thousands mark. "
                + self._sheet.remedy("decimal")
            )
        return decimal

    @cached_property
    def _decimal_of_file(self) -> str | None:
        columns = self._sheet.columns
        marks = {self._cells_of(n).decimal for n in columns if is_text(columns[n])} - {None}
        return marks.pop() if len(marks) == 1 else None

    def _note_missing(self, name: str, spellings: Iterable[str]) -> None:
        if spelled := sorted(set(spellings) - {""}):
            self._findings[name].append(f"Read {listing(spelled)} as missing in")
