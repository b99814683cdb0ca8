"""Measure whether test rows that share a column's value belong together, as one person's do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.datasets.groups import group_keys

_LEAST_VALUES = 10
_TIMES_CHANCE = 5  # how much more often rows must share a value than rows of one source would
_LEAST_Z = 4
_LEAST_INFLATION = 1.25
_SHUFFLES = 999


@dataclass(frozen=True, eq=False)
class SharedValues:
    """A column's values as codes from 0, the same in both tables. A missing value is −1."""

    test: NDArray[np.intp]
    training: NDArray[np.intp]  # empty if training lacks the column

    @classmethod
    def of(cls, test: pd.Series, training: pd.Series | None) -> "SharedValues":
        parts = [test] if training is None else [test, training]
        if not all(part.dtype.kind in "biuf" for part in parts):
            texts = (group_keys(p.map(str, "ignore") if p.dtype == object else p) for p in parts)
            parts = [text.mask(text == "") for text in texts]
        codes = pd.factorize(pd.concat(parts, ignore_index=True))[0]
        return cls(codes[: len(test)], codes[len(test) :])

    def _counts(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        size = 1 + max(self.test.max(initial=-1), self.training.max(initial=-1))
        test, training = (
            np.bincount(c[c >= 0], minlength=size) for c in (self.test, self.training)
        )
        return test, training

    @property
    def repeats_in_test(self) -> bool:
        """Test rows share values with each other far more often than with training rows."""
        test, training = self._counts()
        if np.count_nonzero(test > 1) < _LEAST_VALUES:
            return False
        return not training.any() or _is_beyond(_rate(test), _rate(test, training, spare=1))

    @property
    def returns_from_training(self) -> bool:
        """Test rows share values with training rows far more often than those with each other."""
        test, training = self._counts()
        if np.count_nonzero(test * training) < _LEAST_VALUES:
            return False
        return _is_beyond(_rate(test, training), _rate(training, spare=1))

    def labels_follow(self, test_labels: NDArray[np.intp], labels: NDArray[np.intp]) -> bool:
        """Whether a value's test rows have its training row's label more often than by chance."""
        pairs = pd.merge(
            pd.DataFrame({"value": self.test, "test": test_labels}).drop_duplicates("value"),
            pd.DataFrame({"value": self.training, "training": labels}).drop_duplicates("value"),
        ).query("value >= 0")
        shares = [pairs[side].value_counts(normalize=True) for side in ("test", "training")]
        chance, agreed = (shares[0] * shares[1]).sum(), (pairs["test"] == pairs["training"]).mean()
        return bool(agreed - chance > _LEAST_Z * np.sqrt(chance * (1 - chance) / len(pairs)))


def most_clustered(
    keys: dict[str, NDArray[np.intp]], outcomes: ArrayLike
) -> tuple[str, int] | None:
    """The key within whose values the outcomes are most alike, and how many rows they are worth.

    None unless they are clearly more alike than in any of many shuffles.
    """
    codes = pd.factorize(np.asarray(outcomes))[0]
    inflations = {name: _inflation(key, codes) for name, key in keys.items()}
    name = max(inflations, key=inflations.__getitem__, default=None)
    if name is None or inflations[name] < _LEAST_INFLATION:
        return None
    rng = np.random.default_rng(0)
    for _ in range(_SHUFFLES):
        if _inflation(keys[name], rng.permutation(codes)) >= inflations[name]:
            return None
    return name, max(1, round(len(codes) / inflations[name]))


def _inflation(key: NDArray[np.intp], outcomes: NDArray[np.intp]) -> float:
    """How many times the outcomes' variance grows if a value's rows are one cluster."""
    key, outcomes = key[key >= 0], outcomes[key >= 0]
    shares, sizes = np.bincount(outcomes) / len(outcomes), np.bincount(key)
    if np.count_nonzero(shares) < 2:
        return 1.0
    cells = np.bincount(pd.factorize(key * len(shares) + outcomes)[0])
    # The sum, over values and outcomes, of (count − size · share)².
    squares = cells @ cells - 2 * sizes[key] @ shares[outcomes] + sizes @ sizes * (shares @ shares)
    return float(squares / (len(outcomes) * (1 - shares @ shares)))


def _rate(
    counts: NDArray[np.intp], others: NDArray[np.intp] | None = None, spare: int = 0
) -> float:
    """The fraction of pairs of rows with one value. `spare` pairs keep a small sample's above 0."""
    if others is None:
        return float(
            (counts @ (counts - 1) + 2 * spare) / max(1, counts.sum() * (counts.sum() - 1))
        )
    return float((counts @ others + spare) / (counts.sum() * others.sum()))


def _is_beyond(rate: float, natural: float) -> bool:
    return rate > _TIMES_CHANCE * natural
