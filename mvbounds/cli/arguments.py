"""From parsed arguments to the library's keywords."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from mvbounds.exceptions import InputError
from mvbounds.io.formats.content import name_of
from mvbounds.io.formats.detection import idle_options, kind_of, refuse_idle
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.runs.settings import Settings
from mvbounds.text import listing, quoted


def settings_of(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments, shared by `run` and `study`, that were given."""
    return _given(args, ["delta", "n_jobs", "cross_fit", *(f.name for f in fields(Settings))])


def file_options_of(args: argparse.Namespace) -> dict[str, Any]:
    """The options, shared by every reader, that were given."""
    return _given(args, ReadOptions().chosen)


def options_by_file(args: argparse.Namespace, files: Sequence[str | None]) -> list[dict[str, Any]]:
    """The reading options that each file has a use for. One that no file can use is refused.

    None stands for a bundled set, or a file that was not given.
    """
    given = file_options_of(args)
    options, by_file = ReadOptions(**given), []
    for file in files:
        idle = [] if file else list(given)
        # A single file's reader refuses by itself, and a pipe can be read only once.
        if given and file and sum(map(bool, files)) > 1 and Path(file).is_file():
            idle = idle_options(kind_of(file, options), options)
        by_file.append({name: value for name, value in given.items() if name not in idle})
    if unused := [name for name in given if not any(name in used for used in by_file)]:
        why = f"none of {listing(filter(None, files))}" if any(files) else "no bundled set"
        raise InputError(f"{flag_of(unused[0])} is for reading a file, and applies to {why}.")
    return by_file


def own_sheet(args: argparse.Namespace, second: str) -> dict[str, Any]:
    """The sheet that was named for the file of --test or --unlabelled."""
    sheet = getattr(args, f"{second}_sheet")
    if sheet is not None and not getattr(args, second):
        raise InputError(f"--{second}-sheet needs the workbook too: give it as --{second}.")
    return {} if sheet is None else {"sheet": sheet}


def refuse_idle_options(file: str, options: ReadOptions) -> None:
    """Refuse an option that the file's format has no use for."""
    if options != ReadOptions() and Path(file).is_file():
        refuse_idle(kind_of(file, options), options, name_of(file))


@contextmanager
def naming(file: str, flag: str) -> Iterator[None]:
    """Let an error about a second file say which file it is."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"In {flag} {quoted(name_of(file))}: {error}") from error


def table_options_of(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `read_table` that were given, beyond those of every reader."""
    return _given(args, ["features", "leave_out", "groups", "missing_labels", "drop_equal_rows"])


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, a file that cannot be written or would replace another."""
    taken = {Path(name).resolve() for name in inputs if name and Path(name).is_file()}
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if path in taken:
            raise InputError(f"This command already uses “{name}”. Write to another file.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write “{name}”: name a file in a folder that exists.")
        taken.add(path)


def _given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}
