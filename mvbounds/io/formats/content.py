"""From a path or an open file to its bytes, with gzip and bzip2 unpacked."""

import bz2
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from mvbounds import limits
from mvbounds.exceptions import InputError

PathOrFile = str | os.PathLike[str] | IO[bytes]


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
            size = sum(map(len, chunks(file)))  # counted first, so that a bomb takes no memory
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The compressed file is damaged or cut short. Pack it again.") from error


def _read(source: PathOrFile) -> bytes:
    if hasattr(source, "read"):
        return b"".join(chunks(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
    try:
        with Path(source).expanduser().open("rb") as file:
            limits.check_file_size(size := os.fstat(file.fileno()).st_size)
            return file.read(size) if size else _read(file)  # a pipe states no size
    except OSError as error:
        raise InputError(f"Cannot read “{source}”: {error.strerror}.") from error


def chunks(file: Any) -> Iterator[bytes]:
    """The file in pieces, until it ends or passes the size limit."""
    size = 0
    while chunk := file.read(4 * limits.MIB):
        limits.check_file_size(size := size + len(chunk))
        yield chunk.encode() if isinstance(chunk, str) else chunk
