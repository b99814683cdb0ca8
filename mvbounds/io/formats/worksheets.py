"""The filled cells of a workbook's sheets: .xlsx through openpyxl, and .xls through xlrd.

python-calamine is not used, since it allocates a sheet's whole rectangle before any limit can be
checked: one far-off cell aborts a process that is short of memory.
"""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from mvbounds.exceptions import InputError
from mvbounds.io.formats.archives import check_members

UNSAVED = object()  # the value of a formula that was saved without one

Cell = tuple[int, Any, str]  # column, value and number format; rows and columns count from 0
Merge = tuple[int, int, int]  # first row, last row and first column
Rows = Iterator[tuple[int, list[Cell]]]

# For cells, a strict workbook differs from the usual kind only in these names.
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = {
    b"spreadsheetml/main": b"spreadsheetml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
}


@dataclass(frozen=True)
class Worksheet:
    """`rows` yields numbered rows, and at their end adds the merged ranges to the given list."""

    is_hidden: bool
    rows: Callable[[list[Merge]], Rows]


def worksheets(content: bytes) -> dict[str, Worksheet]:
    """A workbook's sheets by name, the visible ones first."""
    sheets = _xlsx_sheets(content) if content.startswith(b"PK") else _xls_sheets(content)
    return dict(sorted(sheets.items(), key=lambda item: item[1].is_hidden))


def _xlsx_sheets(content: bytes) -> dict[str, Worksheet]:
    import openpyxl  # slow to import, and most files do not need it

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_members(archive, archive.infolist())
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("This zip file is not an .xlsx workbook. Unpack it, or save as CSV.")
        if _STRICT + b"spreadsheetml/main" in archive.read("xl/workbook.xml"):
            content = _without_strict_names(archive)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return {
        sheet.title: Worksheet(sheet.sheet_state != "visible", partial(_xlsx_rows, book, sheet))
        for sheet in book.worksheets
    }


def _without_strict_names(archive: zipfile.ZipFile) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            for strict, usual in _USUAL.items():
                part = part.replace(_STRICT + strict, b"http://schemas.openxmlformats.org/" + usual)
            copy.writestr(name, part)
    return out.getvalue()


def _xlsx_rows(book: Any, sheet: Any, merges: list[Merge]) -> Rows:
    """openpyxl's public rows are padded to the last formatted cell, and do not show merges."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            is_blank = cell["value"] is None and element.get("t") != "str"  # "str" is a saved ""
            if is_blank and element.find(FORMULA_TAG) is not None:
                cell["value"] = UNSAVED
            return cell

    formats = {}
    for style in range(len(book._cell_styles)):
        with suppress(IndexError):  # a style may name a format that the file lacks
            formats[style] = ReadOnlyCell(sheet, 1, 1, None, style_id=style).number_format
    with sheet._get_source() as source:
        parser = Parser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        for number, cells in parser.parse():
            filled = [
                (cell["column"] - 1, cell["value"], formats.get(cell["style_id"]) or "General")
                for cell in cells
                if cell["value"] is not None
            ]
            yield number - 1, filled
    if parser.merged_cells:
        ranges = parser.merged_cells.mergeCell
        merges += [(r.min_row - 1, r.max_row - 1, r.min_col - 1) for r in ranges]


def _xls_sheets(content: bytes) -> dict[str, Worksheet]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content,
        on_demand=True,
        ragged_rows=True,
        formatting_info=True,
        logfile=io.StringIO(),
    )
    # The public `Sheet.visibility` would load every sheet.
    return {
        name: Worksheet(bool(hidden), partial(_xls_rows, book, name))
        for name, hidden in zip(book.sheet_names(), book._sheet_visibility, strict=False)
    }


def _xls_rows(book: Any, name: str, merges: list[Merge]) -> Rows:
    known = {key: style.format_str for key, style in book.format_map.items()}
    formats = [known.get(style.format_key) or "General" for style in book.xf_list]
    sheet = book.sheet_by_name(name)
    book.unload_sheet(name)  # so that it is freed with these rows
    for number in range(sheet.nrows):
        filled = []
        for column, value in enumerate(sheet.row_values(number)):
            if value != "":
                cell = sheet.cell(number, column)
                style = formats[cell.xf_index]
                filled.append((column, _xls_value(book, cell, style), style))
        yield number, filled
    merges += [(top, stop - 1, left) for top, stop, left, _ in sheet.merged_cells]


def _xls_value(book: Any, cell: Any, number_format: str) -> Any:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_DATE:
        if number_format.lower().startswith(("[h", "[mm]", "[m]", "[s")):
            return datetime.timedelta(milliseconds=round(cell.value * 86_400_000))
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if 0 <= cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
