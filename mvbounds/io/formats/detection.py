"""Recognise a file's format by its content, and hand it to that format's reader."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.exceptions import InputError
from mvbounds.io.formats import arff, delimited, libsvm, parquet, workbook
from mvbounds.io.formats.content import Source, Text, as_utf8, map_plain_text, read_bytes
from mvbounds.io.formats.sheet import ReadOptions, Sheet, distinct_cells, is_packed, is_text
from mvbounds.text import counted, quoted

Reader = Callable[[bytes, ReadOptions], Sheet]

_SIGNATURES: dict[bytes, tuple[str, Reader]] = {
    b"PK\x03\x04": ("an Excel workbook", workbook.read_xlsx),
    b"\xd0\xcf\x11\xe0": ("an Excel workbook", workbook.read_xls),
    b"PAR1": ("Parquet", parquet.read_parquet),
}


def read_sheet(source: Source, options: ReadOptions) -> Sheet:
    """The table in a file, without its blank rows."""
    notes: list[str] = []
    kind, read = _recognise(source, options.encoding, notes)
    try:
        sheet = read(options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each parser fails in its own ways on a damaged file
        raise InputError(
            f"The file looks like {kind} but cannot be read: {quoted(_describe(error))}. Check "
            "that it is whole and has no password."
        ) from error
    sheet.notes[:0] = notes
    _drop_blank_rows(sheet)
    if not sheet.n_rows:
        raise InputError("The file has no rows of data.")
    return sheet


def _recognise(
    source: Source, encoding: str | None, notes: list[str]
) -> tuple[str, Callable[[ReadOptions], Sheet]]:
    """The format's name, and its reader with the content at hand."""
    text: Text | None = None if encoding else map_plain_text(source)
    if text is None:
        content = read_bytes(source)
        is_text_header = content.startswith(b"PAR1") and b"\0" not in content[:4096]
        if content[:4] in _SIGNATURES and not is_text_header:
            kind, reader = _SIGNATURES[content[:4]]
            return kind, partial(reader, content)
        text = as_utf8(content, encoding, notes)
    if arff.is_arff(text):
        return "ARFF", partial(arff.read_arff, text[:])
    if libsvm.is_libsvm(text):
        return "LIBSVM", partial(libsvm.read_libsvm, text[:])
    return "CSV", partial(delimited.read_delimited, text)


def _describe(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # liac-arff formats the user's text as a template
        return f"{type(error).__name__} on line {getattr(error, 'line', '?')}"


def _drop_blank_rows(sheet: Sheet) -> None:
    quickest_first = sorted(sheet.columns.values(), key=is_packed, reverse=True)
    blank = None
    for column in quickest_first:
        is_blank = _is_blank(column if blank is None else column.iloc[blank])
        blank = np.flatnonzero(is_blank) if blank is None else blank[is_blank]
        if not len(blank):
            return
    if blank is None:
        return
    for name, column in sheet.columns.items():
        kept = column.drop(blank).reset_index(drop=True)
        sheet.columns[name] = kept.astype("str") if is_packed(kept) else kept  # no unused values
    sheet.notes.append(f"Skipped {counted(len(blank), 'empty row')}.")


def _is_blank(cells: pd.Series) -> NDArray[np.bool_]:
    if is_packed(cells):
        codes, values = distinct_cells(cells)
        return _is_blank(values)[codes]
    return (cells.str.strip() == "" if is_text(cells) else cells.isna()).to_numpy()
