"""Write one sheet as .xlsx, in memory and with every digit of its numbers."""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

# What XML cannot hold is written like _x000D_, and so is a "_" that would start such an escape.
_NO_XML = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_ESCAPED = re.compile(rf"[{_NO_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NO_XML}])")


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
    cell = openpyxl.cell.WriteOnlyCell(page)
    if isinstance(value, str):  # as a value, "=…" would be a formula, and a long text be cut
        cell._value, cell.data_type = _ESCAPED.sub(lambda c: f"_x{ord(c[0]):04X}_", value), "s"
    elif type(value) is int or (type(value) is float and math.isfinite(value)):
        cell._value, cell.data_type = repr(value), "n"  # as a value, it would keep only 16 digits
    else:
        cell.value = value
    if number_format != "General":
        cell.number_format = number_format
    return cell
