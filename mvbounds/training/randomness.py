"""Every random draw of a run, each from a stream of its own. None of them sees a label."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mvbounds.exceptions import InputError, check_share

_SPLIT, _VOTERS, _FOLDS, _PICKS = range(4)


def _stream(seed: int, *key: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def shuffled_rows(seed: int, rows: int) -> NDArray[np.intp]:
    """The order from which a run cuts its test, training and unlabelled rows."""
    return _stream(seed, _SPLIT).permutation(rows)


def voter_stream(seed: int, voter: int) -> np.random.Generator:
    """Voter i depends only on (seed, i), so a small ensemble is a prefix of a large one."""
    return _stream(seed, _VOTERS, voter)


def fold_of_each_row(seed: int, rows: int, folds: int) -> NDArray[np.intp]:
    """Folds whose sizes differ by at most one row."""
    return _stream(seed, _FOLDS).permutation(rows) % folds


def picking_order(seed: int, rows: int) -> NDArray[np.intp]:
    """The order in which a group's first row is the one that it is scored on."""
    return _stream(seed, _PICKS).permutation(rows)


def learner_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31 - 1))


@dataclass(frozen=True)
class Bagging:
    """How a voter's rows are drawn: `fraction` × N draws, with or without replacement."""

    fraction: float = 1.0
    replace: bool = True

    def __post_init__(self) -> None:
        check_share(self.fraction, "The bag fraction", one=True)

    def check_leaves_rows(self) -> "Bagging":
        """Refuse bags that leave nothing out-of-bag."""
        if self.fraction == 1 and not self.replace:
            raise InputError(
                "A full bag drawn without replacement holds every row, which leaves none to score "
                "a voter on. Lower the bag fraction, to 0.5 for example."
            )
        return self

    def draw(self, rng: np.random.Generator, rows: int) -> NDArray[np.intp]:
        """How many times each row is in the bag."""
        size = max(1, round(self.fraction * rows))
        drawn = rng.integers(rows, size=size) if self.replace else rng.permutation(rows)[:size]
        return np.bincount(drawn, minlength=rows)
