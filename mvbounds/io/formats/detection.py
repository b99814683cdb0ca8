"""Recognise a file's format by its content, and hand it to that format's reader."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mvbounds.exceptions import InputError
from mvbounds.io.formats import arff, delimited, libsvm, parquet, stata, workbook
from mvbounds.io.formats.archives import table_bytes
from mvbounds.io.formats.content import PathOrFile, name_of
from mvbounds.io.formats.encoding import encoding_note, to_text
from mvbounds.io.formats.sheet import ReadOptions, Sheet, is_text
from mvbounds.text import counted, quoted

Reader = Callable[[bytes, ReadOptions], Sheet]

_STATA = "a Stata file"
# Patterns for a file's first bytes. A header of text may start with PAR1 too.
_BINARY: dict[bytes, tuple[str, Reader]] = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": ("an Excel workbook", workbook.read_workbook),
    rb"PAR1[^\0]{0,4091}\0": ("Parquet", parquet.read_parquet),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0": (_STATA, stata.read_stata),
}
_UNREAD = {
    rb"\$FL[23]@\(#\)|.{40}ASCII SPSS PORT FILE": (
        "an SPSS file. In SPSS, choose File, Save As, and save it as CSV, .xlsx or Stata"
    ),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": (
        "a SAS file. In SAS, save it as CSV or .xlsx with PROC EXPORT"
    ),
    rb"PK\x03\x04.{26}mimetype.{0,99}application/vnd\.oasis\.opendocument": (
        "an OpenDocument file. In your spreadsheet program, save it as .xlsx or CSV"
    ),
}

ARRAYS = "an array file"
# What each format has no use for. The decimal mark and the date order hold for any cells of text.
_IDLE: dict[str, tuple[str, ...]] = {
    "CSV": ("sheet",),
    "an Excel workbook": ("separator", "encoding"),
    "Parquet": ("sheet", "separator", "encoding", "header"),
    _STATA: ("sheet", "separator", "header"),
    "ARFF": ("sheet", "separator", "header"),
    ARRAYS: tuple(ReadOptions().chosen),
    "LIBSVM": ("sheet", "separator", "header", "decimal", "day_first"),
}
_TRUE_ANYWAY: dict[str, dict[str, object]] = {
    "Parquet": {"header": True},
    _STATA: {"header": True},
    "ARFF": {"header": True, "separator": ","},
    "LIBSVM": {"header": False, "separator": " ", "decimal": "."},
}
_NO_TABLE = re.compile(rb'\s*(?:(<(?:\?xml|!doctype|html|table)\b)|\[?\s*\{\s*"[^"\n]*"\s*:)', re.I)


def idle_options(kind: str, options: ReadOptions | None = None) -> list[str]:
    """The options that cannot apply to a format: all of them, or those that are set."""
    names, anyway = _IDLE.get(kind, ()), _TRUE_ANYWAY.get(kind, {})
    return [n for n in names if not options or getattr(options, n) not in (None, anyway.get(n))]


def refuse_idle(kind: str, options: ReadOptions, file: str) -> None:
    if idle := idle_options(kind, options):
        raise InputError(
            f"The option {quoted(idle[0])} cannot apply to {quoted(file)}, which is {kind}. Leave "
            "it out."
        )


def kind_of(source: PathOrFile, options: ReadOptions) -> str:
    """The file's format, as a message names it."""
    content = table_bytes(source, [])
    if binary := _binary_format(content):
        return binary[0]
    return _text_format(to_text(content, options.encoding).utf8, options)[0]


def _binary_format(content: bytes) -> tuple[str, Reader] | None:
    for start, advice in _UNREAD.items():
        if re.match(start, content, re.S):
            raise InputError(f"This is {advice}.")
    return next((found for start, found in _BINARY.items() if re.match(start, content)), None)


def read_sheet(
    source: PathOrFile,
    options: ReadOptions,
    *,
    strict: bool = False,
    usual_encoding: str | None = None,
) -> Sheet:
    """The table in a file, without its blank rows. `strict` refuses an option that cannot apply.

    `usual_encoding`, which was given in training, holds for a file that is not Unicode.
    """
    notes: list[str] = []
    content, unsure = table_bytes(source, notes), b""
    if not (binary := _binary_format(content)):
        content, unsure = to_text(content, options.encoding, usual_encoding)
    kind, read = binary or _text_format(content, options)
    if kind == _STATA:
        options = replace(options, encoding=options.encoding or usual_encoding)
    if strict:
        refuse_idle(kind, options, name_of(source))
    try:
        sheet = read(content, options)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each parser fails in its own ways on a damaged file
        if binary and _is_encrypted(content, error):
            raise InputError("The file is encrypted. Save a copy without its password.") from error
        raise InputError(
            f"The file looks like {kind} but cannot be read: {quoted(error)}. Check "
            "that it is whole."
        ) from error
    sheet.notes[:0], sheet.kind = notes, kind
    sheet.unsure_text = sheet.unsure_text or unsure
    if sheet.unsure_text:
        sheet.notes.append(encoding_note(sheet.unsure_text))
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
    if not is_table and libsvm.is_libsvm(text, bool(options.header)):
        return "LIBSVM", libsvm.read_libsvm
    if options.separator is None and (other := _NO_TABLE.match(text)):
        raise InputError(
            f"The file is {'HTML or XML' if other[1] else 'JSON'}, whatever its name says. Save "
            "the table as CSV or .xlsx."
        )
    return "CSV", delimited.read_delimited


def _is_encrypted(content: bytes, error: Exception) -> bool:
    """An encrypted .xlsx is a stream of this name in an .xls container. Other readers say so."""
    said = any(word in str(error).lower() for word in ("encrypted", "decrypt"))
    return said or "EncryptedPackage".encode("utf-16-le") in content


def _drop_blank_rows(sheet: Sheet) -> None:
    blank = np.ones(sheet.n_rows, bool)
    for column in sheet.columns.values():
        is_blank = (column == "") | column.str.isspace() if is_text(column) else column.isna()
        blank &= is_blank.to_numpy()
        if not blank.any():
            return
    if blank.any():
        sheet.columns = {n: c[~blank].reset_index(drop=True) for n, c in sheet.columns.items()}
        sheet.blank_rows = tuple(np.flatnonzero(blank).tolist())
        sheet.notes.append(f"Skipped {counted(int(blank.sum()), 'empty row')}.")
