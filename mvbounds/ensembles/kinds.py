"""The table of the kinds of voter that a run can grow."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """What the learners need to know of the settings and the columns."""

    max_depth: int | None = None
    max_features: str | int | float | None = None  # None leaves it to the kind
    category_positions: tuple[int, ...] = ()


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
