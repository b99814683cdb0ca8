"""Write a results file: one study at a time, and never by halves."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock
import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io.saving import write_atomically
from mvbounds.io.writing import to_csv


def results_path(out: str | os.PathLike[str]) -> Path:
    """The file itself, so that a link to it shares its lock and stays a link."""
    with _cannot_write(out):
        path = Path(os.path.realpath(out)) if Path(out).is_symlink() else Path(out)
        is_usable = path.parent.is_dir() and (path.is_file() or not path.exists())
    if not is_usable:
        raise InputError(f"Cannot write “{out}”: name a file in a folder that exists.")
    return path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other studies off the file. The system lifts the lock if this process is killed."""
    with ExitStack() as held:
        with _cannot_write(path):
            held.enter_context(filelock.FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
        yield


def save(table: pd.DataFrame, path: Path) -> None:
    """Replace a locked file."""
    write_atomically(path, to_csv(table).encode(errors="replace"))


@contextmanager
def _cannot_write(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except filelock.Timeout:
        raise InputError(
            f"Another study is writing to “{path}”. Wait for it to end, or write to another file."
        ) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write “{path}”: {cause}.") from error
