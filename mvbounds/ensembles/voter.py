"""One voter: a learner fitted on its bag's rows, and on nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import _safe_indexing

from mvbounds.ensembles.categories import BagCategories, Spellings
from mvbounds.theory import Codes


@dataclass(frozen=True)
class Learner:
    """An unfitted classifier, and the name of its family."""

    family: str
    template: Any
    # A bag too small or too uniform for a built-in learner gives a constant voter and a warning.
    forgiving: bool = False


@dataclass(frozen=True, eq=False)
class Voter:
    """A fitted classifier that answers in class codes. Without a model, it is constant."""

    model: Any
    class_codes: Codes  # the code of each of the model's own classes
    categories: BagCategories | None = None
    failure: str = ""  # why the learner could not be fitted

    def predict(self, features: Any) -> Codes:
        rows = count_rows(features)
        if self.model is None or not rows:
            return np.full(rows, self.class_codes[0])
        features = self._own(features)
        if _is_plain_tree(self.model) and _is_checked(features):
            leaves = self.model.apply(features, check_input=False)
            return self.class_codes[self.model.tree_.value[:, 0].argmax(axis=1)][leaves]
        return self.class_codes[np.searchsorted(self.model.classes_, self.model.predict(features))]

    def add_probabilities(self, features: Any, totals: NDArray[np.float64]) -> None:
        """Add this voter's class probabilities to rows × classes, or its hard vote."""
        if hasattr(self.model, "predict_proba") and len(totals):
            totals[:, self.class_codes] += self.model.predict_proba(self._own(features))
        else:
            totals[np.arange(len(totals)), self.predict(features)] += 1

    def _own(self, features: Any) -> Any:
        return self.categories.recode(features) if self.categories else features


@dataclass(frozen=True, eq=False)
class PooledVoter:
    """Several members that answer as one, with the class of their greatest summed probability."""

    members: Sequence[Voter]
    n_classes: int

    def predict(self, features: Any) -> Codes:
        self.add_probabilities(features, totals := np.zeros((count_rows(features), self.n_classes)))
        return totals.argmax(axis=1)

    def add_probabilities(self, features: Any, totals: NDArray[np.float64]) -> None:
        own = np.zeros_like(totals)  # summed apart, so that it rounds as it did when scored
        for member in self.members:
            member.add_probabilities(features, own)
        totals += own


def fit_voter(
    learner: Learner,
    features: Any,
    codes: Codes,
    counts: NDArray[np.intp],
    seed: int,
    classes: NDArray[Any] | None = None,
    spellings: Spellings | None = None,
) -> Voter:
    """Fit on the bag, in which row i is `counts[i]` times.

    Rows outside the bag are cut away, not given a weight of zero, because many learners are
    changed by such rows. With `classes`, the learner sees the labels themselves, as a dictionary
    of class weights needs.
    """
    rows = np.flatnonzero(counts)
    in_bag = np.bincount(codes[rows], counts[rows])
    present = np.flatnonzero(in_bag).astype(codes.dtype)
    constant = Voter(None, np.array([in_bag.argmax()], codes.dtype))
    if len(present) == 1:
        return constant
    model = _seeded(learner.template, seed)
    if not _is_plain_tree(model):
        rows = np.repeat(rows, counts[rows])
    bag, categories = take(features, rows), None
    if spellings:
        categories = BagCategories.of(bag, spellings, model, learner.forgiving)
        bag = categories.recode(bag)
    if _is_plain_tree(model):
        check = not _is_checked(bag) or bool(np.isnan(bag).any())
        model.fit(bag, codes[rows], sample_weight=counts[rows].astype(float), check_input=check)
        return Voter(model, present, categories)
    try:
        model.fit(bag, codes[rows] if classes is None else classes[codes[rows]])
        if learner.forgiving:
            model.predict(bag[:1])
    except (ValueError, IndexError) as error:
        if learner.forgiving:
            return replace(constant, failure=f"{learner.family}: {error}")
        raise
    return Voter(model, present, categories)


def take(features: Any, rows: NDArray[np.intp]) -> Any:
    """Some rows of an array, a sparse matrix, a DataFrame or a list."""
    if isinstance(features, np.ndarray):
        return features.take(rows, axis=0)
    return features[rows] if sparse.issparse(features) else _safe_indexing(features, rows)


def count_rows(features: Any) -> int:
    return int(features.shape[0]) if hasattr(features, "shape") else len(features)


def _seeded(template: Any, seed: int) -> Any:
    model = clone(template)
    if _is_plain_tree(model):
        model.random_state = seed
        return model
    names = [name for name in model.get_params() if name.rpartition("__")[2] == "random_state"]
    return model.set_params(**dict.fromkeys(names, seed))


def _is_plain_tree(model: Any) -> bool:
    """A tree for which a weight of k is the same as k copies of the row."""
    return (
        type(model) in (DecisionTreeClassifier, ExtraTreeClassifier)
        and model.class_weight is None
        and (model.min_samples_leaf, model.min_samples_split) == (1, 2)
    )


def _is_checked(features: Any) -> bool:
    return isinstance(features, np.ndarray) and features.dtype == np.float32
