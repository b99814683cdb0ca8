"""From a path or an open file to its bytes, unpacked, and to its text."""

import bz2
import codecs
import gzip
import io
import mmap
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.text import quoted

Source = str | os.PathLike[str] | IO[bytes]
Text = bytes | mmap.mmap  # UTF-8, with \n for every line end

_CHUNK = 4 * limits.MIB
_KEEP_WHILE_COUNTING = 32 * limits.MIB
_WORTH_MAPPING = 16 * limits.MIB
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def name_of(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "table")
    return Path(str(name)).name


def read_bytes(source: Source) -> bytes:
    """The file's content. Compression is recognised by content, not by name."""
    content = _read(source)
    if content.startswith(b"\x1f\x8b"):
        return _unpack(gzip.open, content)
    if re.match(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", content):
        return _unpack(bz2.open, content)
    return content


def map_plain_text(source: Source) -> mmap.mmap | None:
    """A large file in place, if `as_utf8` would leave it as it is.

    Copying a file into memory takes a quarter as long as parsing it.
    """
    if not isinstance(source, str | os.PathLike):
        return None
    try:
        path = Path(source).expanduser()
        if not _WORTH_MAPPING <= path.stat().st_size <= limits.FILE_MIB.value * limits.MIB:
            return None
        with path.open("rb") as file:
            text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError:  # `read_bytes` will read it, or else say why it cannot
        return None
    if _is_binary(text) or text[-1:] == b"\x1a" or text.find(b"\r") >= 0:
        return None
    codes = np.frombuffer(text, np.int8)  # NUL and all that is not ASCII are not above zero
    return text if codes.min() > 0 else None


def as_utf8(content: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """Text in any usual encoding as UTF-8, with \\n for every line end."""
    encoding = encoding or _detect_encoding(content, notes)
    if encoding:
        try:
            content = content.decode(encoding).encode()
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"The file is not text in the encoding {quoted(encoding)}. Set the encoding, or "
                "save the table as CSV in UTF-8."
            ) from error
    content = content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in content:  # fixed-width exports pad with it
        content = content.replace(b"\0", b"")
    if _is_binary(content):
        raise InputError(
            "The file is not a table in a known format: CSV, TSV, Excel, Parquet, ARFF or LIBSVM, "
            "plain or compressed with gzip or bzip2."
        )
    return content


def _is_binary(text: Text) -> bool:
    start = text[:4096]
    return len(re.findall(rb"[\x01-\x08\x0e-\x1a]", start)) > len(start) / 50


def _detect_encoding(content: bytes, notes: list[str]) -> str | None:
    """None for UTF-8, which needs no conversion."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 5 and min(even, odd) < max(even, odd) / 5:
        return "utf-16-be" if even > odd else "utf-16-le"
    if content.isascii():
        return None
    try:
        content.decode()
    except UnicodeError:
        notes.append("The file is not UTF-8, so it was read as Windows-1252. Check the accents.")
        return "latin-1" if re.search(rb"[\x81\x8d\x8f\x90\x9d]", content) else "cp1252"
    return None


def _read(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                limits.check_file_size(size := os.fstat(file.fileno()).st_size)
                return file.read(size) if size else _read(file)  # a pipe states no size
        except OSError as error:
            raise InputError(f"Cannot read “{source}”: {error.strerror}.") from error
    if not hasattr(source, "read"):
        raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
    chunks, size = [], 0
    while chunk := source.read(_CHUNK):
        limits.check_file_size(size := size + len(chunk))
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
    return b"".join(chunks)


def _unpack(opener: Callable[..., Any], packed: bytes) -> bytes:
    """Count a large file's bytes before keeping any, so that a bomb takes no memory."""
    try:
        with opener(io.BytesIO(packed)) as file:
            start = file.read(_KEEP_WHILE_COUNTING)
            limits.check_file_size(size := len(start))
            while chunk := file.read(_CHUNK):
                limits.check_file_size(size := size + len(chunk))
            if size == len(start):
                return start
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged or cut short. Pack it again.") from error
