"""How the objects of fixtures/release-1.2 are asked, through the public interface alone."""

import numpy as np
import pandas as pd

import mvbounds
from tests.helpers import unpickled
from tests.release_1_1_cases import TABLES, features
from tests.release_cases import spelled

FOLDER = TABLES.with_name("release-1.2")


def opened(name):
    path = FOLDER / name
    return mvbounds.load_model(path) if path.suffix == ".skops" else unpickled(path)


def new_rows(form):
    """The rows of release 1.0 in one of its forms, or a table of this release."""
    return pd.read_csv(FOLDER / form) if form.endswith(".csv") else features("new.csv", form)


def probabilities():
    """What a model of two classes might say, from sure of one to sure of the other."""
    second = np.linspace(0.005, 0.995, 100)
    return np.column_stack([1 - second, second])


def decisions(values):
    """One character a row, and a dot where the rule defers."""
    return spelled("." if value is None else value for value in values)


def answers(model, form):
    """What a model says of the new rows: every decision, and the first rows' shares of the vote."""
    X = new_rows(form)
    shares = np.asarray(model.predict_proba(X))[:12].ravel()
    return {"predictions": decisions(model.predict(X)), "shares": shares.tolist()}
