"""Write one sheet as .xlsx, in memory and with every digit of its numbers."""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter


class _InMemory(ExcelWriter):
    """openpyxl's own writer passes each sheet through a temporary file."""

    def write_worksheet(self, ws: Any) -> None:
        ws.close()
        ws._drawing, ws._rels = None, ws._writer._rels
        self._archive.writestr(ws.path[1:], ws._writer.out.getbuffer())
        self.manifest.append(ws)


def write_workbook(
    title: str, widths: Sequence[int], rows: Iterable[list[tuple[Any, str]]]
) -> bytes:
    """Each cell is a value and its number format. Rows are taken one at a time, to spare memory."""
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    page = book.create_sheet(re.sub(r"[\\*?:/\[\]]", " ", title))
    for position, width in enumerate(widths, start=1):
        page.column_dimensions[get_column_letter(position)].width = width
    page._writer = WorksheetWriter(page, io.BytesIO())
    page._writer.write_top()
    for row in rows:
        page.append([None if value is None else _cell(page, value, style) for value, style in row])
    _InMemory(book, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED)).save()
    return out.getvalue()


def _cell(page: Any, value: Any, number_format: str) -> Any:
    if isinstance(value, str):
        cell = openpyxl.cell.WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub("", value))
        cell.data_type = "s"  # or else openpyxl takes "=…" for a formula
    elif type(value) is int or (type(value) is float and math.isfinite(value)):
        cell = openpyxl.cell.WriteOnlyCell(page, repr(value))
        cell.data_type = "n"  # given the number itself, openpyxl keeps only 16 digits
    else:
        cell = openpyxl.cell.WriteOnlyCell(page, value)
    if number_format != "General":
        cell.number_format = number_format
    return cell
