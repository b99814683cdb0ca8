"""Synthetic two-class sets of any size."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Sample = tuple[NDArray[np.float64], NDArray[np.int64]]
Generator = Callable[[int, np.random.Generator], Sample]


def moons(rows: int, rng: np.random.Generator) -> Sample:
    """Two interleaved half circles in the plane."""
    labels = rng.integers(2, size=rows)
    angle, side = rng.uniform(0, np.pi, rows), 1 - 2 * labels
    points = np.column_stack([labels + side * np.cos(angle), labels / 2 + side * np.sin(angle)])
    return points + rng.normal(0, 0.2, (rows, 2)), labels


def twonorm(rows: int, rng: np.random.Generator) -> Sample:
    """Two unit Gaussians in 20 dimensions, whose centres are 4 apart."""
    labels = rng.integers(2, size=rows)
    return rng.normal(size=(rows, 20)) + (2 * labels[:, None] - 1) * 2 / np.sqrt(20), labels


def patients(rows: int, rng: np.random.Generator) -> Sample:
    """Two unit Gaussians in three dimensions, whose centres are 4.5 apart. A row is a patient."""
    labels = rng.integers(2, size=rows)
    return rng.normal(size=(rows, 3)) + (2 * labels[:, None] - 1) * 2.25 / np.sqrt(3), labels


def visits(points: NDArray[np.float64], each: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Every point measured `each` times in a row, a little differently each time."""
    return rng.normal(points.repeat(each, axis=0), 0.002)
