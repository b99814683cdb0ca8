"""Small made-up tables, and ways to see what the checks make of them."""

import warnings

import numpy as np
import pandas as pd

from mvbounds import GuaranteeWarning
from mvbounds.checks.dependence import examine
from mvbounds.checks.rows import Rows


def examined(X, y, groups=None):
    rows = Rows.of(X, y)
    return examine(rows.without(rows.identifiers), groups)


def found(X, y, groups=None):
    """The kind and column of each finding that is more than a note."""
    return kinds(examined(X, y, groups))


def kinds(result):
    return [(f.kind, f.column) for f in result.findings if f.consequence != "note"]


def same_groups(first, second):
    return np.array_equal(pd.factorize(np.asarray(first))[0], pd.factorize(np.asarray(second))[0])


def quietly(work, *arguments, **options):
    with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):
        return work(*arguments, **options)


def visits(people, each, width=3, seed=0):
    """Each person's label is a coin toss, so new people err 50%."""
    rng = np.random.default_rng(seed)
    person = rng.permutation(np.arange(people * each) // each)
    rows = rng.normal(size=(people, width))[person] + rng.normal(0, 0.01, (len(person), width))
    return pd.DataFrame(rows).add_prefix("x"), rng.integers(2, size=people)[person], person


def noisy(rows, seed=0):
    """Independent rows, of which no model can get fewer than a fifth wrong."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    return X, ((X["a"] > 0) ^ (rng.random(rows) < 0.2)).to_numpy()
