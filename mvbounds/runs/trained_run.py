"""`TrainedRun`: a run's votes at one δ, and all else that a method may read."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self, TypeVar

from mvbounds.caching import cached_property
from mvbounds.checks.finding import DEPENDENCE, Finding, in_order, warnings_of
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import check_delta
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.settings import Settings
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.text import json_value
from mvbounds.theory.bounds.catalog import MAIN_BOUNDS, WHOLE_ROW_BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.multi_class_tandem import MTND
from mvbounds.theory.bounds.own import checked_bounds, with_own
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.weights.priors import check_prior
from mvbounds.theory.weights.weightings import Weighting, find_weights, weightings_with

T = TypeVar("T")

_ENOUGH_WHOLE_ROWS = 30  # to be worth a part of δ, in a votes table with empty cells


@dataclass(frozen=True, eq=False, repr=False)
class TrainedRun:
    """It knows no method. `Result` adds them."""

    record: VoteRecord
    delta: float
    data: Dataset | None = None
    settings: Settings | None = None
    trained: Mapping[str, CertifiedVote] = field(default_factory=dict)  # by the method's id
    n_jobs: int | None = -1  # for a method that trains when it is asked for
    prior: Any = None
    own: tuple[BoundRule, ...] = ()
    _remembered: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "delta", check_delta(self.delta))
        object.__setattr__(self, "prior", check_prior(self.prior, self.votes.names))
        object.__setattr__(self, "own", checked_bounds(self.own))

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """`work()`, done only once for each key."""
        if key not in self._remembered:
            self._remembered.setdefault(key, work())
        found: T = self._remembered[key]
        return found

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_remembered": {}}

    @property
    def votes(self) -> Votes:
        """Each voter's predictions on the training rows that it never saw."""
        return self.record.votes

    @property
    def test_votes(self) -> Votes | None:
        """Each voter's predictions on the test rows, if there are any."""
        return self.record.test_votes

    @cached_property
    def uniform_evidence(self) -> Evidence:
        """The evidence at equal weights, which tells what bounds apply."""
        weights, _ = find_weights("uniform", self.votes, self.delta, self.prior)
        return Evidence.of(self.votes, weights, self.prior)

    @property
    def weightings(self) -> tuple[str, ...]:
        """The ids of the weightings that apply."""
        return tuple(
            name
            for name, weighting in self.all_weightings.items()
            if not self.formulas[weighting.bound].why_not(self.uniform_evidence)
            and (name != "prior" or self.prior is not None)
        )

    @property
    def formulas(self) -> dict[str, BoundRule]:
        """The built-in bounds and the user's own, by id."""
        return with_own(self.own)

    @property
    def own_looks(self) -> dict[str, dict[str, str]]:
        """How the user's own bounds are shown, for a frame to carry."""
        return {r.id: {"label": r.label, "colour": r.colour, "marker": r.marker} for r in self.own}

    @property
    def all_weightings(self) -> dict[str, Weighting]:
        """The built-in weightings and those of the user's own bounds, by id."""
        return weightings_with(self.own)

    @cached_property
    def training_rows(self) -> int:
        """The labelled training rows or groups, with any that are held back for validation."""
        if not self.data or not self.settings or not self.settings.validation_share:
            return self.votes.n_rows
        from mvbounds.runs.training import split_of  # votes alone need no scikit-learn

        return split_of(self.data, self.settings).n_train

    @property
    def bagged_rows(self) -> int | None:
        """The rows or groups that bags are drawn from, or None for ready-made votes."""
        if not self.settings:
            return None
        return self.training_rows - (self.votes.n_rows if self.settings.validation_share else 0)

    @property
    def has_whole_rows(self) -> bool:
        """Whether rows score every voter by design, and not as the odd out-of-bag row may."""
        whole = self.uniform_evidence.whole_rows
        return whole == self.votes.n_rows or (self.settings is None and whole >= _ENOUGH_WHOLE_ROWS)

    @property
    def repeats_tnd(self) -> tuple[str, ...]:
        """The bound and weighting that equal TND's here, and so take no room."""
        return () if len(self.votes.classes) > 2 else (MTND.id,)

    @property
    def usual_bounds(self) -> tuple[str, ...]:
        """The paper's bounds, then any later ones that add something here, and the user's own."""
        whole = WHOLE_ROW_BOUNDS if self.has_whole_rows else ()
        ids = (*MAIN_BOUNDS, MTND.id, *whole, *(formula.id for formula in self.own))
        return tuple(i for i in ids if i not in self.repeats_tnd)

    @property
    def findings(self) -> list[Finding]:
        """What the checks found, and what was done about it."""
        of_others = (f for vote in self.trained.values() for f in vote.certificate.findings)
        return list(in_order([*self.votes.findings, *of_others]))

    @property
    def leak(self) -> Finding | None:
        """The foremost finding of rows that give each other away, if there is one."""
        return next((finding for finding in self.findings if finding.kind in DEPENDENCE), None)

    @property
    def warnings(self) -> list[str]:
        """The findings that are more than a note, in words."""
        return warnings_of(self.findings)

    def having(self, trained: Mapping[str, CertifiedVote]) -> Self:
        """The same run, with the votes of methods that were trained for it."""
        return replace(self, trained={**self.trained, **trained}) if trained else self

    def head(self, voters: int) -> Self:
        """The run of the first voters alone, under a prior of their own."""
        if voters == self.votes.n_voters:
            return self
        has_prior = self.prior is not None and self.prior[:voters].any()
        return replace(
            self,
            record=self.record.head(voters),
            settings=self.settings and replace(self.settings, n_voters=voters),
            trained={},
            prior=self.prior[:voters] if has_prior else None,
        )

    def context_dict(self) -> dict[str, Any]:
        """The data and the settings, in plain values."""
        votes, test = self.votes, self.test_votes
        described = self.data.to_dict() if self.data else self._votes_dict
        return {
            "data": {
                **described,
                "train_rows": self.training_rows,
                "test_rows": test.n_rows if test else 0,
                "unlabelled_rows": len(votes.unlabelled_codes),
            },
            "settings": {**(asdict(self.settings) if self.settings else {}), "delta": self.delta},
            "findings": [finding.to_dict() for finding in self.findings],
            "warnings": self.warnings,
            "voters": list(votes.names),
        }

    @cached_property
    def _votes_dict(self) -> dict[str, Any]:
        votes = self.votes
        return {
            "rows": votes.n_rows,
            "classes": list(map(json_value, votes.classes.tolist())),
            "notes": self.record.notes,
            "sha256": votes.digest,
        }
