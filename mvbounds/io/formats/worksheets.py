"""The filled cells of a workbook's sheets: .xlsx through openpyxl, and .xls through xlrd.

openpyxl's `load_workbook` pads rows to the last formatted cell, spoils escapes, and fails on fonts
and print settings that Excel accepts, so its parsers get only the parts that hold values.
python-calamine is not used, since it allocates a sheet's whole rectangle before any limit can be
checked: one far-off cell aborts a process that is short of memory.
"""

import datetime
import io
import zipfile
from collections.abc import Callable, Iterator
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
# The built-in formats of East Asian and Thai dates and times, which openpyxl does not know.
_LOCAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}


@dataclass(frozen=True)
class Worksheet:
    """`rows` yields numbered rows, and at their end adds the merged ranges to the given list."""

    is_hidden: bool
    rows: Callable[[list[Merge]], Rows]


def worksheets(content: bytes) -> dict[str, Worksheet]:
    """A workbook's sheets by name, the visible ones first."""
    sheets = _Xlsx(content).sheets() if content.startswith(b"PK") else _xls_sheets(content)
    return dict(sorted(sheets.items(), key=lambda item: item[1].is_hidden))


class _Xlsx:
    """A workbook's strings and number formats, which all its sheets share."""

    def __init__(self, content: bytes) -> None:
        from openpyxl.reader.excel import ExcelReader  # slow to import, and often not needed
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
        from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, STYLES_TYPE

        self.book = ExcelReader(io.BytesIO(_with_usual_names(content)), keep_links=False)
        try:
            self.book.read_manifest()
            self.book.read_workbook()
        except (KeyError, OSError) as error:
            raise InputError(
                "This zip file is not an .xlsx workbook. Unpack it, or save as .xlsx or CSV."
            ) from error
        paths = {part.ContentType: part.PartName[1:] for part in self.book.package.Override}
        self.strings = list(map(_text, self.elements(paths.get(SHARED_STRINGS), "si")))
        codes, keys = dict(BUILTIN_FORMATS), []
        for part in self.elements(paths.get(STYLES_TYPE, ARC_STYLE), "numFmts", "cellXfs"):
            if part.tag.endswith("numFmts"):
                codes |= {int(code.get("numFmtId")): code.get("formatCode") for code in part}
            else:
                keys = [int(style.get("numFmtId", 0)) for style in part]
        dates = {k for k in codes if is_date_format(codes[k])} | _LOCAL_DATES.difference(codes)
        durations = {key for key in codes if is_timedelta_format(codes[key])}
        self.formats = {style: codes.get(key) for style, key in enumerate(keys)}
        self.dates = {style for style, key in enumerate(keys) if key in dates}
        self.durations = {style for style, key in enumerate(keys) if key in durations}

    def elements(self, path: str | None, *tags: str) -> Iterator[Any]:
        """The XML elements with these tags, if the workbook has such a part."""
        from openpyxl.xml.constants import SHEET_MAIN_NS
        from openpyxl.xml.functions import iterparse

        wanted = {f"{{{SHEET_MAIN_NS}}}{tag}" for tag in tags}
        if path in self.book.valid_files:
            for _, element in iterparse(self.book.archive.open(path)):
                if element.tag in wanted:
                    yield element
                    element.clear()

    def sheets(self) -> dict[str, Worksheet]:
        """Each part counts once, or else a small file could have it parsed without end."""
        links = self.book.parser.find_sheets()
        found = {link.target: sheet for sheet, link in links if "chartsheet" not in link.Type}
        return {
            sheet.name: Worksheet(sheet.state != "visible", partial(self.rows, path))
            for path, sheet in found.items()
            if path in self.book.valid_files
        }

    def rows(self, path: str, merges: list[Merge]) -> Rows:
        from openpyxl.utils.cell import range_boundaries
        from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser

        epoch = self.book.wb.epoch
        parser = WorkSheetParser(None, self.strings, True, epoch, self.dates, self.durations)
        filled: list[Cell] = []
        for element in self.elements(path, "c", "row", "mergeCell"):
            if element.tag.endswith("}c"):  # one at a time, since a row may have millions
                if (inline := element.find(INLINE_STRING)) is not None:
                    element.remove(inline)
                value = (cell := parser.parse_cell(element))["value"]
                if inline is not None:
                    value = _text(inline)
                elif element.get("t") == "str":  # a formula's saved value, which may be ""
                    value = _unescaped(value or "")
                elif value is None and element.find(FORMULA_TAG) is not None:
                    value = UNSAVED
                if value is not None:
                    style = self.formats.get(cell["style_id"]) or "General"
                    filled.append((cell["column"] - 1, value, style))
            elif element.tag.endswith("}row"):
                del element[:]
                yield parser.parse_row(element)[0] - 1, filled
                filled = []
            else:
                left, top, _, bottom = range_boundaries(element.get("ref"))
                merges.append((top - 1, bottom - 1, left - 1))


def _with_usual_names(content: bytes) -> bytes:
    """The workbook, once its size is checked, without the names of the strict kind."""
    archive, out = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    check_members(archive, archive.infolist())
    names = set(archive.namelist())
    if not any(_STRICT in archive.read(name) for name in names if name.endswith(".rels")):
        return content
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in names:
            part = archive.read(name)
            for strict, usual in _USUAL.items():
                part = part.replace(_STRICT + strict, b"http://schemas.openxmlformats.org/" + usual)
            copy.writestr(name, part)
    return out.getvalue()


def _text(element: Any) -> str:
    """A string's runs of text, without their fonts or a reading aid."""
    runs = (part if part.tag.endswith("}r") else [part] for part in element)
    return _unescaped("".join(t.text or "" for run in runs for t in run if t.tag.endswith("}t")))


def _unescaped(text: str) -> str:
    """_x000D_ stands for a carriage return, and two such escapes may stand for one emoji."""
    if "_x" not in text:
        return text
    from openpyxl.utils.escape import unescape

    return str(unescape(text)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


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
