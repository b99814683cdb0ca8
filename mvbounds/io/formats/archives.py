"""Zip files: measure what they hold, and take out the one table."""

import copy
import io
import re
import sys
import zipfile
import zlib

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats.content import PathOrFile, chunks, read_bytes
from mvbounds.text import listing, quoted

ZIP = b"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_NO_TABLE = re.compile(
    r"(^|/)(__MACOSX/|\.[^./]|(readme[^/]*|licen[cs]e(\.txt)?|thumbs\.db|desktop\.ini)$)"
    r"|(/|\.md|\.pdf|\.names)$",
    re.I,
)


def table_bytes(source: PathOrFile, notes: list[str]) -> bytes:
    """The file's content, or that of the one table in it if it is a zip file and no workbook."""
    if not (content := read_bytes(source)).startswith(ZIP):
        return content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if _WORKBOOK_PARTS.intersection(names := archive.namelist()):
                return content
            tables = [name for name in names if not _NO_TABLE.search(name)]
            if len(tables) != 1:
                held = f"several files: {listing(tables)}" if tables else "no table"
                raise InputError(f"The zip file holds {held}. Unpack it, and give one table.")
            check_members(archive, [archive.getinfo(tables[0])])
            notes.append(f"Read {quoted(tables[0])} from the zip file.")
            with archive.open(tables[0]) as member:
                return read_bytes(member)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise InputError(
            "The zip file or workbook is damaged or cut short, and cannot be read. Check that it "
            "is whole."
        ) from error


def check_members(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]) -> None:
    """Refuse members that unpack past the limit, whatever sizes they declare."""
    limits.check_file_size(sum(member.file_size for member in members))
    for member in members:
        if member.flag_bits & 1:
            raise InputError("The file is encrypted. Save a copy without its password.")
        # zipfile unpacks the other methods without a bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The zip file is packed by an unusual method. Unpack it first.")
        unbounded = copy.copy(member)
        unbounded.file_size = sys.maxsize
        with archive.open(unbounded) as file:
            if sum(map(len, chunks(file))) > member.file_size:
                raise zipfile.BadZipFile("A part is larger than it declares.")
