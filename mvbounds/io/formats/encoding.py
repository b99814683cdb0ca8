"""From bytes to text. chardet tells Unicode from the rest, and the user names the rest."""

import codecs
import re
import sys
from typing import NamedTuple

import chardet

from mvbounds.exceptions import InputError
from mvbounds.text import quoted

WESTERN = "cp1252"
# No setting of chardet reads other scripts without spoiling French, so none is guessed.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_SAMPLE_BYTES = 60


class Text(NamedTuple):
    """UTF-8 with \\n for every line end, and a sample of the bytes if their encoding is a guess."""

    utf8: bytes
    unsure: bytes


def to_text(content: bytes, given: str | None, usual: str | None = None) -> Text:
    """`given` always holds. `usual`, which was given in training, holds unless this is Unicode."""
    found = given or _detect(content)
    used = found if given or found in _UNICODE else usual or found
    if used is None:
        raise InputError(
            "The file is not a table in a known format: CSV, TSV, Excel, Parquet, Stata, ARFF or "
            "LIBSVM, plain or in a zip, gzip or bzip2 file. Is it text after all? Set the encoding."
        )
    is_guess = used == WESTERN and not (given or usual)
    errors = "backslashreplace" if is_guess else "strict"
    try:
        utf8 = content if found == "ascii" and not given else content.decode(used, errors).encode()
    except (UnicodeError, LookupError) as error:
        where = ""
        if isinstance(error, UnicodeDecodeError):
            line = content.count(b"\n", 0, error.start) + 1
            where = f": line {line:,} has the byte {error.object[error.start]:#04x}"
        raise InputError(
            f"The file is not text in the encoding {quoted(used)}{where}. Set the encoding, or "
            "save the table as CSV in UTF-8."
        ) from error
    utf8 = utf8.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in utf8:
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    utf8 = utf8.replace(b"\0", b"")  # fixed-width exports pad with it
    return Text(utf8, sample_of(content) if is_guess else b"")


def _detect(content: bytes) -> str | None:
    return chardet.detect(
        content,
        max_bytes=sys.maxsize,  # the only accent may be in the last row; a lower limit makes copies
        include_encodings=(*_UNICODE, WESTERN),
        no_match_encoding=WESTERN,
        compat_names=False,
    )["encoding"]


def sample_of(content: bytes) -> bytes:
    """A piece of the first line that is not plain ASCII, or nothing."""
    if not (found := re.search(rb"[\x80-\xff][^\r\n]{0,%d}" % _SAMPLE_BYTES, content)):
        return b""
    before = content[max(found.start() - _SAMPLE_BYTES // 4, 0) : found.start()]
    return (re.split(rb"[\r\n]", before)[-1] + found[0]).replace(b"\0", b"")


def encoding_note(sample: bytes) -> str:
    shown = quoted(sample.decode(WESTERN, "backslashreplace"))
    return (
        f"The file is not Unicode, so it was read as Windows-1252, which gives {shown}. If that "
        "is garbled, set “encoding” to the file's own, such as cp1250, cp1251 or gb18030."
    )
