"""How the cases of fixtures/release-1.0 are played, through the public interface alone."""

import contextlib
import hashlib
import io
import runpy
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from streamlit.testing.v1 import AppTest

import mvbounds

FOLDER = Path(__file__).parent / "fixtures" / "release-1.0"
NUMBERS = ["a", "b", "c", "d"]
LEARNERS = {
    "default": None,
    "tree": DecisionTreeClassifier(max_depth=4, max_features=2),
    "linear": make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression()),
}


def rows(file, form):
    """A stored table's features: an "array", a "frame", or a frame with "categories" too."""
    table = pd.read_csv(FOLDER / file)
    if form == "categories":
        return table[[*NUMBERS, "town"]]
    return table[NUMBERS].to_numpy() if form == "array" else table[NUMBERS]


def labels(column):
    return pd.read_csv(FOLDER / "table.csv")[column].to_numpy()


def spelled(values):
    """One character for each label."""
    return "".join(str(value)[0] for value in values)


def voter_by_voter(votes):
    """One line for each voter, with a dot where it is not scored."""
    return [spelled(column) for column in np.where(votes.mask, votes.predictions, ".").T]


def digest(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def run(label, settings):
    return mvbounds.run((rows("table.csv", "frame"), labels(label)), cross_fit=True, **settings)


def fit(estimator, learner, form, label, settings):
    model = getattr(mvbounds, estimator)(LEARNERS[learner], **settings)
    return model.fit(rows("table.csv", form), labels(label))


def printed_by(script):
    with contextlib.chdir(FOLDER), contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(script, run_name="__main__")
    return output.getvalue()


def follow(link):
    address = urlsplit(link)
    app = AppTest.from_file(Path(mvbounds.__file__).parents[1] / "app.py", default_timeout=120)
    app.query_params.update(parse_qsl(address.query))
    return app.switch_page(f"pages/{address.path[1:] or 'bounds'}.py").run()
