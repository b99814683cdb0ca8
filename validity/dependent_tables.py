"""Made-up tables whose rows are not independent, with fresh rows that are, and honest tables."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from validity.tables import FRESH_ROWS, Sample, markers, named_visits

_MEMORY = 0.98  # the correlation of one reading with the next


def stolen_cards(rng: np.random.Generator, rows: int = 6000) -> Sample:
    """Only the rare class comes in groups: a stolen card makes five payments that are alike."""

    def draw(honest: int, cards: int, each: int) -> tuple[pd.DataFrame, Any]:
        card = np.r_[np.arange(honest), honest + np.arange(cards * each) // each]
        is_stolen, habits = card >= honest, rng.normal(size=(honest + cards, 8))[card]
        habits[:, 0] += is_stolen
        payments = habits + rng.normal(0, 0.1, habits.shape)
        is_late = rng.logistic(size=len(card)) < habits[:, 1]
        labels = np.where(is_stolen, "fraud", np.where(is_late, "late", "paid"))
        ids = np.char.mod("C%d", rng.choice(10**7, honest + cards, replace=False))[card]
        order = rng.permutation(len(card))
        return _table(payments[order]).assign(card_id=ids[order]), labels[order]

    return Sample(*draw(rows, rows // 100, 5), *draw(4 * FRESH_ROWS, FRESH_ROWS // 25, 1))


def sensor_log(rng: np.random.Generator, rows: int = 3000) -> Sample:
    """Nothing drifts, but each reading is much like the one before. Fresh ones lie far apart."""

    def labelled(readings: Any, first: int) -> tuple[pd.DataFrame, Any]:
        table = _table(readings[:, :8]).assign(step=first + np.arange(len(readings)))
        return table, (0.7 * readings[:, 0] + readings[:, 8] > 0).astype(int)

    slow = lfilter([np.sqrt(1 - _MEMORY**2)], [1, -_MEMORY], rng.normal(size=(rows, 9)), axis=0)
    return Sample(*labelled(slow, 0), *labelled(rng.normal(size=(FRESH_ROWS, 9)), rows))


def few_copies(rng: np.random.Generator, rows: int = 5000) -> Sample:
    """Labels so noisy that the vote is sure only of the one row in twenty that stands twice."""

    def draw(count: int) -> tuple[pd.DataFrame, Any]:
        cells = rng.normal(size=(count, 8))
        return _table(cells), (rng.logistic(size=count) < 0.6 * cells[:, 0]).astype(int)

    (X, y), kept = draw(rows), np.r_[:rows, rng.permutation(rows)[: rows // 20]]
    return Sample(X.take(kept).reset_index(drop=True), y[kept], *draw(4 * FRESH_ROWS))


def people_in_a_stem(rng: np.random.Generator) -> Sample:
    """Six visits of each person, who is named only at the start of each visit's own id."""
    sample = named_visits(rng)

    def with_ids(X: pd.DataFrame) -> pd.DataFrame:
        return X.drop(columns="Name").assign(sample=X["Name"] + "_" + X.index.astype(str))

    return replace(sample, X=with_ids(sample.X), fresh_X=with_ids(sample.fresh_X))


def numbered_by_label(rng: np.random.Generator) -> Sample:
    """Independent rows that were sorted by their label, and then given numbers with wide gaps."""
    sample = markers(rng)
    order, size = np.argsort(sample.y, kind="stable"), len(sample.y)
    old, new = np.split(np.cumsum(rng.integers(1, 9000, size + FRESH_ROWS)), [size])
    X = sample.X.take(order).reset_index(drop=True).assign(**{"Customer number": old})
    return Sample(
        X, sample.y[order], sample.fresh_X.assign(**{"Customer number": new}), sample.fresh_y
    )


def rounded_test_rows(rng: np.random.Generator) -> Sample:
    """Half of the training rows come again as test rows, with two decimals."""
    sample = markers(rng)
    return replace(sample, test=(sample.X[::2].round(2), sample.y[::2]))


def log_split_at_random(rng: np.random.Generator) -> Sample:
    """A tenth of a sensor's readings are given as test rows, and no column tells their time."""
    log = sensor_log(rng)
    X, test = log.X.drop(columns="step"), rng.permutation(len(log.y))[: len(log.y) // 10]
    return Sample(
        X.drop(test).reset_index(drop=True),
        np.delete(log.y, test),
        log.fresh_X.drop(columns="step"),
        log.fresh_y,
        test=(X.take(test).reset_index(drop=True), log.y[test]),
    )


def honest(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """Independent rows of some everyday kind and size, as drawn or sorted."""
    n, width = int(rng.choice([100, 500, 3000])), int(rng.integers(3, 12))
    normal, levels = rng.normal(size=(n, width)), rng.integers(rng.integers(2, 8), size=(n, width))
    kinds: list[Any] = [
        normal,
        normal.round(1),
        levels,
        rng.poisson(0.5, (n, width)),
        np.c_[rng.integers(18, 90, n) / 20, levels, normal[:, 0]],
        normal * (rng.random((n, 1)) < 0.7),
        normal * (rng.random((n, width)) < 0.3),
        (3 * normal[:, :1] + normal).round(),
    ]
    X = _table(kinds[rng.integers(len(kinds))])
    score = X["x0"] + X["x1"] + rng.choice([1e-9, 1]) * rng.normal(size=n)
    X["label"] = score > score.quantile(rng.choice([0.5, 0.9, 0.97]))
    by = [[], ["label"], ["x0"], ["label", "x0"]][rng.integers(4)]
    X = X.sort_values(by, kind="stable", ignore_index=True)
    if rng.random() < 0.5:
        X["id"] = np.arange(n)
    return X.drop(columns="label"), X["label"]


def _table(cells: Any) -> pd.DataFrame:
    return pd.DataFrame(cells).add_prefix("x")
