"""The table of the kinds of voter that a run can grow."""

from dataclasses import dataclass
from typing import Any

from mvbounds.exceptions import InputError, choose


@dataclass(frozen=True)
class Shape:
    """What the learners need to know of the settings and the columns."""

    max_depth: int | None = None
    max_features: str | int | float | None = None  # None leaves it to the kind
    category_positions: tuple[int, ...] = ()
    columns: tuple[str, ...] | None = None


@dataclass(frozen=True)
class VoterKind:
    """A row of the table. It names no learner, so that reading it loads no scikit-learn."""

    label: str
    summary: str
    needs_bags: bool = False  # without bags, these voters would all be nearly the same
    max_features: str = "sqrt"
    max_depth: int | None = None
    random_thresholds: bool = False
    is_mixed: bool = False
    estimators: tuple[Any, ...] = ()  # a user's own


VOTER_KINDS = {
    "forest": VoterKind(
        "Random-forest trees",
        "Gini trees that try √d features at each split, as in the paper.",
    ),
    "extra": VoterKind(
        "Extra trees",
        "Trees with random thresholds: weaker alone, and less alike.",
        random_thresholds=True,
    ),
    "bagged": VoterKind(
        "Bagged trees",
        "Trees that try every feature at each split: stronger alone, and more alike.",
        max_features="all",
        needs_bags=True,
    ),
    "stumps": VoterKind(
        "Stumps",
        "Trees with a single split.",
        max_depth=1,
    ),
    "mixed": VoterKind(
        "Mixed learners",
        "Logistic regression, nearest neighbours, naive Bayes, discriminant analysis and trees.",
        is_mixed=True,
        needs_bags=True,
    ),
}


class OwnKind(str):
    """A user's classifiers as a kind of voter. Its text is their repr, which settings record."""

    estimators: tuple[Any, ...]


def check_kind(kind: Any) -> str:
    """A built-in kind's id, or else the classifier, or list of them, as an `OwnKind`."""
    if isinstance(kind, str):
        voter_kind(kind)
        return kind
    from mvbounds.ensembles.learners import check_classifier

    estimators = tuple(map(check_classifier, kind if isinstance(kind, list | tuple) else [kind]))
    if not estimators:
        raise InputError("The list of classifiers is empty.")
    for estimator in estimators:
        if hasattr(estimator, "_parameter_constraints"):  # or else only fitting can tell
            try:
                estimator._validate_params()
            except ValueError as error:
                raise InputError(f"Correct the classifier given as the kind. {error}") from error
    own = OwnKind(" ".join(", ".join(e.__repr__(N_CHAR_MAX=10**6) for e in estimators).split()))
    own.estimators = estimators
    return own


def voter_kind(kind: str) -> VoterKind:
    """The row of the table, or one made for a user's classifiers."""
    if not isinstance(kind, OwnKind):
        return choose(VOTER_KINDS, kind, "kind of voter")
    return VoterKind("Your classifiers", kind, needs_bags=True, estimators=kind.estimators)
