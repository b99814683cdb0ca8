"""Made-up tables with what real ones have, and with a trap for a guarantee in each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

FRESH_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Sample:
    """Training rows, and fresh rows of the kind that the guarantee is about."""

    X: pd.DataFrame
    y: NDArray[np.str_]
    fresh_X: pd.DataFrame
    fresh_y: NDArray[np.str_]
    groups: NDArray[np.intp] | None = None


Table = Callable[[np.random.Generator], Sample]


def postcodes(rng: np.random.Generator, rows: int = 2500, codes: int = 1500) -> Sample:
    """Independent rows whose label follows the sorted order of a category with many values.

    Codes ranked over all rows would place a scored row's postcode among its neighbours, which
    never happens to the unseen postcode of a new row.
    """

    def draw(count: int) -> tuple[pd.DataFrame, NDArray[np.str_]]:
        code = rng.integers(codes, size=count)
        features = {
            "postcode": _spelled(code),
            "income": _with_gaps(rng, rng.normal(size=count)),
            "joined": _dates(rng, count),
        }
        return pd.DataFrame(features), np.where(code < codes / 2, "north", "south")

    return Sample(*draw(rows), *draw(FRESH_ROWS))


def patients(rng: np.random.Generator, people: int = 1200) -> Sample:
    """Several visits of each person, who has one label and can be recognised by their features.

    People with few visits are harder, so scoring every row would flatter the vote even with whole
    people held out. The fresh rows are one visit each of new people.
    """

    def draw(
        count: int, one_visit: bool
    ) -> tuple[pd.DataFrame, NDArray[np.str_], NDArray[np.intp]]:
        regular, marker = rng.random(count) < 0.5, rng.normal(size=count)
        ill = (marker > 0) ^ (rng.random(count) < np.where(regular, 0.01, 0.17))
        person = np.repeat(np.arange(count), 1 if one_visit else np.where(regular, 10, 6))
        person = rng.permutation(person)
        features = {
            "marker": marker[person],
            "born": _dates(rng, count)[person],
            "postcode": _spelled(rng.integers(800, size=count))[person],
            "pulse": _with_gaps(rng, rng.normal(70, 10, len(person))),
        }
        return pd.DataFrame(features), np.where(ill, "ill", "well")[person], person

    (X, y, groups), (fresh_X, fresh_y, _) = draw(people, False), draw(FRESH_ROWS, True)
    return Sample(X, y, fresh_X, fresh_y, groups)


def _spelled(codes: NDArray[np.integer]) -> NDArray[np.str_]:
    return np.char.mod("P%05d", codes)


def _with_gaps(rng: np.random.Generator, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(rng.random(len(values)) < 0.1, np.nan, values)


def _dates(rng: np.random.Generator, count: int) -> pd.DatetimeIndex:
    return pd.to_datetime(rng.integers(20_000, size=count), unit="D")
