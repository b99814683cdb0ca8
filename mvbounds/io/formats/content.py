"""From a path or an open file to its bytes, unpacked, and to its text."""

import bz2
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import chardet

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.text import quoted

PathOrFile = str | os.PathLike[str] | IO[bytes]

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_WESTERN = ["Windows-1252", "ISO-8859-1"]  # the second has the five bytes that the first leaves out
_NO_TABLE = (
    "The file is not a table in a known format: CSV, TSV, Excel, Parquet, ARFF or LIBSVM, "
    "plain or compressed with gzip or bzip2."
)


def name_of(source: PathOrFile) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "table")
    return Path(str(name)).name


def read_bytes(source: PathOrFile) -> bytes:
    """The file's content. Compression is recognised by content, not by name."""
    content = _read(source)
    if not re.match(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P\x90)", content):
        return content
    try:
        with (bz2.open if content[:1] == b"B" else gzip.open)(io.BytesIO(content)) as file:
            size = sum(map(len, _chunks(file)))  # counted first, so that a bomb takes no memory
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged or cut short. Pack it again.") from error


def as_utf8(content: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Text in any usual encoding as UTF-8, with \\n for every line end."""
    # Not charset_normalizer: set to find UTF-16 without a mark, it misreads some valid UTF-8.
    known, whole = _UNICODE + _WESTERN, len(content) + 1  # the only accent may be in the last row
    named = (
        encoding or chardet.detect(content, include_encodings=known, max_bytes=whole)["encoding"]
    )
    used = named or _WESTERN[0]  # text with padding or control characters gets no name
    text, where = None, ""
    try:
        text = content.decode(used)
    except UnicodeDecodeError as error:
        if not named:
            raise InputError(_NO_TABLE) from error
        line = content[: error.start].count(b"\n") + 1
        where = f": line {line:,} has the byte {error.object[error.start]:#04x}"
    except (UnicodeError, LookupError):
        pass
    if text is None or text.startswith(("ÿþ", "þÿ")):  # the mark of UTF-16, read as another
        raise InputError(
            f"The file is not text in the encoding {quoted(used)}{where}. Set the encoding, or "
            "save the table as CSV in UTF-8."
        )
    if not encoding and used in _WESTERN and not text.isascii():
        notes.append("The file is not UTF-8, so it was read as Windows-1252. Check the accents.")
    content = text.removeprefix("\ufeff").removesuffix("\x1a").encode()
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    content = content.replace(b"\0", b"")  # fixed-width exports pad with it
    if len(re.findall(rb"[\x01-\x08\x0e-\x1a]", top := content[:4096])) > len(top) / 50:
        raise InputError(_NO_TABLE)
    return content


def _read(source: PathOrFile) -> bytes:
    if hasattr(source, "read"):
        return b"".join(_chunks(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
    try:
        with Path(source).expanduser().open("rb") as file:
            limits.check_file_size(size := os.fstat(file.fileno()).st_size)
            return file.read(size) if size else _read(file)  # a pipe states no size
    except OSError as error:
        raise InputError(f"Cannot read “{source}”: {error.strerror}.") from error


def _chunks(file: Any) -> Iterator[bytes]:
    """The file in pieces, until it ends or passes the size limit."""
    size = 0
    while chunk := file.read(4 * limits.MIB):
        limits.check_file_size(size := size + len(chunk))
        yield chunk.encode() if isinstance(chunk, str) else chunk
