"""A study goes on under other releases only if they grow the voters that its file holds."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.studies.executors import Outcome, Task
from mvbounds.studies.table import ROUNDING
from mvbounds.text import quoted
from mvbounds.version import versions_line

_COUNTED = ["test_error", "g", "t"]  # at uniform weights, no formula or search enters these


def refuse_other_voters(
    table: pd.DataFrame,
    datasets: Sequence[Dataset],
    execute: Callable[[Sequence[Task]], Generator[Outcome]],
    out: Path,
) -> None:
    """Do one run again for each data set and each set of releases, and compare its errors.

    A data set that has a run by today's releases has passed before.
    """
    by_name, stored = {data.name: data for data in datasets}, _uniform(table)
    passed = stored["dataset"][stored["versions"] == versions_line()]
    tried = stored[stored["dataset"].isin(by_name.keys() - set(passed))]
    tried = tried.drop_duplicates(["dataset", "versions"]).set_index(["dataset", "repeat"])
    then = dict(zip(tried.index.tolist(), tried[_COUNTED].to_numpy(), strict=True))
    with closing(execute([(by_name[name], repeat) for name, repeat in then])) as outcomes:
        for name, repeat, rows, failure in outcomes:
            again = (
                f"“{out}” was made with other releases of mvbounds or its libraries, so repeat "
                f"{repeat} on {quoted(name)} was done again"
            )
            if rows is None:
                raise InputError(f"{again} to compare the voters, but it failed. {failure}")
            now = _uniform(rows)[_COUNTED].to_numpy()
            if not np.allclose(now, then[name, repeat], rtol=0, atol=ROUNDING, equal_nan=True):
                raise InputError(
                    f"{again}. It gave other voters, so the study cannot go on. Write to another "
                    "file, or install the releases that the column “versions” names."
                )


def _uniform(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["weighting"] == "uniform"]
