"""Inputs that several test modules build."""

import gzip
import io
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn

import mvbounds
from mvbounds.text import guarantee

HOSTILE = [
    "**bold**",
    "<img src=//127.0.0.1:9/a.png>",
    "![i](http://127.0.0.1:9/b.png)",
    "$x^2$",
    "%{x}",
    "=1+1",
    ":smile:",
    ":red[r] -> `c` &amp;",
    "</script><b>b</b>",
]


def random_votes(seed=0, rows=2000, errors=(0.1, 0.15, 0.2), classes=2, scored=0.6, unlabelled=0):
    """Voters whose errors overlap on the hard rows: predictions, labels, mask, spare rows."""
    rng = np.random.default_rng(seed)
    total = rows + unlabelled
    labels = rng.integers(classes, size=total)
    wrong = rng.random((total, len(errors))) < np.array(errors) * rng.uniform(0, 2, (total, 1))
    predictions = (labels[:, None] + wrong * rng.integers(1, classes, wrong.shape)) % classes
    mask = rng.random((rows, len(errors))) < scored
    return predictions[:rows], labels[:rows], mask, predictions[rows:] if unlabelled else None


def make_votes(**options):
    predictions, labels, mask, spare = random_votes(**options)
    return mvbounds.Votes(predictions, labels, mask, unlabelled=spare)


def clustered(seed=0, groups=80, each=15, spread=0.05):
    """Rows in groups of near copies, one group after another. No column names the groups."""
    rng = np.random.default_rng(seed)
    labels, centres = rng.integers(2, size=groups), rng.normal(size=(groups, 4))
    centres[:, 0] += labels
    X = centres.repeat(each, axis=0) + spread * rng.normal(size=(groups * each, 4))
    table = pd.DataFrame(X.round(4), columns=list("abcd"))
    return table.assign(label=np.array(["no", "yes"])[labels.repeat(each)])


def sentence(result):
    return guarantee(result.certificate("tnd").guarantee.value, result.delta).removesuffix(".")


def file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def hostile_votes_csv():
    """A votes table whose voters and classes all have names that look like markup."""
    predictions, labels, _, _ = random_votes(rows=400, errors=[0.1] * len(HOSTILE), classes=3)
    classes = np.array(HOSTILE[-4:-1])
    rows = [["label", *HOSTILE], *classes[np.column_stack([labels, predictions])].tolist()]
    return "\n".join(",".join(row) for row in rows).encode()


def needs_the_releases_scikit_learn(why):
    if not sklearn.__version__.startswith("1.9."):
        pytest.skip(f"{why}, as docs/models.md explains.")


def unpickled(path):
    needs_the_releases_scikit_learn("A pickle needs the scikit-learn that made it")
    return pickle.loads(gzip.decompress(path.read_bytes()))
