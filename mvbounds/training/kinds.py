"""The kinds of voter that a run can grow.

Each imports its learners only when it is asked for them, so listing the kinds loads no
scikit-learn.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from numpy.typing import NDArray

from mvbounds.exceptions import InputError, choose
from mvbounds.training.randomness import Bagging

if TYPE_CHECKING:
    from mvbounds.datasets.dataset import Dataset
    from mvbounds.training.voter import Learner


@dataclass(frozen=True)
class Shape:
    """What the learners need to know of the settings and the columns."""

    max_depth: int | None = None
    max_features: str | int | float | None = None  # None leaves it to the kind
    category_positions: tuple[int, ...] = ()
    columns: tuple[str, ...] | None = None


@dataclass(frozen=True)
class VoterKind(ABC):
    """A kind of voter: its words, its learners, and what those need of a run."""

    label: str
    summary: str
    # How a cross-fit member draws its rows, for learners that would otherwise all be alike.
    fold_bagging: Bagging | None = None

    has_depth: ClassVar[bool] = True  # whether the depth setting changes any voter
    depth_note: ClassVar[str] = ""  # what to tell someone who varies the depth

    @abstractmethod
    def learners(self, shape: Shape) -> list["Learner"]:
        """Voter i is learner i modulo the number of learners."""

    def check_shape(self, shape: Shape) -> None:  # noqa: B027
        """Refuse settings that these learners would not follow."""

    def prepared(self, data: "Dataset") -> "Dataset":
        """The table in the form that these learners take."""
        return data

    def check_table(self, data: "Dataset") -> None:  # noqa: B027
        """Refuse a table that these learners cannot take."""

    def shown_classes(self, data: "Dataset") -> NDArray[Any] | None:
        """The labels that the learners are fitted on, or None for class codes."""
        return None


@dataclass(frozen=True)
class Trees(VoterKind):
    """Decision trees, as deep as the settings allow."""

    max_features: str = "sqrt"
    random_thresholds: bool = False

    def learners(self, shape: Shape) -> list["Learner"]:
        return [self._tree("tree", shape.max_depth, shape)]

    def _tree(self, family: str, max_depth: int | None, shape: Shape) -> "Learner":
        from mvbounds.training.learners import tree_learner

        max_features = shape.max_features or self.max_features
        return tree_learner(family, max_depth, max_features, self.random_thresholds)


class Stumps(Trees):
    """Trees of depth 1, whatever the settings say."""

    has_depth = False
    depth_note = (
        "Choose another kind of voter. A stump is a tree of depth 1, so there is no depth to vary."
    )

    def learners(self, shape: Shape) -> list["Learner"]:
        return [self._tree("stump", 1, shape)]


class Mixed(Trees):
    """Four learners that need dense rows, and a tree."""

    depth_note = (
        "Of the five mixed learners only the tree has a depth, so most voters stay the same."
    )

    def learners(self, shape: Shape) -> list["Learner"]:
        from mvbounds.training.learners import mixed_learners

        return [*mixed_learners(shape.category_positions), *super().learners(shape)]

    def prepared(self, data: "Dataset") -> "Dataset":
        return data.dense()

    def check_table(self, data: "Dataset") -> None:
        if data.sparse_names:
            raise InputError("Mixed learners cannot take a table this sparse. Choose trees.")


@dataclass(frozen=True)
class OwnClassifiers(VoterKind):
    """The classifiers that a user gave."""

    estimators: tuple[Any, ...] = ()

    def learners(self, shape: Shape) -> list["Learner"]:
        from mvbounds.training.learners import own_learner

        return [own_learner(estimator, shape.columns) for estimator in self.estimators]

    def check_shape(self, shape: Shape) -> None:
        if shape.max_depth or shape.max_features:
            raise InputError("Set max_depth and max_features on your own classifiers, not here.")

    def shown_classes(self, data: "Dataset") -> NDArray[Any]:
        return data.classes


VOTER_KINDS: dict[str, VoterKind] = {
    "forest": Trees(
        "Random-forest trees",
        "Gini trees that try √d features at each split, as in the paper.",
    ),
    "extra": Trees(
        "Extra trees",
        "Trees with random thresholds: weaker alone, and less alike.",
        random_thresholds=True,
    ),
    "bagged": Trees(
        "Bagged trees",
        "Trees that try every feature at each split: stronger alone, and more alike.",
        fold_bagging=Bagging(),
        max_features="all",
    ),
    "stumps": Stumps("Stumps", "Trees with a single split."),
    "mixed": Mixed(
        "Mixed learners",
        "Logistic regression, nearest neighbours, naive Bayes, discriminant analysis and trees. "
        "On a large table, nearest neighbours learn from a sample of their bag, to stay quick.",
        fold_bagging=Bagging(),
    ),
}


class OwnKind(str):
    """A user's classifiers in the place of a kind's id. Its text is their repr, for the record."""

    estimators: tuple[Any, ...]


def check_kind(kind: Any) -> str:
    """A built-in kind's id, or else the classifier, or list of them, as an `OwnKind`."""
    if isinstance(kind, str):
        voter_kind(kind)
        return kind
    from mvbounds.training.identity import with_named_functions
    from mvbounds.training.learners import check_classifier, check_parameters, spelled

    estimators = tuple(map(check_classifier, kind if isinstance(kind, list | tuple) else [kind]))
    if not estimators:
        raise InputError("The list of classifiers is empty.")
    for estimator in estimators:
        check_parameters(estimator)
    texts = (with_named_functions(spelled(estimator), estimator) for estimator in estimators)
    own = OwnKind(" ".join(", ".join(texts).split()))
    own.estimators = estimators
    return own


def voter_kind(kind: str) -> VoterKind:
    """The kind that an id, or a user's classifiers, stand for."""
    if isinstance(kind, OwnKind):
        return OwnClassifiers("Your classifiers", kind, Bagging(), kind.estimators)
    return choose(VOTER_KINDS, kind, "kind of voter")


def voter_name(learners: Sequence["Learner"], index: int) -> str:
    return f"{learners[index % len(learners)].family} {index + 1}"
