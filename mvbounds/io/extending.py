"""Give a user's file back with more columns, and with every row where it was."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from mvbounds.exceptions import InputError
from mvbounds.io.formats.delimited import records_as_written
from mvbounds.io.formats.encoding import to_text
from mvbounds.io.formats.parquet import whole_table
from mvbounds.io.formats.sheet import Placement, ReadOptions, Sheet, is_text
from mvbounds.io.formats.tokens import is_quantity
from mvbounds.io.formats.workbook import cell_text, styled_rows
from mvbounds.io.inference.cells import Cells
from mvbounds.io.inference.labels import as_text
from mvbounds.io.writing import guard

# A spreadsheet that splits at another mark would start a cell inside this one.
_INNER_FORMULA = re.compile(r"[,;\t][\s\"]*[=+\-@]")
_WIDTH_ROWS = 200


def with_columns(
    content: bytes,
    sheet: Sheet,
    options: ReadOptions,
    added: pd.DataFrame,
    usual_encoding: str | None = None,
) -> tuple[bytes, str]:
    """The file that `sheet` was read from, with `added` on its right, and the suffix for it.

    `added` has one row for each of the sheet's. Stata, ARFF and LIBSVM come back as CSV.
    """
    place = sheet.placement
    if place and place.separator:
        text = to_text(content, options.encoding, usual_encoding).utf8
        suffix = {"\t": ".tsv", " ": ".txt"}.get(place.separator, ".csv")
        return _delimited(text, place, added, options.decimal or _decimal_of(sheet)), suffix
    if place:
        return _workbook(content, place, added), ".xlsx"
    everywhere = pd.RangeIndex(sheet.n_rows + len(sheet.blank_rows))
    kept = everywhere.difference(list(sheet.blank_rows))
    if sheet.kind == "Parquet":
        table, out = whole_table(content), io.BytesIO()
        for name, column in added.set_axis(kept).reindex(everywhere).items():
            table = table.append_column(name, pa.array(column))
        pq.write_table(table, out)
        return out.getvalue(), ".parquet"
    numbers = {name: sheet.numbers_of(name) for name in sheet.partly_labelled}
    whole = pd.DataFrame(sheet.columns | numbers).join(added)
    singles = whole.select_dtypes("float32")  # as Python's floats, 0.1 would be 0.10000000149…
    whole = whole.assign(**singles.astype("str").astype(float)).astype(object).set_axis(kept)
    columns = [as_text(column) for _, column in whole.reindex(everywhere).items()]
    lines = (_line(row, ",") + "\r\n" for row in (whole.columns, *zip(*columns, strict=True)))
    return "".join(lines).encode("utf-8-sig"), ".csv"


@dataclass
class _Pairing:
    """Hands out the added cells as the file's rows go by."""

    place: Placement
    names: list[str]
    rows: Iterator[Any]
    seen: int = 0

    @classmethod
    def of(cls, place: Placement, added: pd.DataFrame) -> "_Pairing":
        return cls(place, list(added.columns), added.itertuples(index=False, name=None))

    def cells_for(self, row: list[str]) -> list[Any]:
        if not any(cell.strip() for cell in row):
            return []
        position, self.seen = self.seen, self.seen + 1
        if position == self.place.header:
            return self.names
        is_remark = self.place.separator and len(row) < self.place.width
        is_footer = self.place.stop is not None and position >= self.place.stop
        if position < self.place.start or is_remark or is_footer:
            return []
        if (cells := next(self.rows, None)) is None:
            raise _mismatch()
        return list(cells)

    def finish(self) -> None:
        if next(self.rows, None) is not None:
            raise _mismatch()


def _mismatch() -> InputError:
    return InputError(
        "The file's rows cannot be told apart with certainty. Look for a stray quotation mark, or "
        "save the table again from a spreadsheet."
    )


def _delimited(text: bytes, place: Placement, added: pd.DataFrame, decimal: str) -> bytes:
    separator, out = place.separator or ",", io.StringIO()
    shares = added.select_dtypes(float).map(lambda v: str(v).replace(".", decimal))
    pairing = _Pairing.of(place, added.assign(**shares))
    for written, row in records_as_written(text, separator):
        extra = pairing.cells_for(row)
        if extra is pairing.names and len(row) == place.width - 1 and place.has_row_names:
            written, row = ('""' if separator == " " else "") + separator + written, ["", *row]
        is_too_long = bool(extra) and len(row) > place.width  # by empty cells only
        if is_too_long or (re.search(r"[=+\-@\t]", written) and any(map(_is_risky, row))):
            written = _line(row[: place.width] if extra else row, separator)
        if extra:
            padding = separator * max(place.width - len(row), 0)
            written += (
                padding + separator + _line(("" if c is None else str(c) for c in extra), separator)
            )
        out.write(written + "\r\n")
    pairing.finish()
    return out.getvalue().encode("utf-8-sig")  # the mark tells Excel that this is UTF-8


def _safe(cell: str) -> str:
    """A negative number in any notation, and a dash for “none”, are no formulas."""
    safe = guard(cell)
    return cell if safe == cell or is_quantity(cell) or not cell.strip("- ") else safe


def _is_risky(cell: str) -> bool:
    return _safe(cell) != cell or bool(_INNER_FORMULA.search(cell))


def _line(cells: Iterable[str], separator: str) -> str:
    safe, out = list(map(_safe, cells)), io.StringIO()
    would_vanish = separator == " " and "" in safe
    needs_quotes = would_vanish or any(map(_INNER_FORMULA.search, safe))
    quoting: Any = csv.QUOTE_ALL if needs_quotes else csv.QUOTE_MINIMAL
    csv.writer(out, delimiter=separator, quoting=quoting).writerow(safe)
    return out.getvalue().removesuffix("\r\n")


def _decimal_of(sheet: Sheet) -> str:
    marks = {Cells(c.head(_WIDTH_ROWS)).decimal for c in sheet.columns.values() if is_text(c)}
    return "," if "," in marks or (sheet.may_group_with_points and "." not in marks) else "."


def _workbook(content: bytes, place: Placement, added: pd.DataFrame) -> bytes:
    """The sheet's values and number formats, with the added cells."""
    from mvbounds.io.formats.workbook_writing import write_workbook  # openpyxl is slow to import

    pairing = _Pairing.of(place, added)

    def extend(row: list[tuple[Any, str]]) -> list[tuple[Any, str]]:
        row = row[: place.width]
        extra = pairing.cells_for([cell_text(value) for value, _ in row])
        padding = [None] * (place.width - len(row)) if extra else []
        plain = (value.item() if isinstance(value, np.generic) else value for value in extra)
        return [*row, *((value, "General") for value in (*padding, *plain))]

    rows = map(extend, styled_rows(content, place.sheet or "", place.merges))
    top = list(islice(rows, _WIDTH_ROWS))
    widths = []
    for position in range(place.width + added.shape[1]):  # a narrow column shows a date as ####
        lengths = (len(str(row[position][0])) for row in top if position < len(row))
        widths.append(min(max(lengths, default=0) + 4, 40))
    book = write_workbook(place.sheet or "Sheet", widths, chain(top, rows))
    pairing.finish()
    return book
