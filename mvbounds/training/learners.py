"""The scikit-learn learners behind the kinds of voter."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from mvbounds import text
from mvbounds.exceptions import InputError
from mvbounds.theory.votes.codes import Codes
from mvbounds.training.voter import HardBagError, Learner
from mvbounds.training.workload import MOST_ONE_HOT, VoterCost, Workload, most_searched_rows

_ENOUGH_TO_WIN = 3  # of the five neighbours that decide an answer


class MixedLearner(Learner):
    """A built-in learner behind an imputer, a scaler and one-hot codes."""

    is_silenced = True
    fills_gaps = True
    is_stretched = True

    def _fit_on_copies(self, model: Any, bag: Any, labels: NDArray[Any]) -> tuple[Any, None]:
        try:
            model.fit(bag, labels).predict(bag[:1])
        except (ValueError, IndexError) as error:
            raise HardBagError(error) from error
        return model, None


class NeighboursLearner(MixedLearner):
    """Nearest neighbours. Each answer searches every row that they keep, so they keep few."""

    def used_counts(self, codes: Codes, counts: NDArray[np.intp], seed: int) -> NDArray[np.intp]:
        """Of a large bag, a sample without repeats, in which a rare class can still win."""
        rows = np.flatnonzero(counts)
        if counts.sum() <= (most := most_searched_rows(len(np.unique(codes[rows])))):
            return counts
        rows = np.random.default_rng(seed).permutation(rows)
        place_in_class = pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy()
        first = np.argsort(np.minimum(place_in_class, _ENOUGH_TO_WIN), kind="stable")
        return np.bincount(rows[first[:most]], minlength=len(counts))

    def cost(self, work: Workload) -> VoterCost:
        return work.neighbours()


def has_part(estimator: Any, kind: type) -> bool:
    """Whether the estimator is, or holds at any depth, one of this kind."""
    return any(isinstance(part, kind) for part in (estimator, *estimator.get_params().values()))


def check_classifier(estimator: Any) -> Any:
    """An unfitted copy of a user's classifier, if voters can be grown from it."""
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise InputError(
            "A voter must be a scikit-learn classifier, such as LogisticRegression(), and not "
            f"{text.quoted(repr(estimator))}."
        )
    if is_regressor(estimator):
        raise InputError("The estimator is a regressor, but a vote needs a classifier.")
    if has_part(estimator, FrozenEstimator):
        raise InputError(
            "A FrozenEstimator may have trained on the rows that would score it. Fit it inside "
            "the vote, or certify it on held-out rows with votes_from_ensemble."
        )
    return clone(estimator)


def check_parameters(estimator: Any) -> None:
    """Refuse a parameter that scikit-learn would refuse only once training has begun."""
    if hasattr(estimator, "_parameter_constraints"):  # or else only fitting can tell
        try:
            estimator._validate_params()
        except ValueError as error:
            raise InputError(f"Correct the classifier given as the kind. {error}") from error


def spelled(estimator: Any) -> str:
    """The call that makes it, in full. Another library's repr may hold no more than an address."""
    if "N_CHAR_MAX" in inspect.signature(estimator.__repr__).parameters:
        return str(estimator.__repr__(N_CHAR_MAX=10**6))
    given = sorted(estimator.get_params(deep=False).items())
    return f"{type(estimator).__name__}({', '.join(f'{name}={value!r}' for name, value in given)})"


def own_learner(estimator: Any, columns: tuple[str, ...] | None) -> Learner:
    """A user's classifier, named after its class or its pipeline's last step."""
    last = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    return Learner(type(last).__name__, estimator, columns)


def tree_learner(
    family: str, max_depth: int | None, max_features: str | float, random_thresholds: bool
) -> Learner:
    tree = ExtraTreeClassifier if random_thresholds else DecisionTreeClassifier
    tried = None if max_features == "all" else max_features
    return Learner(family, tree(max_depth=max_depth, max_features=tried))


def mixed_learners(category_positions: Sequence[int]) -> list[Learner]:
    """The imputer, scaler and one-hot codes are in each voter's pipeline, so they see its bag."""
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=MOST_ONE_HOT)
    prepare = ColumnTransformer(
        [("categories", one_hot, list(category_positions))],
        remainder=numbers,
        sparse_threshold=0,
    ).set_output(transform="default")  # whatever `sklearn.set_config` says
    return [
        MixedLearner(
            "logistic", make_pipeline(prepare, LogisticRegression(max_iter=300, tol=1e-3))
        ),
        NeighboursLearner(
            "neighbours", make_pipeline(prepare, KNeighborsClassifier(algorithm="brute"))
        ),
        MixedLearner("bayes", make_pipeline(prepare, GaussianNB(var_smoothing=1e-2))),
        MixedLearner("discriminant", make_pipeline(prepare, LinearDiscriminantAnalysis())),
    ]
