"""Peak memory on a wide sparse table, and on many classes."""

import io
from collections.abc import Iterator

import numpy as np

import mvbounds
from benchmarks.measure import Figure, in_fresh_process


def figures() -> Iterator[Figure]:
    error, peak = in_fresh_process(sparse_run)
    yield Figure("Peak memory in GB, LIBSVM of 20,000 × 50,000", peak, f"test error {error:.3f}", 1)
    outcome, peak = in_fresh_process(many_classes)
    yield Figure("Peak memory in GB, cross-fit on 1,000 classes", peak, outcome, 4)


def sparse_run() -> float | None:
    """Fifty values a row. Five are among a hundred columns that go with the row's class."""
    rng, lines = np.random.default_rng(0), []
    for label in rng.integers(2, size=20_000):
        telling = 1 + 100 * label + rng.choice(100, 5, replace=False)
        indexes = np.sort([*telling, *(201 + rng.choice(49_800, 45, replace=False))])
        lines.append(" ".join([str(label), *(f"{i}:{rng.random():.3f}" for i in indexes)]))
    return mvbounds.run(mvbounds.read_table(io.BytesIO("\n".join(lines).encode())), 10).test_error()


def many_classes() -> str:
    rng = np.random.default_rng(0)
    y = rng.integers(1000, size=20_000)
    X = rng.normal(size=(1000, 10))[y] + rng.normal(0, 0.5, (20_000, 10))
    try:
        mvbounds.CrossFitClassifier(random_state=0).fit(X, y)
    except mvbounds.LimitError:
        return "refused before it started"
    return "fitted"
