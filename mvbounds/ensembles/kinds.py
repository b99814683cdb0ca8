"""The table of the kinds of voter that a run can grow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from mvbounds.ensembles.voter import Learner

_MOST_CATEGORIES = 20


@dataclass(frozen=True)
class Shape:
    """What the learners need to know of the settings and the columns."""

    max_depth: int | None = None
    max_features: str | int | float | None = None  # None leaves it to the kind
    category_positions: tuple[int, ...] = ()


@dataclass(frozen=True)
class VoterKind:
    """A row of the table. Voter i is learner i modulo the number of learners."""

    label: str
    learners: Callable[[Shape], list[Learner]]
    summary: str
    needs_bags: bool = False  # without bags, these voters would all be nearly the same


def _tree(family: str, tree: Any, shape: Shape, features: Any, depth: int | None = None) -> Learner:
    features = shape.max_features or features
    template = tree(
        max_depth=depth or shape.max_depth, max_features=None if features == "all" else features
    )
    return Learner(family, template)


def _mixed(shape: Shape) -> list[Learner]:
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
    return [
        *(Learner(name, make_pipeline(prepare, model), True) for name, model in models.items()),
        _tree("tree", DecisionTreeClassifier, shape, "sqrt"),
    ]


VOTER_KINDS = {
    "forest": VoterKind(
        "Random-forest trees",
        lambda shape: [_tree("tree", DecisionTreeClassifier, shape, "sqrt")],
        "Gini trees that try √d features at each split, as in the paper.",
    ),
    "extra": VoterKind(
        "Extra trees",
        lambda shape: [_tree("tree", ExtraTreeClassifier, shape, "sqrt")],
        "Trees with random thresholds: weaker alone, and less alike.",
    ),
    "bagged": VoterKind(
        "Bagged trees",
        lambda shape: [_tree("tree", DecisionTreeClassifier, shape, "all")],
        "Trees that try every feature at each split: stronger alone, and more alike.",
        needs_bags=True,
    ),
    "stumps": VoterKind(
        "Stumps",
        lambda shape: [_tree("stump", DecisionTreeClassifier, shape, "sqrt", depth=1)],
        "Trees with a single split.",
    ),
    "mixed": VoterKind(
        "Mixed learners",
        _mixed,
        "Logistic regression, nearest neighbours, naive Bayes, discriminant analysis and trees.",
        needs_bags=True,
    ),
}
