"""What goes into a file reader, and what comes out."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io.formats.tokens import TOTAL
from mvbounds.text import listing, quoted

UNSAVED_FORMULAS = (
    "{} holds formulas saved without their values. Open the workbook in a spreadsheet program, and "
    "save it again."
)
_REMEDIES = {  # for a file, and for a DataFrame
    "decimal": (
        "Set the decimal mark (decimal).",
        "Read the column as numbers, as with decimal= and thousands= in pandas.read_csv.",
    ),
    "day_first": (
        "Set the date order. Its option is day_first=, or --day-first.",
        "Make the column dates, as with pandas.to_datetime and its format=.",
    ),
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: work it out, and say what was assumed."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None
    day_first: bool | None = None
    known_names: tuple[str, ...] = ()  # of columns: the line that holds them is the header

    @property
    def chosen(self) -> dict[str, Any]:
        """The options that a user sets, by name."""
        return {name: value for name, value in vars(self).items() if name != "known_names"}

    def knowing(self, *names: object) -> "ReadOptions":
        return replace(self, known_names=tuple(str(name) for name in names if name is not None))

    def __post_init__(self) -> None:
        for name, value in self.chosen.items():
            if name in ("header", "day_first") and not (
                isinstance(value, Hashable) and value in (None, True, False)
            ):
                raise InputError(f"“{name}” must be True, False or None, not {value!r}.")
            if name not in ("header", "day_first") and not isinstance(value, str | None):
                raise InputError(f"“{name}” must be text or None, not {value!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be “.” or “,”, not {self.decimal!r}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"The separator must be one character, not {self.separator!r}.")


@dataclass(frozen=True)
class Placement:
    """Where a table stands in a CSV file or a workbook. Only rows that are not blank count."""

    header: int | None
    start: int
    width: int
    has_row_names: bool = False  # then the header may lack its first cell
    separator: str | None = None
    sheet: str | None = None
    stop: int | None = None  # where a total or a footer begins
    merges: tuple[tuple[int, int, int], ...] = ()  # a workbook's, as first row, last row and column


@dataclass
class Sheet:
    """A file's columns by name. Those of raw text are given their types later."""

    columns: dict[str, pd.Series]
    notes: list[str] = field(default_factory=list)
    sheet_names: tuple[str, ...] = ()
    # Semicolon files come from places that write 1.234 for a thousand and more.
    may_group_with_points: bool = False
    absent_is_zero: bool = False  # LIBSVM does not write a column that is all zero
    placement: Placement | None = None
    blank_rows: tuple[int, ...] = ()  # the positions of those that were taken out
    label: str | None = None  # the column that the format itself means as the label
    # Further columns of numbers, where there are too many cells to spell the zeros out.
    sparse: Any = None
    sparse_names: tuple[str, ...] = ()
    index_columns: tuple[str, ...] = ()  # a data frame's saved index, never guessed as the label
    unsaved_columns: tuple[str, ...] = ()  # those with formulas saved without their values
    hour_columns: tuple[str, ...] = ()  # a workbook's times and durations, written as hours
    line_of: Callable[[int], int] | None = None  # from a row's position to its line in the file
    rival_label: str | None = None  # a likelier label than the last column, by the format
    is_frame: bool = False  # the cells are a DataFrame's, which takes no options
    kind: str = ""  # the format, as a message names it
    bare_na: dict[str, Any] = field(default_factory=dict)  # where R left NA among quoted words
    unsure_text: bytes = b""  # a sample of the file, if its encoding is only a guess
    numbers: dict[str, pd.Series] = field(default_factory=dict)  # behind Stata's value labels
    coded: tuple[str, ...] = ()  # those whose labels are words, and so not the numbers meant
    partly_labelled: tuple[str, ...] = ()  # those in which some numbers have no label

    @classmethod
    def of(
        cls, names: Sequence[str], columns: Sequence[Any], notes: list[str], **details: Any
    ) -> "Sheet":
        """Give every column, a Series or a pandas array, a name of its own."""
        names = [" ".join(name.split()) for name in names]
        repeated = [name for name, count in Counter(names).items() if name and count > 1]
        if repeated:
            notes = [*notes, f"Numbered the repeated column names {listing(repeated)}."]
        taken, named = set(names), {}
        rows = pd.RangeIndex(len(columns[0]) if columns else 0)
        for position, (name, column) in enumerate(zip(names, columns, strict=True), start=1):
            base = unique = name or f"Unnamed: {position - 1}"
            copy = 1
            while unique in named or (unique != name and unique in taken):
                copy += 1
                unique = f"{base} ({copy})"
            cells = column.array if isinstance(column, pd.Series) else column
            named[unique] = pd.Series(cells, rows, cells.dtype, unique, copy=False)
        return cls(named, notes, **details)

    def check_saved(self, name: str) -> None:
        """Refuse a column whose formulas have no values."""
        if name in self.unsaved_columns:
            raise InputError(UNSAVED_FORMULAS.format(f"The column {quoted(name)}"))

    def place(self, row: int) -> str:
        """Where the user finds a row, such as “line 12”."""
        if self.line_of is None:
            return f"row {row + 1:,}"
        return f"{'row' if self.is_workbook else 'line'} {self.line_of(row):,}"

    def remedy(self, option: str) -> str:
        """How the user says what `decimal` or `day_first` is."""
        return _REMEDIES[option][self.is_frame]

    def words(self, name: str) -> pd.Series:
        """A column, with empty cells where the file's quoting shows that NA is no word."""
        if name not in self.bare_na:
            return self.columns[name]
        return self.columns[name].mask(np.delete(self.bare_na[name], list(self.blank_rows)), "")

    def numbers_of(self, name: str) -> pd.Series:
        """The numbers behind a column's value labels."""
        return self.numbers[name].drop(list(self.blank_rows)).reset_index(drop=True)

    @property
    def total_notes(self) -> list[str]:
        """For rows without labels, among which a total cannot be told from a case for certain."""
        last = str(next(iter(self.columns.values())).iloc[-1]).strip()
        note = f"The last row, {quoted(last)}, may be a total. If so, it is no case: ignore it."
        return [note] if TOTAL.fullmatch(last) else []

    @property
    def separator(self) -> str | None:
        return self.placement.separator if self.placement else None

    @property
    def is_workbook(self) -> bool:
        return bool(self.placement and self.placement.sheet is not None)

    @property
    def n_rows(self) -> int:
        return len(next(iter(self.columns.values()), ()))


def is_text(column: pd.Series) -> bool:
    """Whether the column is raw text, and not typed by the file's format."""
    return isinstance(column.dtype, pd.StringDtype)


def numbered_names(count: int) -> list[str]:
    return [f"column {position + 1}" for position in range(count)]
