"""The scikit-learn learners behind the kinds of voter."""

from typing import Any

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
from mvbounds.ensembles.kinds import Shape, VoterKind
from mvbounds.ensembles.voter import Learner
from mvbounds.exceptions import InputError

_MOST_CATEGORIES = 20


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


def learners_of(kind: VoterKind, shape: Shape) -> list[Learner]:
    """Voter i is learner i modulo the number of learners."""
    if kind.estimators:
        families = (type(e[-1] if isinstance(e, Pipeline) else e).__name__ for e in kind.estimators)
        return [
            Learner(name, e, columns=shape.columns)
            for name, e in zip(families, kind.estimators, strict=True)
        ]
    features = shape.max_features or kind.max_features
    tree = (ExtraTreeClassifier if kind.random_thresholds else DecisionTreeClassifier)(
        max_depth=kind.max_depth or shape.max_depth,
        max_features=None if features == "all" else features,
    )
    others = _others(shape) if kind.is_mixed else []
    return [*others, Learner("stump" if kind.max_depth == 1 else "tree", tree)]


def _others(shape: Shape) -> list[Learner]:
    """The imputer, scaler and one-hot codes are in each voter's pipeline, so they see its bag."""
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=_MOST_CATEGORIES)
    prepare = ColumnTransformer(
        [("categories", one_hot, list(shape.category_positions))],
        remainder=numbers,
        sparse_threshold=0,
    ).set_output(transform="default")  # whatever `sklearn.set_config` says
    models = {
        "logistic": LogisticRegression(max_iter=300, tol=1e-3),
        "neighbours": KNeighborsClassifier(algorithm="brute"),
        "bayes": GaussianNB(var_smoothing=1e-2),
        "discriminant": LinearDiscriminantAnalysis(),
    }
    return [Learner(name, make_pipeline(prepare, model), True) for name, model in models.items()]
