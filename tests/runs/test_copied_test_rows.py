"""Test rows that are inexact copies of training rows."""

import numpy as np
import pandas as pd
import pytest

from mvbounds import Dataset, GuaranteeWarning, run
from mvbounds.runs.given_test import with_test


def rows(seed, n=800):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 4)), columns=list("abcd"))
    return X, ((X["a"] > 0) ^ (rng.random(n) < 0.2)).to_numpy()


def test_rounded_copies_draw_a_question_that_can_be_answered():
    X, y = rows(0)
    test = X[:400].round(4), y[:400]
    with pytest.warns(GuaranteeWarning, match="Are they copies of training rows"):
        result = run((X, y), 8, test=test, n_jobs=1)
    assert "far easier" in result.certificate("holdout").warnings[0]
    assert run((X, y), 8, test=test, groups=False, n_jobs=1).warnings == []


def test_fresh_rows_of_the_easier_class_draw_none():
    (X, _), (T, _) = rows(0, 2000), rows(1, 2000)
    y, labels = (
        t["a"] + np.random.default_rng(len(t) + i).normal(size=2000) > 1
        for i, t in enumerate((X, T))
    )
    kept = ~labels | (np.arange(2000) < 100)
    assert run((X, y), 8, test=(T[kept], labels[kept]), n_jobs=1).warnings == []


@pytest.mark.parametrize("tag", ["batch", "time"])
def test_copies_with_another_tag_are_called_copies(tag):
    def tagged(X, batch):
        seconds = np.random.default_rng(batch).integers(10**7, size=len(X))
        times = pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, unit="s")
        return X.assign(**{tag: batch if tag == "batch" else times})

    (X, y), (fresh, labels) = rows(0), rows(1)
    data = Dataset(tagged(X, 1), y)
    said = " ".join(with_test(data, (tagged(X[:400], 2), y[:400])).warnings)
    assert f"400 of the 400 test rows are equal to a training row apart from “{tag}”" in said
    assert "new values" not in said
    assert "equal" not in " ".join(with_test(data, (tagged(fresh, 2), labels)).warnings)
