"""Save any output: whole or not at all, and in the place of the file that the user named."""

import bz2
import errno
import gzip
import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from mvbounds.exceptions import InputError

_PACKERS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),
    ".bz2": bz2.compress,
}


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace the file in one step, so that a crash or another writer leaves one whole file.

    A link stays a link, a file keeps its permissions, and a read-only one is refused. A name that
    ends in .gz or .bz2 gets compressed content.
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
    draft = target.with_name(f".mvbounds-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _take_access(draft, target)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _take_access(draft: Path, target: Path) -> None:
    """Only a privileged user may give a file away, and Windows has no owners of this kind."""
    old = target.stat()
    for owner in (old.st_uid, -1):
        with suppress(OSError, AttributeError):
            os.chown(draft, owner, old.st_gid)
    shutil.copymode(target, draft)
