"""Open what the releases left in tests/fixtures, and compare it with what they recorded."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import mvbounds
from tests.helpers import unpickled

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLES = FIXTURES / "release-1.0"
_NOT_FIGURES = {"statement", "reasons", "warnings", "notes", "versions"}


def recorded(name):
    return json.loads((FIXTURES / name).read_text())


def opened(name, release="1.2"):
    path = FIXTURES / f"release-{release}" / name
    return mvbounds.load_model(path) if path.suffix == ".skops" else unpickled(path)


def certificate_of(found):
    return found.certificate_ if hasattr(found, "model_") else getattr(found, "certificate", found)


def new_rows(form, file="new.csv"):
    """An "array", "sparse", a "frame", with "two levels" or "categories", or a table of 1.2."""
    if form.endswith(".csv"):
        return pd.read_csv(FIXTURES / "release-1.2" / form)
    rows = pd.read_csv(TABLES / file)[[*"abcd", *["town"] * (form == "categories")]]
    if form == "sparse":
        return sparse.csr_matrix(np.nan_to_num(rows))
    if form == "two levels":
        return rows.set_axis(pd.MultiIndex.from_product([rows.columns, [1]]), axis=1)
    return rows.to_numpy() if form == "array" else rows


def probabilities():
    """What a model of two classes might say, from sure of one to sure of the other."""
    second = np.linspace(0.005, 0.995, 100)
    return np.column_stack([1 - second, second])


def decisions(values):
    """One character a row, and a dot where the rule defers."""
    return "".join("." if value is None else str(value)[0] for value in values)


def assert_kept(now, then, tolerance=1e-9, where=""):
    """Every figure of then is still there. Keys may have been added, and sentences reworded."""
    if isinstance(then, dict):
        for key in then.keys() - _NOT_FIGURES:
            assert_kept(now[key], then[key], tolerance, f"{where}/{key}")
    elif isinstance(then, list):
        for place, pair in enumerate(zip(now, then, strict=True)):
            assert_kept(*pair, tolerance, f"{where}/{place}")
    else:
        assert now == pytest.approx(then, abs=tolerance), where
