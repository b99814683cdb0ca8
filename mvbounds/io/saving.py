"""Save any output: whole or not at all, and in the place of the file that the user named."""

import bz2
import errno
import gzip
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from mvbounds.exceptions import InputError

_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),
    ".bz2": bz2.compress,
}


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file in one step, so that a crash or another writer leaves one whole file.

    A link stays a link, a file keeps its permissions, and a read-only one is refused. A name that
    ends in .gz or .bz2 gets compressed content. What a killed save of the file left is cleared.
    """
    path = Path(path)
    if path.suffix.lower() in _PACKERS:
        content = _PACKERS[path.suffix.lower()](content)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise InputError(f"Cannot write “{path}”: {error.strerror}.") from error


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # a rename would not ask
        raise PermissionError(errno.EACCES, "The file is read-only")
    stem = f".mvbounds-{zlib.crc32(os.fsencode(target.name)):08x}"  # the name may be at its longest
    for part in target.parent.glob(f"{stem}-*.part"):
        with suppress(OSError):  # which a save that is still under way causes
            with part.open("r+b") as file:
                _lock(file)
            part.unlink()
    while not _is_saved(target.with_name(f"{stem}-{secrets.token_hex(8)}.part"), target, content):
        pass


def _is_saved(draft: Path, target: Path, content: bytes) -> bool:
    """False if another save cleared the draft in an instant in which it had no lock."""
    file = draft.open("xb")
    try:
        with file:
            with suppress(OSError):  # a file system may have no locks
                _lock(file)
            if target.exists():
                _take_access(draft, target)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except FileNotFoundError:
        if draft.exists():
            raise
        return False
    finally:
        draft.unlink(missing_ok=True)
    return True


def _lock(file: IO[bytes]) -> None:
    """Until the file is closed or its process dies. Windows itself removes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _take_access(draft: Path, target: Path) -> None:
    """Only a privileged user may give a file away, and Windows has no owners of this kind."""
    old = target.stat()
    for owner in (old.st_uid, -1):
        with suppress(OSError, AttributeError):
            os.chown(draft, owner, old.st_gid)
    shutil.copymode(target, draft)
