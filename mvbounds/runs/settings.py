"""`Settings`: everything that decides which voters a run trains."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from mvbounds import limits
from mvbounds.exceptions import InputError, check_share, check_whole
from mvbounds.training.kinds import Shape, VoterKind, check_kind, voter_kind, voter_name
from mvbounds.training.randomness import Bagging

NAMED_FEATURES = ("sqrt", "log2", "all")
_DEEPEST = 2**31 - 1  # what scikit-learn takes for unlimited
_ROUND_SIZES = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's protocol. δ is not here, since it changes no voter."""

    n_voters: int = 100
    kind: Any = "forest"
    bag_fraction: float = 1.0
    replace: bool = True
    max_depth: int | None = None
    max_features: str | int | float | None = None
    test_share: float = 0.2
    labelled_share: float = 1.0
    seed: int = 0
    validation_share: float = 0.0

    def __post_init__(self) -> None:
        depth = self.max_depth
        plain = {
            "kind": check_kind(self.kind),
            "validation_share": check_share(
                self.validation_share, "The validation share", zero=True
            ),
            "n_voters": check_whole(self.n_voters, "The number of voters", 1),
            "bag_fraction": float(self.bagging.fraction),
            "replace": bool(self.replace),
            "max_depth": None if depth is None else check_whole(depth, "The tree depth", 1),
            "max_features": _check_features(self.max_features),
            "test_share": check_share(self.test_share, "The test share", zero=True),
            "labelled_share": check_share(self.labelled_share, "The labelled share", one=True),
            "seed": check_whole(self.seed, "The seed", 0),
        }
        for name, value in plain.items():  # NumPy's scalars would not survive JSON or a script
            object.__setattr__(self, name, value)
        limits.check_voters(self.n_voters)
        if (self.max_depth or 0) > _DEEPEST:
            raise InputError(f"The tree depth must be at most {_DEEPEST:,}, or left unlimited.")
        if not self.validation_share:
            self.bagging.check_leaves_rows()
        self.voter_kind.check_shape(self.shape)

    @property
    def voter_kind(self) -> VoterKind:
        return voter_kind(self.kind)

    @property
    def voter_names(self) -> list[str]:
        """Known before any voter grows, so that a prior or weights can be checked at once."""
        learners = self.voter_kind.learners(self.shape)
        return [voter_name(learners, index) for index in range(self.n_voters)]

    @property
    def shape(self) -> Shape:
        return Shape(self.max_depth, self.max_features)

    @property
    def bagging(self) -> Bagging:
        return Bagging(self.bag_fraction, self.replace)


def sizes_up_to(voters: int) -> list[int]:
    """Round ensemble sizes, evenly spread on a log axis, that end at `voters`."""
    return [size for size in _ROUND_SIZES if size < voters] + [voters]


def _check_features(value: object) -> str | int | float | None:
    if value is None or isinstance(value, str):
        if value not in (None, *NAMED_FEATURES):
            raise InputError(
                f"Features per split must be {', '.join(NAMED_FEATURES)}, a count or a share, "
                f"not {value!r}."
            )
        return value
    if isinstance(value, Integral):
        return check_whole(value, "Features per split", 1)
    share = check_share(value, "The share of features per split", one=True)
    return "all" if share == 1 else share  # 1.0 equals 1, which means a single feature
