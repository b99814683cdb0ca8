"""Made-up tables with what real ones have, and with a trap for a guarantee in each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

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
    groups: NDArray[np.intp] | Literal[False] | None = None
    test: tuple[pd.DataFrame, NDArray[np.str_]] | None = None  # given test rows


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


def markers(rng: np.random.Generator, rows: int = 800) -> Sample:
    """Independent rows with noisy labels, which a tree can learn by heart."""
    return Sample(*_people(rng, rows), *_people(rng, FRESH_ROWS))


def copies(rng: np.random.Generator) -> Sample:
    """Each row stands up to six times, as after a careless join."""
    sample = markers(rng)
    rows = rng.permutation(np.repeat(np.arange(len(sample.y)), rng.integers(1, 7, len(sample.y))))
    return replace(sample, X=sample.X.iloc[rows].reset_index(drop=True), y=sample.y[rows])


def named_visits(rng: np.random.Generator) -> Sample:
    """Six visits of each person, no two equal, under a heading that gives nothing away."""
    X, y = _visits(rng, 500, 6, first=0)
    return Sample(X, y, *_visits(rng, FRESH_ROWS, 1, first=500))


def many_visits(rng: np.random.Generator) -> Sample:
    """The same with 25 visits, so that every bag holds every person."""
    X, y = _visits(rng, 120, 25, first=0)
    return Sample(X, y, *_visits(rng, FRESH_ROWS, 1, first=120))


def visits_in_the_test_rows(rng: np.random.Generator) -> Sample:
    """Independent training rows, and test rows of 40 people, whom only the test rows name."""
    return replace(markers(rng), test=_visits(rng, 40, 25, first=0))


def _people(rng: np.random.Generator, count: int) -> tuple[pd.DataFrame, NDArray[np.str_]]:
    X = pd.DataFrame(rng.normal(size=(count, 3)), columns=["marker", "height", "weight"])
    return X, np.where((X["marker"] > 0) ^ (rng.random(count) < 0.15), "ill", "well")


def _visits(
    rng: np.random.Generator, people: int, each: int, first: int
) -> tuple[pd.DataFrame, NDArray[np.str_]]:
    (X, y), person = _people(rng, people), rng.permutation(np.repeat(np.arange(people), each))
    measured = X.iloc[person].reset_index(drop=True) + rng.normal(0, 0.001, (len(person), 3))
    return measured.assign(Name=_spelled(first + person)), y[person]


def _spelled(codes: NDArray[np.integer]) -> NDArray[np.str_]:
    return np.char.mod("P%05d", codes)


def _with_gaps(rng: np.random.Generator, values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(rng.random(len(values)) < 0.1, np.nan, values)


def _dates(rng: np.random.Generator, count: int) -> pd.DatetimeIndex:
    return pd.to_datetime(rng.integers(20_000, size=count), unit="D")
