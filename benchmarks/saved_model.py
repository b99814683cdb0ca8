"""Loading and predicting with a saved model's array trees, against scikit-learn's own trees."""

import io
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np
import skops.io
from scipy import sparse

import mvbounds
from benchmarks.measure import Figure, ratio
from mvbounds.stored import model_file


def figures() -> Iterator[Figure]:
    letter = mvbounds.load_dataset("letter")
    model = mvbounds.run(letter, 30).model()
    ours, theirs = saved(model), with_scikit_learn_trees(model)
    yield ratio("Load 30 trees on Letter", lambda: opened(ours), lambda: skops_load(theirs), 2, 3)
    yield predicting("20,000 rows of Letter", model, letter.X)
    yield predicting("100 rows of Letter", model, letter.X[:100])
    yield predicting("one row of Letter", model, letter.X[:1])

    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 10))
    y = X.sum(axis=1) + rng.normal(size=len(X)) > 0
    X[rng.random(X.shape) < 0.1] = np.nan
    forests = mvbounds.CrossFitClassifier(random_state=0).fit(X[:2000], y[:2000]).model_
    yield predicting("20,000 rows with gaps, cross-fit forests", forests, X)

    wide = sparse.csr_array(sparse.random(8000, 5000, 0.01, "csr", np.float32, rng))
    y = wide[:, :100].sum(axis=1) > 0.3
    vote = mvbounds.MajorityVoteClassifier(None, 10, random_state=0).fit(wide[:3000], y[:3000])
    yield predicting("8,000 sparse rows", vote.model_, wide)


def predicting(rows: str, model: mvbounds.CertifiedModel, X: Any) -> Figure:
    """The model in memory has scikit-learn's trees, and the loaded one has arrays."""
    loaded = opened(saved(model))
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    return ratio(f"Predict {rows}", lambda: loaded.predict(X), lambda: model.predict(X), 2, 3)


def saved(model: mvbounds.CertifiedModel) -> bytes:
    model.save(file := io.BytesIO())
    return file.getvalue()


def opened(content: bytes) -> mvbounds.CertifiedModel:
    return mvbounds.load_model(io.BytesIO(content))


def with_scikit_learn_trees(model: mvbounds.CertifiedModel) -> bytes:
    """The file as format 1 held it."""
    with mock.patch.object(model_file, "as_arrays", lambda learner: learner):
        return saved(model)


def skops_load(content: bytes) -> Any:
    return skops.io.loads(content, trusted=skops.io.get_untrusted_types(data=content))
