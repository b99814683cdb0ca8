"""Excel workbooks: .xlsx through openpyxl, a row at a time, and .xls through xlrd."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats.delimited import text_columns
from mvbounds.io.formats.header import TOP_ROWS, Row, find_layout
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.text import listing, quoted

Sheets = dict[str, Callable[[], Iterable[Iterable[Any]]]]


def read_xlsx(content: bytes, options: ReadOptions) -> Sheet:
    import openpyxl  # slow to import, and most files do not need it

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile never unpacks more than a member declares, so the declared sizes can be trusted.
        limits.check_file_size(sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("This zip file is not an .xlsx workbook. Unpack it, or save as CSV.")

    def rows(sheet: Any) -> Iterable[Iterable[Any]]:
        sheet.reset_dimensions()  # the stated extent is often wrong
        return sheet.iter_rows(values_only=True)

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        visible_first = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        return _read({sheet.title: partial(rows, sheet) for sheet in visible_first}, options)


def read_xls(content: bytes, options: ReadOptions) -> Sheet:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )

    value = partial(_xls_value, book)

    def rows(name: str) -> Iterator[Iterable[Any]]:
        return (map(value, row) for row in book.sheet_by_name(name).get_rows())

    return _read({name: partial(rows, name) for name in book.sheet_names()}, options)


def styled_rows(content: bytes, name: str) -> Iterator[list[tuple[Any, str]]]:
    """Every row of a sheet that has been read before, as each cell's value and number format."""
    if content.startswith(b"PK"):
        import openpyxl

        with warnings.catch_warnings(action="ignore", category=UserWarning):
            sheet = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)[
                name
            ]
        sheet.reset_dimensions()
        for row in sheet.iter_rows():
            yield [(cell.value, cell.number_format or "General") for cell in row]
        return
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content,
        on_demand=True,
        ragged_rows=True,
        formatting_info=True,
        logfile=io.StringIO(),
    )
    styles = [book.format_map[style.format_key].format_str or "General" for style in book.xf_list]
    for row in book.sheet_by_name(name).get_rows():
        yield [(_xls_value(book, cell), styles[cell.xf_index]) for cell in row]


def _xls_value(book: Any, cell: Any) -> Any:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_DATE:
        return xlrd.xldate_as_datetime(cell.value, book.datemode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    return None if cell.value == "" else cell.value


def _read(sheets: Sheets, options: ReadOptions) -> Sheet:
    if options.sheet is not None and options.sheet not in sheets:
        raise InputError(
            f"There is no sheet {quoted(options.sheet)}. Choose one of: {listing(sheets, 20)}."
        )
    for name in sheets if options.sheet is None else [options.sheet]:
        grid = _grid(sheets[name]())
        if len(grid) > 1 and len(grid[0]) > 1:
            break
    else:
        raise InputError(f"Found no table on the sheets {listing([options.sheet or name])}.")
    layout = find_layout(grid[:TOP_ROWS], options.header)
    notes = layout.notes
    if len(sheets) > 1:
        notes.insert(0, f"Read the sheet {quoted(name)}, one of {listing(sheets)}.")
    columns = text_columns(grid[layout.start :], len(layout.names))
    return Sheet.of(
        layout.names, columns, notes, sheet_names=tuple(sheets), placement=layout.placed(sheet=name)
    )


def _grid(rows: Iterable[Iterable[Any]]) -> list[Row]:
    """The rows that are not blank, as text, padded to one width."""
    grid: list[Row] = []
    width = characters = 0
    most_cells, most_characters = limits.CELLS.value, limits.FILE_MIB.value * limits.MIB
    for number, values in enumerate(rows, start=1):
        values = list(values)
        if len(values) > width or number * max(width, 1) > most_cells:
            width = max(width, len(values))
            limits.check_table_size(number, max(width, 1))
        if any(row := [cell_text(value) for value in values]):
            grid.append(row)
            characters += sum(map(len, row))  # one stored string can fill any number of cells
            if characters > most_characters:
                limits.check_file_size(characters)
    return [row + [""] * (width - len(row)) for row in grid]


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
