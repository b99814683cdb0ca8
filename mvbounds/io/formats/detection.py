"""Recognise a file's format by its content, and hand it to that format's reader."""

from collections.abc import Callable

import numpy as np

from mvbounds.exceptions import InputError
from mvbounds.io.formats import arff, delimited, libsvm, parquet, workbook
from mvbounds.io.formats.content import PathOrFile, as_utf8, read_bytes
from mvbounds.io.formats.sheet import ReadOptions, Sheet, is_text
from mvbounds.text import counted, quoted

Reader = Callable[[bytes, ReadOptions], Sheet]

_SIGNATURES: dict[bytes, tuple[str, Reader]] = {
    b"PK\x03\x04": ("an Excel workbook", workbook.read_workbook),
    b"\xd0\xcf\x11\xe0": ("an Excel workbook", workbook.read_workbook),
    b"PAR1": ("Parquet", parquet.read_parquet),
}


def read_sheet(source: PathOrFile, options: ReadOptions) -> Sheet:
    """The table in a file, without its blank rows."""
    notes: list[str] = []
    content = read_bytes(source)
    is_text_header = content.startswith(b"PAR1") and b"\0" not in content[:4096]
    if content[:4] in _SIGNATURES and not is_text_header:
        kind, read = _SIGNATURES[content[:4]]
    else:
        content = as_utf8(content, options.encoding, notes)
        kind, read = _text_format(content, options)
    try:
        sheet = read(content, options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each parser fails in its own ways on a damaged file
        if content[:4] in _SIGNATURES and _is_encrypted(content, error):
            raise InputError("The file is encrypted. Save a copy without its password.") from error
        raise InputError(
            f"The file looks like {kind} but cannot be read: {quoted(error)}. Check "
            "that it is whole."
        ) from error
    sheet.notes[:0] = notes
    if sheet.sparse is None:
        _drop_blank_rows(sheet)
    if not sheet.n_rows:
        raise InputError("The file has no rows of data.")
    return sheet


def _text_format(text: bytes, options: ReadOptions) -> tuple[str, Reader]:
    if arff.is_arff(text):
        return "ARFF", arff.read_arff
    # Times such as 12:30 can pass for LIBSVM's pairs, which stand between spaces.
    is_table = options.separator not in (None, " ") and str(options.separator).encode() in text
    if not is_table and libsvm.is_libsvm(text):
        return "LIBSVM", libsvm.read_libsvm
    return "CSV", delimited.read_delimited


def _is_encrypted(content: bytes, error: Exception) -> bool:
    """An encrypted .xlsx is a stream of this name in an .xls container. Other readers say so."""
    said = any(word in str(error).lower() for word in ("encrypted", "decrypt"))
    return said or "EncryptedPackage".encode("utf-16-le") in content


def _drop_blank_rows(sheet: Sheet) -> None:
    blank = np.ones(sheet.n_rows, bool)
    for column in sheet.columns.values():
        blank &= (column.str.strip() == "" if is_text(column) else column.isna()).to_numpy()
        if not blank.any():
            return
    if blank.any():
        sheet.columns = {n: c[~blank].reset_index(drop=True) for n, c in sheet.columns.items()}
        sheet.blank_rows = tuple(np.flatnonzero(blank).tolist())
        sheet.notes.append(f"Skipped {counted(int(blank.sum()), 'empty row')}.")
