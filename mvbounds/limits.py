"""Every limit on input and on the server, in one place.

`MVBOUNDS_PROFILE` picks a column of the table, and a limit's own variable overrides it.
"""

import math
import os
from dataclasses import dataclass

from mvbounds.exceptions import InputError, LimitError, choose

MIB = 2**20


@dataclass(frozen=True)
class Limit:
    """One limit, with its value in each profile."""

    variable: str
    unit: str
    local: float
    hosted: float

    @property
    def value(self) -> float:
        profile = os.environ.get("MVBOUNDS_PROFILE") or "local"
        default = choose({"local": self.local, "hosted": self.hosted}, profile, "MVBOUNDS_PROFILE")
        text = os.environ.get(self.variable)
        if not text:
            return default
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not value >= 1:
            raise InputError(f"{self.variable} must be a number of at least 1, not “{text}”.")
        return value

    def check(self, amount: float, what: str, remedy: str = "Use less") -> None:
        """Refuse `amount` if it is past the limit. `what` starts the sentence."""
        if amount > self.value:
            raise LimitError(
                f"{what} is past the limit of {self.value:,.0f} {self.unit}. {remedy}, or raise "
                f"the limit with the environment variable {self.variable}."
            )


FILE_MIB = Limit("MVBOUNDS_MAX_FILE_MIB", "MiB a file, once unpacked", 1024, 25)
CELLS = Limit("MVBOUNDS_MAX_CELLS", "cells a table", 200_000_000, 2_000_000)
COLUMNS = Limit("MVBOUNDS_MAX_COLUMNS", "columns a table", 100_000, 2_000)
VOTERS = Limit("MVBOUNDS_MAX_VOTERS", "voters", 5_000, 1_000)
CLASSES = Limit("MVBOUNDS_MAX_CLASSES", "classes", 1_000, 100)
WORK = Limit("MVBOUNDS_MAX_WORK", "core-seconds of estimated work a job", math.inf, 300)
VOTER_SECONDS = Limit("MVBOUNDS_MAX_VOTER_SECONDS", "estimated seconds a voter", math.inf, 6)
JOB_MIB = Limit("MVBOUNDS_MAX_JOB_MIB", "MiB of estimated memory a job", math.inf, 400)
UPLOADS_MIB = Limit("MVBOUNDS_UPLOADS_MIB", "MiB of all visitors' uploads", math.inf, 256)
VISITOR_MIB = Limit("MVBOUNDS_VISITOR_MIB", "MiB of one visitor's uploads", math.inf, 60)
MODEL_MIB = Limit("MVBOUNDS_MAX_MODEL_MIB", "MiB of estimated memory a model", 2048, 150)
CACHE_MIB = Limit("MVBOUNDS_CACHE_MIB", "MiB of cached results", 2048, 512)
RUNNING_JOBS = Limit("MVBOUNDS_RUNNING_JOBS", "jobs running at once", 2, 2)
JOBS = Limit("MVBOUNDS_MAX_JOBS", "jobs running or queued", 64, 64)


def check_file_size(n_bytes: int) -> None:
    """Refuse a file that is, or unpacks to, more bytes than the limit."""
    FILE_MIB.check(n_bytes / MIB, "The file", "Use a smaller file")


def check_table_size(rows: int, columns: int) -> None:
    """Refuse a table that has too many cells or columns."""
    CELLS.check(rows * columns, f"A table of {rows:,} × {columns:,} cells", "Use a smaller table")
    COLUMNS.check(columns, f"A table of {columns:,} columns", "Use fewer columns")


def check_sparse_size(rows: int, columns: int, values: int) -> None:
    """A sparse table's cells are its stored values, and a hundred of its columns count as one."""
    what = f"A sparse table of {rows:,} × {columns:,} with {values:,} values"
    CELLS.check(max(values + rows, columns), what, "Use a smaller table")
    COLUMNS.check(columns / 100, f"A hundredth of {columns:,} sparse columns", "Use fewer columns")


def check_voters(count: int) -> None:
    """Refuse an ensemble that is too large."""
    VOTERS.check(count, f"An ensemble of {count:,} voters", "Use fewer voters")


def check_classes(count: int) -> None:
    """Refuse labels that have too many classes."""
    CLASSES.check(count, f"A target with {count:,} classes", "Check the label column")
