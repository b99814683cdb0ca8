"""Find the header, and the first row of data, in the top rows of a grid of text."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import Placement, ReadOptions, Sheet, numbered_names
from mvbounds.io.formats.tokens import LABEL_NAMES, is_missing, is_quantity
from mvbounds.text import counted, quoted

Row = list[str]
Numeric = dict[int, set[str]]  # the columns that mostly hold numbers, and the values seen in each

TOP_ROWS = 200
_MOST_TITLE_ROWS = 40
_ENOUGH_ROWS = 20  # to expect that a value of the data occurs again


@dataclass(frozen=True)
class Layout:
    """The column names, and the position among the given rows at which the data starts."""

    names: list[str]
    start: int
    notes: list[str]
    header: int | None = None
    is_sure: bool = False  # that the header is no row of data

    def placed(self, separator: str | None = None, sheet: str | None = None) -> Placement:
        width, has_row_names = len(self.names), not self.names[0]
        return Placement(self.header, self.start, width, has_row_names, separator, sheet)


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """`rows` are the first rows that are not blank, with their cells stripped."""
    if not rows:
        raise InputError("The file holds no table: it is empty.")
    middle = min(len(rows) // 2, _MOST_TITLE_ROWS)
    # Joined files repeat their header.
    body = [row for row in rows[middle:] if row != rows[0]] or rows[middle:]
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = [[row[i] for row in body if len(row) == width and row[i]] for i in range(width)]
    numeric = {i: set(cells) for i, cells in enumerate(columns) if _mostly_quantities(cells)}
    used = sum(map(bool, columns))

    def is_full(row: Row) -> bool:
        return (
            abs(len(row) - width) <= 1 and _filled(row) > used / 2 and _filled(row) >= min(2, used)
        )

    top = range(min(len(rows), _MOST_TITLE_ROWS))
    cases = (i for i in top if _is_case(rows[i], rows[max(i + 1, middle) :], numeric, width))
    first_case = next(cases, None)  # the titles end here at the latest
    top = top if first_case is None else top[: first_case + 1]
    starts = (i for i in top if is_full(rows[i]) or _is_record(rows[i], numeric, width))
    first = next(starts, first_case or 0)
    # Export details such as "Rows, 150" can pass for the top of a narrow table.
    for i in top[first + 1 : -1]:
        is_comment = i == first + 1 and rows[first][0].startswith("# ")
        is_fuller = _filled(rows[i]) > max(map(_filled, rows[:i]))
        if (is_comment or is_fuller) and _is_names(rows[i], rows[i + 1 :], numeric):
            first = i
    header = options.header
    if header is not False and first and _is_under_names(rows[first - 1 :], numeric, width, header):
        first -= 1
    last = first  # of the rows that are known to be no data
    if (
        header is not False
        and (named := _named_row(rows, [first, *top], options, width)) is not None
    ):
        is_above_names = named < first and _is_names(rows[first], rows[first + 1 :], numeric)
        first, last, header = named, first if is_above_names else named, True
    notes, row, below = [], rows[first], rows[first + 1 :]
    is_sure = not _may_be_data(row, below, numeric)
    if header is None:
        header = _is_header(row, below, numeric)
        if header and not is_sure:
            notes.append(
                f"Took {_shown(row)} as the header, though it could be a row of data. If it is, "
                "say that there is no header (header)."
            )
    if first:
        notes.append(f"Skipped {counted(first, 'line')} above the table, from {_shown(rows[0])}.")
    if not header:
        notes.append("Found no header, so the first row is data and the columns are numbered.")
        return Layout(numbered_names(width), first, notes)
    start = first + 1
    while start + 1 < len(rows) and (
        start <= last or _is_more_header(rows[start], rows[start + 1 :], numeric)
    ):
        which = "a second" if start == first + 1 else "another"
        notes.append(f"Skipped {which} header row, {_shown(rows[start])}.")
        start += 1
    names = _fit(row, width, last_is_used=bool(columns[-1]))
    if len(row) == width - 1 and columns[-1]:
        row_names = [cells[0] for cells in rows[start:] if len(cells) == width]
        if len(set(row_names)) < len(row_names):
            raise InputError(
                f"The header has {counted(len(row), 'name')}, but the rows have {width:,} cells. "
                "Name every column. Only row names may go without, and these repeat."
            )
        notes.append("The header is one name short, so the first column was read as row names.")
    return Layout(names, start, notes, first, is_sure)


def refuse_second_header(sheet: Sheet, layout: Layout) -> None:
    """Refuse the header as a row, as in files that were joined: it would be a class of its own."""
    names, columns = sorted(layout.names), list(sheet.columns.values())
    if not layout.is_sure or len(columns) < 2 or not all(names[1:]):
        return
    for row in columns[-1].index[columns[-1].isin(set(names) - {""})][:_MOST_TITLE_ROWS]:
        first, *rest = (column.iloc[row].strip() for column in columns)
        if first.startswith("\ufeff"):  # the second file's byte-order mark hides its quotes
            first = first[1:].strip('"')
        if sorted([first, *rest]) == names:
            raise InputError(
                f"The header stands again on {sheet.place(row)}, as in files that were joined. "
                "Remove it, and check that the columns below it are in the same order."
            )


def _named_row(rows: list[Row], among: list[int], options: ReadOptions, width: int) -> int | None:
    """The first of these rows that holds most of the known names, and none as a value of the data.

    A number is too easily met by chance to name a column alone.
    """
    names = {_spelling(name) for name in options.known_names}
    for i in among if not all(map(is_quantity, names)) else ():
        held = [cell if _spelling(cell) in names else "" for cell in rows[i]]
        if len({*held} - {""}) > len(names) / 2 and len(rows[i]) >= width - (i == among[0]):
            is_value = any(other != rows[i] and all(_recurs(held, [other])) for other in rows[i:])
            if not is_value:
                return i
    return None


def _spelling(name: str) -> str:
    return " ".join(name.split()).casefold()


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _mostly_quantities(cells: Row) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return bool(present) and sum(map(is_quantity, present)) >= 0.7 * len(present)


def _words(row: Row, numeric: Numeric) -> int:
    """How many cells hold, in a column of numbers, a word that the data does not use."""
    cells = [row[i] for i, values in numeric.items() if i < len(row) and row[i] not in values]
    return sum(not is_missing(cell) and not is_quantity(cell) for cell in cells)


def _numbers(row: Row, numeric: Numeric) -> int:
    return sum(i < len(row) and is_quantity(row[i]) for i in numeric)


def _is_record(row: Row, numeric: Numeric, width: int) -> bool:
    """A row of data with many gaps, which must not be skipped as a title."""
    sparse = len(row) == width and _filled(row) > 1
    return sparse and _numbers(row, numeric) > 0 and not _words(row, numeric)


def _is_case(row: Row, body: list[Row], numeric: Numeric, width: int) -> bool:
    """A row that is no title: it has several numbers in their columns, or a word of the data."""
    if len(row) != width or _filled(row) < 2 or _words(row, numeric):
        return False
    return _numbers(row, numeric) > 1 or any(_recurs(_texts(row, numeric), body))


def _is_under_names(rows: list[Row], numeric: Numeric, width: int, header: bool | None) -> bool:
    """Whether the second row is data, right under a header that leaves many names blank.

    One name alone is a title, unless the user says that there is a header.
    """
    above, row, *below = rows
    if len(above) != width or not (header or any(above[1:])):
        return False
    return not _is_header(row, below, numeric) or (
        not _numbers(row, numeric) and _may_be_data(row, below, numeric)
    )


def _texts(row: Row, numeric: Numeric) -> Row:
    """The row, with only its words outside the columns of numbers."""
    return ["" if i in numeric or is_missing(cell) else cell for i, cell in enumerate(row)]


def _recurs(row: Row, below: list[Row]) -> list[bool]:
    """For each filled cell, whether its column holds the same value again."""
    return [
        any(other[i : i + 1] == [cell] for other in below) for i, cell in enumerate(row) if cell
    ]


def _is_names(row: Row, below: list[Row], numeric: Numeric) -> bool:
    """A row that cannot be data: words above numbers, or words that no column repeats."""
    if numeric:
        return _words(row, numeric) > len(numeric) / 2
    return len(below) >= _ENOUGH_ROWS and not any(_recurs(row, below))


def _is_more_header(row: Row, below: list[Row], numeric: Numeric) -> bool:
    """Units or a survey's questions: no number, and words that do not fit their columns.

    One stray word alone is a dirty cell.
    """
    if _numbers(row, numeric):
        return False
    words, strangers = _words(row, numeric), _strangers(row, below, numeric)
    if numeric and strangers > max(words, 1):
        return True
    if any(_recurs(_texts(row, numeric), below)):  # such as a label beside “<LOD”
        return False
    present = sum(not is_missing(cell) for cell in row)
    return (
        words > 1
        or words == present == 1
        or set(row) <= {"-", ""}
        or strangers > max(1, present / 2)
    )


def _is_header(row: Row, below: list[Row], numeric: Numeric) -> bool:
    if not below or _words(row, numeric) > _numbers(row, numeric):
        return True
    recurs = _recurs(row, below)
    if not _numbers(row, numeric):
        return sum(recurs) < len(recurs) / 2
    # Columns can be named by numbers: 0, 1, 2 from pandas, or years, or wavelengths.
    once = [cell for cell, again in zip(filter(None, row), recurs, strict=True) if not again]
    words = {cell.lower() for cell in once if not is_quantity(cell)}
    strangers = _strangers(row, below, numeric)
    has_known_word = any(not is_quantity(c) and not is_missing(c) for c in set(row) - set(once))
    if words & LABEL_NAMES - {"y"} or (strangers > 1 and not has_known_word):
        return True
    numbers = [float(cell) for cell in row if re.fullmatch(r"\d+(\.\d+)?", cell, re.ASCII)]
    steps = {round(b - a, 6) for a, b in pairwise(numbers)}
    if len(numbers) < _numbers(row, numeric) or min(steps, default=0) <= 0:
        return False
    is_even = len(numbers) >= 3 and len(steps) == 1
    are_years = numbers[0] >= 1900 and numbers[-1] <= 2100
    if is_even and numbers[:2] == [0, 1]:
        return True
    are_bands = strangers > 0 and len(numbers) >= 4 and not has_known_word
    return bool(words) and len(below) >= _ENOUGH_ROWS and (is_even or are_years or are_bands)


def _strangers(row: Row, below: list[Row], numeric: Numeric) -> int:
    """How many cells are words above numbers, or new words above a few that keep repeating."""
    count = _words(row, numeric)
    for i, cell in enumerate(row):
        if i not in numeric and not is_missing(cell):
            values = {other[i] for other in below if i < len(other)}
            count += cell not in values and len(values) <= len(below) / 4
    return count


def _may_be_data(row: Row, below: list[Row], numeric: Numeric) -> bool:
    """A header with numbers above numbers, or with words that the data uses and no others."""
    if _words(row, numeric) > _numbers(row, numeric):
        return False
    return bool(_numbers(row, numeric)) or (
        any(_recurs(row, below)) and not _strangers(row, below, numeric)
    )


def _fit(names: Row, width: int, last_is_used: bool) -> Row:
    if len(names) == width - 1:  # R names no column for its row names
        return ["", *names] if last_is_used else [*names, ""]
    while len(names) > width and not names[-1]:
        names = names[:-1]
    return names


def _shown(row: Row) -> str:
    return quoted(" ".join(filter(None, row)))
