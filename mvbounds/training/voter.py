"""One voter: a learner fitted on its bag's rows, and on nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils import _safe_indexing

from mvbounds.exceptions import InputError
from mvbounds.precision import Merging, Narrowing, narrowed
from mvbounds.theory.votes.codes import Codes
from mvbounds.training.categories import BagCategories, Spellings
from mvbounds.training.learner_output import (
    count_rows,
    predicted_positions,
    predicted_probabilities,
)
from mvbounds.training.workload import VoterCost, Workload


@dataclass(frozen=True, eq=False)
class Voter:
    """A fitted classifier that answers in class codes. Without a model, it is constant."""

    model: Any
    class_codes: Codes  # the code of each of the model's own classes
    categories: BagCategories | None = None
    failure: str = ""  # why the learner could not be fitted
    columns: tuple[str, ...] | None = None  # if the model was fitted on named columns
    narrowing: Narrowing | None = None  # None if the model takes numbers as they come

    def predict(self, features: Any) -> Codes:
        rows = count_rows(features)
        if self.model is None or not rows:
            return np.full(rows, self.class_codes[0])
        features = self.own_rows(features)
        if hasattr(self.model, "predicted_positions"):  # a tree from a saved model
            return self.class_codes[self.model.predicted_positions(features)]
        if _is_plain_tree(self.model) and _is_checked(features):
            leaves = self.model.apply(features, check_input=False)
            return self.class_codes[self.model.tree_.value[:, 0].argmax(axis=1)][leaves]
        return self.class_codes[predicted_positions(self.model, features)]

    def add_probabilities(self, features: Any, totals: NDArray[np.float64]) -> None:
        """Add this voter's class probabilities to rows × classes, or its hard vote."""
        if hasattr(self.model, "predict_proba") and len(totals):
            totals[:, self.class_codes] += predicted_probabilities(
                self.model, self.own_rows(features)
            )
        else:
            totals[np.arange(len(totals)), self.predict(features)] += 1

    def probabilities(self, features: Any, n_classes: int) -> NDArray[np.float64]:
        self.add_probabilities(features, totals := np.zeros((count_rows(features), n_classes)))
        return totals

    def own_rows(self, features: Any) -> Any:
        """The rows as this voter's model takes them."""
        features = self.narrowing.apply(features) if self.narrowing else features
        features = self.categories.recode(features) if self.categories else features
        return pd.DataFrame(features, columns=self.columns) if self.columns else features


@dataclass(frozen=True, eq=False)
class PooledVoter:
    """Several members that answer as one, with the class of their greatest summed probability."""

    members: Sequence[Voter]
    n_classes: int

    def predict(self, features: Any) -> Codes:
        return self.summed(features).argmax(axis=1)

    def add_probabilities(self, features: Any, totals: NDArray[np.float64]) -> None:
        totals += self.summed(features)

    def summed(self, features: Any) -> NDArray[np.float64]:
        """In the members' order, so that it rounds as it did when it was scored."""
        totals = np.zeros((count_rows(features), self.n_classes))
        features = rounded_for(self.members, features)
        for member in self.members:
            member.add_probabilities(features, totals)
        return totals


def single_voters(voters: Iterable[Any]) -> Iterator[Voter]:
    """The voters, with each pooled voter's members in its place, and without a regression."""
    for voter in voters:
        if isinstance(voter, PooledVoter):
            yield from voter.members
        elif isinstance(voter, Voter):
            yield voter


def rounded_for(voters: Iterable[Any], features: Any) -> Any:
    """The rows in float32 if every voter would round them so, which then is done only once."""
    ways = [voter.narrowing for voter in single_voters(voters) if voter.model is not None]
    is_alike = all(way and way.only_rounds for way in ways)
    return narrowed(features) if ways and is_alike and is_matrix(features) else features


@dataclass(frozen=True)
class Learner:
    """An unfitted classifier, which knows how it is fitted on a bag and what that costs."""

    family: str  # the name that its voters are numbered under
    template: Any
    columns: tuple[str, ...] | None = None  # the features' names, for a learner that needs them
    rounds: bool = True  # whether it gets float32 where that blurs nothing, or the rows as they are

    is_silenced: ClassVar[bool] = False  # whether its warnings about a hard bag are hidden
    fills_gaps: ClassVar[bool] = False  # whether it takes gaps, whatever its tags say

    @property
    def takes_weights(self) -> bool:
        """Whether a weight of k is the same to it as k copies of the row."""
        return _is_plain_tree(self.template)

    @property
    def is_stretched(self) -> bool:
        """Whether blurred columns are stretched for it, as trees need. Else it gets float64.

        A pipeline is not, since its steps may rely on the values themselves.
        """
        parts = [self.template, *self.template.get_params().values()]
        has_trees = any(hasattr(p, "max_depth") or hasattr(p, "n_estimators") for p in parts)
        return has_trees and not any(isinstance(part, Pipeline) for part in parts)

    def cost(self, work: Workload) -> VoterCost:
        if hasattr(self.template, "max_depth"):
            return work.tree(self.template.max_depth, getattr(self.template, "max_features", None))
        return work.linear()

    def used_counts(self, codes: Codes, counts: NDArray[np.intp], seed: int) -> NDArray[np.intp]:
        """The part of its bag that it learns from. No label outside the bag may change it."""
        return counts

    def fit(
        self,
        features: Any,
        codes: Codes,
        counts: NDArray[np.intp],
        seed: int,
        classes: NDArray[Any] | None = None,
        spellings: Spellings | None = None,
        merging: Merging | None = None,
    ) -> Voter:
        """Fit on the bag, in which row i is `counts[i]` times.

        Rows outside the bag are cut away, not given a weight of zero, because many learners are
        changed by such rows. With `classes`, the learner sees the labels themselves, as a
        dictionary of class weights needs.
        """
        counts = self.used_counts(codes, counts, seed)
        rows = np.flatnonzero(counts)
        in_bag = np.bincount(codes[rows], counts[rows])
        present = np.flatnonzero(in_bag).astype(codes.dtype)
        commonest = np.array([in_bag.argmax()], codes.dtype)
        has_only_text = getattr(features, "shape", ())[1:] == (0,)
        if len(present) == 1 or has_only_text:
            return Voter(None, commonest)
        model = _seeded(self.template, seed)
        bag, categories = take(features, rows), None
        if narrowing := self._narrowing(bag, merging):
            bag = narrowing.apply(bag)
        if spellings:
            categories = BagCategories.of(bag, spellings, model, self.fills_gaps)
            bag = categories.recode(bag)
        if self.takes_weights:
            check = not _is_checked(bag) or bool(np.isnan(bag).any())
            model.fit(bag, codes[rows], sample_weight=counts[rows].astype(float), check_input=check)
            return Voter(model, present, categories, narrowing=narrowing)
        copies = np.repeat(np.arange(len(rows)), counts[rows])
        bag, rows = take(bag, copies), rows[copies]
        labels = codes[rows] if classes is None else classes[codes[rows]]
        try:
            model, columns = self._fit_on_copies(model, bag, labels)
        except HardBagError as error:
            return Voter(None, commonest, failure=f"{self.family}: {error}")
        return Voter(model, present, categories, columns=columns, narrowing=narrowing)

    def _narrowing(self, bag: Any, merging: Merging | None) -> Narrowing | None:
        if not is_matrix(bag):
            return None
        if (found := Narrowing.of(bag, merging)).only_rounds:
            return found if self.rounds else None
        if self.is_stretched:
            return found
        return Narrowing.plain(is_skipped=True) if self.rounds else None

    def _fit_on_copies(
        self, model: Any, bag: Any, labels: NDArray[Any]
    ) -> tuple[Any, tuple[str, ...] | None]:
        """The fitted model, and the columns' names if it was fitted on named columns."""
        return _fit_as_it_takes(model, bag, labels, self.columns)


class HardBagError(Exception):
    """A bag is too small or too uniform for a built-in learner, so its voter is constant."""


def _fit_as_it_takes(
    model: Any, bag: Any, labels: NDArray[Any], names: tuple[str, ...] | None
) -> tuple[Any, tuple[str, ...] | None]:
    """Fit on an array and the real labels, or else on named columns, or on labels from 0 to C − 1.

    No tag tells which of these a learner needs. The bag alone decides, so the voter stays valid.
    """
    present, positions = np.unique(labels, return_inverse=True)
    errors: list[Exception] = []
    for columns in dict.fromkeys([None, names]):
        rows = pd.DataFrame(bag, columns=columns) if columns else bag
        for target in [labels] if np.array_equal(labels, positions) else [labels, positions]:
            attempt = clone(model) if errors else model
            try:
                attempt.fit(rows, target)
                if len(attempt.classes_) != len(present):
                    raise InputError("The learner's classes_ are not the classes of its rows.")
            except (ValueError, TypeError, LookupError, AttributeError) as error:
                errors.append(error)
            else:
                return attempt, columns
    for other in {str(error) for error in errors} - {str(errors[0])}:
        errors[0].add_note(f"With named columns or labels from 0, it said: {other}")
    raise errors[0]


def take(features: Any, rows: NDArray[np.intp]) -> Any:
    """Some rows of an array, a sparse matrix, a DataFrame or a list."""
    if isinstance(features, np.ndarray):
        return features.take(rows, axis=0)
    return features[rows] if sparse.issparse(features) else _safe_indexing(features, rows)


def is_matrix(features: Any) -> bool:
    """Whether these are rows of numbers, and not a table or texts for a pipeline."""
    is_array = isinstance(features, np.ndarray) or (
        sparse.issparse(features) and features.format == "csr"
    )
    return is_array and features.ndim == 2 and features.dtype.kind in "iuf"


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
