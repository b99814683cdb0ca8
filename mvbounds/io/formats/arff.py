"""ARFF, dense or sparse, as Weka reads it: commas and white space both separate."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mvbounds import limits
from mvbounds.exceptions import InputError, LimitError
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.sparse_cells import WEIGHTS_LEFT_OUT, SparseCells, sheet_of, stays_sparse
from mvbounds.text import quoted

_START = re.compile(rb"(?:[ \t]*(?:%.*)?\n)*+[ \t]*@(?:relation|attribute)\s", re.I)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
# The letters of Java's date formats, and how many of them make a name or a long year.
_JAVA = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
_DATE_CODES = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A", "%": "%%"}
_DATE_CODES |= dict(zip("yMdHhmsSaEDZXz", ("%" + code for code in "YmdHIMSfpajzzZ"), strict=True))


@dataclass(frozen=True)
class _Attribute:
    """`read` turns a token into a cell, and `absent` is the cell that a sparse row leaves out."""

    name: str
    dtype: Any
    read: Callable[[str], Any]
    absent: Any
    is_number: bool = False

    def cell(self, token: str) -> Any:
        if token == "?":
            return "" if self.dtype == "str" else None
        try:
            return self.read(_unquoted(token))
        except (KeyError, ValueError):
            raise ValueError(f"{quoted(token)} is no value of {quoted(self.name)}") from None


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read_arff(text: bytes, options: ReadOptions) -> Sheet:
    attributes: list[_Attribute] = []
    rows: list[dict[int, Any] | list[Any]] | None = None
    is_weighted, stored, most_cells = False, 0, limits.CELLS.value
    for number, line in enumerate(io.BytesIO(text), start=1):
        tokens = [token for token in _TOKEN.findall(line.decode()) if token[0] != "%"]
        try:
            if tokens and rows is not None:
                if len(tokens) > 3 and tokens[-3] == "{":
                    is_weighted, tokens = True, tokens[:-3]
                rows.append(_row(tokens, attributes))
                if (stored := stored + len(rows[-1]) + 1) > most_cells:
                    limits.check_sparse_size(len(rows), len(attributes), stored)
            elif tokens and tokens[0].lower() == "@attribute":
                attributes.append(_attribute(*tokens[1:]))
            elif tokens and tokens[0].lower() == "@data":
                rows = []
        except LimitError:
            raise
        except ValueError as error:
            raise InputError(f"Cannot read line {number:,} of the ARFF file: {error}.") from error
    if not rows or not attributes:
        raise InputError("The ARFF file has no @attribute lines, or no rows after @data.")
    return _sheet(attributes, rows, [WEIGHTS_LEFT_OUT] if is_weighted else [])


def _sheet(attributes: list[_Attribute], rows: list[Any], notes: list[str]) -> Sheet:
    def column(position: int) -> pd.Series:
        attribute = attributes[position]
        cells = [
            r[position] if isinstance(r, list) else r.get(position, attribute.absent) for r in rows
        ]
        if attribute.dtype is float and str in set(map(type, cells)):  # typed later, like any text
            spelled = ["" if cell is None else str(cell) for cell in cells]
            return pd.Series(spelled, dtype="str", name=attribute.name)
        return pd.Series(cells, dtype=attribute.dtype, name=attribute.name)

    unwritten = (a.absent for a in attributes if a.dtype == "category" and not a.is_number)
    limits.check_file_size(sum(isinstance(row, dict) for row in rows) * sum(map(len, unwritten)))
    names, last = [attribute.name for attribute in attributes], len(attributes) - 1
    # Weka's StringToWordVector moves the class to the front, and leaves a word's count last.
    is_moved = attributes[0].dtype == "category" and all(a.dtype is float for a in attributes[1:])
    first, stop = (1, last + 1) if is_moved else (0, last)
    sheet = None
    if all(isinstance(row, dict) for row in rows) and all(
        a.is_number for a in attributes[first:stop]
    ):
        cells = SparseCells()
        for row in rows:
            kept = [position for position in row if first <= position < stop]
            cells.add_row(kept, (np.nan if row[i] is None else float(row[i]) for i in kept))
        if stays_sparse(matrix := cells.matrix(stop - first, first)) and len(set(names)) == len(
            names
        ):
            dense = {names[i]: column(i) for i in (0, last)[not is_moved :]}
            sheet = sheet_of(matrix, names[first:stop], dense, notes)
    if sheet is None:
        limits.check_table_size(len(rows), len(attributes))
        sheet = Sheet.of(names, list(map(column, range(len(names)))), notes)
    if is_moved:
        return replace(sheet, rival_label=next(iter(sheet.columns)))
    return replace(sheet, label=list(sheet.columns)[-1])


def _row(tokens: list[str], attributes: list[_Attribute]) -> dict[int, Any] | list[Any]:
    if tokens[0] != "{":
        if len(tokens) != len(attributes):
            raise ValueError(f"it has {len(tokens):,} values for {len(attributes):,} attributes")
        return [attribute.cell(token) for attribute, token in zip(attributes, tokens, strict=True)]
    places, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[-1] != "}" or len(places) != len(values):
        raise ValueError("a sparse row is pairs of an index and a value, between { and }")
    if strange := [p for p in places if not (p.isdecimal() and int(p) < len(attributes))]:
        raise ValueError(f"there is no attribute with the index {quoted(strange[0])}")
    return {int(p): attributes[int(p)].cell(value) for p, value in zip(places, values, strict=True)}


def _attribute(name: str = "", kind: str = "", *more: str) -> _Attribute:
    name, kind, words = _unquoted(name), kind.lower(), list(map(_unquoted, more))
    if kind in ("numeric", "real", "integer"):
        return _Attribute(name, float, _number, 0.0, is_number=True)
    if kind == "{" and more[-1:] == ("}",):
        known = {value: value for value in words[:-1]}
        return _Attribute(name, "category", known.__getitem__, words[0], words[:-1] == ["0", "1"])
    if kind == "date" and words:
        return _Attribute(
            name, "datetime64[us]", partial(_date, _date_format(words[0])), datetime(1970, 1, 1)
        )
    if kind in ("string", "date"):  # dates in Weka's default format are typed like any text
        return _Attribute(name, "str", str, "")
    raise ValueError(f"the type {quoted(kind)} is none of numeric, nominal, string and date")


def _number(cell: str) -> float | str:
    """A whole number that no float holds exactly, such as a long id, stays as it is written."""
    return cell if len(cell) > 15 and cell.isdecimal() and int(cell) > 2**53 else float(cell)


def _date_format(java: str) -> str:
    def code(match: re.Match[str]) -> str:
        if match[0][0] == "'":
            return match[0][1:-1].replace("%", "%%") or "'"
        if not (found := _DATE_CODES.get(match[0]) or _DATE_CODES.get(match[0][0])):
            raise ValueError(f"the date format has the unknown part {quoted(match[0])}")
        return found

    return _JAVA.sub(code, java)


def _date(form: str, cell: str) -> datetime:
    moment = datetime.strptime(cell, form)
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
