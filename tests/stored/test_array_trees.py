"""Trees that are saved as arrays answer exactly as scikit-learn's own do."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import skops.io
from scipy import sparse
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from mvbounds import CrossFitClassifier, GuaranteeWarning, InputError, load_model
from mvbounds.stored.tree_conversion import as_arrays
from tests.stored.test_model_file import saved

rng = np.random.default_rng(0)
X, y = rng.normal(size=(900, 5)), rng.choice(["a", "b", "c"], 900)
ROWS = {
    "dense": X,
    "gaps": np.where(rng.random(X.shape) < 0.2, np.nan, X),
    "gaps in new rows alone": np.vstack([X[:400], np.where(X[400:] > 1, np.nan, X[400:])]),
    "barely sparse": sparse.csr_array(np.where(abs(X) > 0.3, X, 0)),
    "very sparse": sparse.csr_array(rng.normal(size=(900, 200)) * (rng.random((900, 200)) < 0.02)),
    "named": pd.DataFrame(X, columns=list("vwxyz")),
}
TREE = DecisionTreeClassifier(max_depth=4)


@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
@pytest.mark.parametrize("tree", [DecisionTreeClassifier, ExtraTreeClassifier])
def test_every_row_takes_the_same_path(tree, rows):
    theirs = tree(random_state=0).fit(rows[:400], y[:400])
    ours = as_arrays(theirs)
    assert ours is not theirs
    for some in (rows, rows[500:501], rows[500:510]):
        np.testing.assert_array_equal(ours.apply(some), theirs.apply(some))
    np.testing.assert_array_equal(ours.predict(rows), theirs.predict(rows))
    assert (ours.decision_path(rows) != theirs.decision_path(rows)).nnz == 0


def test_neighbouring_float32_values_part_at_the_same_threshold():
    values = (np.float32(1000) + np.arange(200) * np.spacing(np.float32(1000))).reshape(-1, 1)
    theirs = DecisionTreeClassifier().fit(values, np.arange(200) % 2)
    np.testing.assert_array_equal(as_arrays(theirs).predict(values), np.arange(200) % 2)


def test_a_tree_of_one_leaf_answers_and_other_columns_are_refused():
    ours = as_arrays(DecisionTreeClassifier(min_samples_leaf=900).fit(X, y))
    assert not ours.apply(X).any()
    assert not ours.apply(sparse.csr_array(X)).any()
    with pytest.raises(ValueError, match="4 features"):
        ours.predict(X[:, :4].astype(np.float32))


@pytest.mark.parametrize(
    ("learner", "is_arrays"),
    [
        (RandomForestClassifier(3, min_samples_leaf=3), True),
        (ExtraTreesClassifier(2, class_weight={"a": 2, "b": 1, "c": 1}), True),
        (make_pipeline(StandardScaler(), RandomForestClassifier(2)), True),
        (BaggingClassifier(TREE, 2, max_features=3), True),
        (AdaBoostClassifier(TREE, n_estimators=2), True),
        (VotingClassifier([("tree", TREE)], voting="soft"), True),
        (GridSearchCV(TREE, {"max_depth": [3]}, cv=2), True),
        (StackingClassifier([("tree", TREE)], cv=2), False),
    ],
)
def test_a_saved_learner_gives_the_same_probabilities(learner, is_arrays):
    model = CrossFitClassifier(learner, random_state=0).fit(X[:200], y[:200]).model_
    content = saved(model)
    schema = zipfile.ZipFile(io.BytesIO(content)).read("schema.json")
    assert (b"sklearn.tree._tree" not in schema) == is_arrays
    trusted = skops.io.get_untrusted_types(data=content)
    again = load_model(io.BytesIO(saved(load_model(io.BytesIO(content), trusted))), trusted)
    for ours, theirs in zip(again.voters, model.voters, strict=True):
        np.testing.assert_array_equal(ours.model.predict_proba(X), theirs.model.predict_proba(X))
        np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("learner", [DecisionTreeClassifier(), RandomForestClassifier(3)])
def test_a_loaded_model_objects_to_its_training_rows(learner):
    model = CrossFitClassifier(learner, random_state=0).fit(X[:500], y[:500]).model_
    model = load_model(io.BytesIO(saved(model)))
    model.check(X[500:], y[500:])
    with pytest.raises(InputError, match="not held-out"):
        model.check(X[:500], y[:500])
    with pytest.warns(GuaranteeWarning, match="fitted on some"):
        model.check(X[250:650], y[250:650])
