"""Find the table in an Excel workbook: its sheet, its last row, and what its cells mean."""

import datetime
import re
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats.delimited import text_columns
from mvbounds.io.formats.header import TOP_ROWS, Row, find_layout, refuse_second_header
from mvbounds.io.formats.sheet import UNSAVED_FORMULAS, ReadOptions, Sheet
from mvbounds.io.formats.tokens import is_missing, is_quantity, is_total
from mvbounds.io.formats.worksheets import UNSAVED, Merge, Worksheet, worksheets
from mvbounds.text import counted, listing, quoted

_MOST_FOOTER_ROWS = 10


class _Grid:
    """A sheet's rows that are not blank, as text, padded to one width."""

    def __init__(self, sheet: Worksheet) -> None:
        self.rows: list[Row] = []
        self.numbers: list[int] = []  # where each row stands on the sheet
        self.merges: list[Merge] = []
        self.unsaved: dict[int, list[int]] = defaultdict(list)  # row numbers, by column
        self.hours: dict[int, dict[str, str]] = defaultdict(dict)  # of each time, by column
        self.width = self.characters = 0
        most_cells, most_characters = limits.CELLS.value, limits.FILE_MIB.value * limits.MIB
        for number, cells in sheet.rows(self.merges):
            texts = {}
            for column, value, _ in cells:
                if value is UNSAVED:
                    self.unsaved[column].append(number)
                    texts[column] = ""
                    continue
                self.characters += len(value) if isinstance(value, str) else 0
                if self.characters > most_characters:  # cells can share one long string
                    limits.check_file_size(self.characters)
                if text := cell_text(value):
                    texts[column] = text
                    if isinstance(value, datetime.time | datetime.timedelta):
                        self.hours[column][text] = cell_text(_hours(value))
            if not texts:
                continue
            height = max(number, len(self.rows)) + 1
            if max(texts) >= self.width or height * self.width > most_cells:
                self.width = max(self.width, max(texts) + 1)
                limits.check_table_size(height, self.width)
            if any(texts.values()):
                self.rows.append([texts.get(column, "") for column in range(self.width)])
                self.numbers.append(number)
        for row in self.rows:
            row += [""] * (self.width - len(row))

    def is_words_only(self) -> bool:
        """No column holds numbers, and the last holds no value twice, as a label would."""
        columns = [list(filter(None, column)) for column in zip(*self.rows[1:], strict=True)]
        columns = [[cell for cell in column if not is_missing(cell)] for column in columns]
        columns = [column for column in columns if column] or [[]]
        has_numbers = any(len(c) > 1 and all(map(is_quantity, c)) for c in columns)
        return not has_numbers and len(set(columns[-1])) == len(columns[-1])

    def footer_start(self, start: int) -> int:
        """A footer begins with a total, or with a remark below a blank row, and holds only such."""
        stop = len(self.rows)
        for position in range(stop - 1, max(start, stop - 1 - _MOST_FOOTER_ROWS), -1):
            (column, first), *rest = ((i, c) for i, c in enumerate(self.rows[position]) if c)
            is_sum = is_total(self.rows[position]) and all(
                row[column] != first for row in self.rows[start:position]
            )
            is_remark = not rest and " " in first and not is_quantity(first)
            if not (is_sum or is_remark):
                break
            is_apart = self.numbers[position] > self.numbers[position - 1] + 1
            if is_sum or (is_apart and sum(map(bool, self.rows[position - 1])) > 1):
                stop = position
        return stop

    def fill_merged(self, start: int, stop: int) -> list[Merge]:
        """Repeat a merged cell's value in each row that it spans. Returns the ranges changed."""
        changed, count = [], 0
        for top, bottom, column in self.merges:
            first, end = bisect_left(self.numbers, top), bisect_right(self.numbers, bottom, hi=stop)
            if start <= first < end - 1 and column < self.width:
                value = self.rows[first][column]
                count += end - first  # ranges may overlap in a damaged file
                self.characters += (end - first - 1) * len(value)
                limits.check_table_size(count, 1)
                limits.check_file_size(self.characters)
                empty = [row for row in self.rows[first + 1 : end] if value and not row[column]]
                for row in empty:
                    row[column] = value
                if empty:
                    changed.append((self.numbers[first], self.numbers[end - 1], column))
        return changed

    def convert_times(self, start: int, stop: int) -> set[int]:
        """Write as hours each column that is mostly times. Returns the columns changed."""
        changed, rows = set(), self.rows[start:stop]
        for column, hours in self.hours.items():
            are_times = [row[column] in hours for row in rows if not is_missing(row[column])]
            if sum(are_times) > len(are_times) / 2:
                changed.add(column)
                for row in rows:
                    row[column] = hours.get(row[column], row[column])
        return changed


def read_workbook(content: bytes, options: ReadOptions) -> Sheet:
    sheets = worksheets(content)
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(
            f"There is no sheet {quoted(options.sheet)}. Choose one of: {listing(sheets, 20)}."
        )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        name, grid = _choose({n: s for n, s in sheets.items() if options.sheet in (None, n)})
    layout = find_layout(grid.rows[:TOP_ROWS], options)
    start, notes = layout.start, layout.notes
    if len(sheets) > 1:
        kind = "hidden sheet" if sheets[name].is_hidden else "sheet"
        notes.insert(0, f"Read the {kind} {quoted(name)}, one of {listing(sheets)}.")
    stop = grid.footer_start(start)
    if footer := grid.rows[stop:]:
        shown = quoted(" ".join(filter(None, footer[0])))
        notes.append(f"Skipped {counted(len(footer), 'line')} below the table, from {shown}.")
    merged, times = grid.fill_merged(start, stop), grid.convert_times(start, stop)
    sheet = Sheet.of(
        layout.names,
        text_columns(grid.rows[start:stop], len(layout.names)),
        notes,
        sheet_names=tuple(sheets),
        placement=replace(layout.placed(sheet=name), stop=stop, merges=tuple(merged)),
        line_of=[number + 1 for number in grid.numbers[start:stop]].__getitem__,
    )
    refuse_second_header(sheet, layout)
    names, top, bottom = (
        list(sheet.columns),
        grid.numbers[max(start - 1, 0)],
        grid.numbers[stop - 1],
    )
    unsaved = [c for c, rows in grid.unsaved.items() if any(top < row <= bottom for row in rows)]
    sheet.unsaved_columns = tuple(names[column] for column in sorted(unsaved))
    sheet.hour_columns = tuple(names[column] for column in sorted(times))
    for columns, finding in (
        (
            {column for *_, column in merged},
            "Repeated the value of merged cells in each of their rows in",
        ),
        (times, "Read times as hours in"),
        (unsaved, "Read formulas saved without their values as missing in"),
    ):
        if columns:
            sheet.notes.append(f"{finding}: {listing([names[c] for c in sorted(columns)])}.")
    return sheet


def _choose(sheets: dict[str, Worksheet]) -> tuple[str, _Grid]:
    """The first sheet with a table, unless it is a cover: words only, before a longer table."""
    cover: tuple[str, _Grid] | None = None
    uncalculated: list[str] = []
    for name, sheet in sheets.items():
        if cover and sheet.is_hidden:
            break
        grid = _Grid(sheet)
        if len(grid.rows) < 2 or grid.width < 2:
            uncalculated += [name] if grid.unsaved else []
        elif len(grid.rows) <= TOP_ROWS and grid.is_words_only():
            cover = cover or (name, grid)
        elif not cover:
            return name, grid
        elif len(grid.rows) > len(cover[1].rows):
            # A few new rows beside the training rows share their header, and are no cover.
            is_alike = set(cover[1].rows[0]) <= {"", *grid.rows[0]}
            return cover if is_alike and all(cover[1].rows[0]) else (name, grid)
    if cover is None and uncalculated:
        raise InputError(UNSAVED_FORMULAS.format(f"The sheet {quoted(uncalculated[0])}"))
    if cover is None:
        raise InputError(f"Found no table on the sheets {listing(sheets)}.")
    return cover


def styled_rows(
    content: bytes, name: str, merges: Iterable[Merge]
) -> Iterator[list[tuple[Any, str]]]:
    """Every row of a sheet that has been read before, as each cell's value and number format.

    Each row of a merged cell has its value, as it had when the table was read.
    """
    done, starts = 0, defaultdict(list)
    for top, bottom, column in merges:
        starts[top].append((column, bottom))
    spans: dict[int, tuple[int, tuple[Any, str]]] = {}  # by column: the last row, and the cell
    for number, cells in worksheets(content)[name].rows([]):
        filled = {c: (v, style) for c, v, style in cells if v is not UNSAVED and cell_text(v)}
        if filled:
            filled = {c: cell for c, (last, cell) in spans.items() if number <= last} | filled
            for column, last in starts.get(number, ()):
                value, style = filled.get(column, (None, "General"))
                spans[column] = last, (value.strip() if isinstance(value, str) else value, style)
            yield from ([] for _ in range(done, number))
            yield [filled.get(column, (None, "General")) for column in range(max(filled) + 1)]
            done = number + 1


def _hours(value: datetime.time | datetime.timedelta) -> float:
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value, None) - datetime.datetime.min
    return value / datetime.timedelta(hours=1)


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A trailing zero keeps the number 1.234 from reading as a thousands mark.
        return text + "0" if re.fullmatch(r"-?\d{1,3}\.\d{3}", text) else text
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).strip()
