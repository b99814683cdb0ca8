"""`Evidence`: all that a bound may read."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from mvbounds.theory.bounds.kl import kl_divergence
from mvbounds.theory.bounds.projection import shifted
from mvbounds.theory.votes.pairs import Floats, times
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import check_weights

T = TypeVar("T")
COUNTS = ("rows", "pair_rows", "disagreement_rows", "whole_rows")
WHOLE_ROW_RATES, MARGIN_RATES = "whole rows", "margin"  # what the built-in bounds `measure`
_ABSENT: Any = None


@dataclass(frozen=True)
class Evidence:
    """What the scored rows say about one set of weights.

    Attributes
    ----------
    gibbs, tandem, split : float
        How often one voter errs (g), both of a pair err (t), and exactly one of a pair errs (s),
        for voters drawn by weight.
    same_wrong : float
        How often both of such a pair name the same wrong class (a). With two classes it is t.
    kl : float
        The divergence of the weights from the prior.
    rows, pair_rows : float
        The fewest rows that score a voter (n), and a pair of voters (m).
    weights, prior : ndarray
        One weight for each voter.
    votes : Votes
        Every prediction and label. A saved model does not keep them.

    Examples
    --------
    >>> votes = mvbounds.Votes([[0, 1], [1, 1]], [0, 1])
    >>> mvbounds.certify(votes, "uniform").moments.gibbs
    0.25
    """

    gibbs: float
    tandem: float
    split: float
    kl: float
    rows: float
    pair_rows: float
    # s and m again, with unlabelled rows joined in. None and 0 unless there are two classes.
    disagreement: float | None = None
    disagreement_rows: float = 0
    whole_rows: float = 0  # those on which every voter is scored
    weights: Floats = field(default=_ABSENT, repr=False, compare=False)
    prior: Floats = field(default=_ABSENT, repr=False, compare=False)
    votes: Votes = field(default=_ABSENT, repr=False, compare=False)
    measured: dict[str, Any] = field(default=_ABSENT, repr=False, compare=False)
    same_wrong: float = math.nan  # as `tandem`, unless it is given
    withheld: str = field(default="", repr=False)  # why no bound may be drawn from it

    def __post_init__(self) -> None:
        if math.isnan(self.same_wrong):
            object.__setattr__(self, "same_wrong", self.tandem)

    @classmethod
    def of(cls, votes: Votes, weights: Floats, prior: Floats | None = None) -> "Evidence":
        """Average the votes' statistics. Voters with a prior of zero have no part in them."""
        statistics, counted = votes.statistics, weights
        if prior is not None and not prior.all():
            statistics, counted = statistics.take(np.flatnonzero(prior)), weights[prior > 0]
        errors, pooled = statistics.errors, statistics.pooled

        def mean(values: Floats) -> float:
            return min(1.0, float((values * counted).sum()))

        return cls(
            gibbs=mean(errors.loss),
            tandem=mean(times(errors.tandem, counted)),
            split=mean(times(errors.split, counted)),
            kl=kl_divergence(weights, prior),
            rows=errors.rows,
            pair_rows=errors.pair_rows,
            disagreement=mean(times(pooled.split, counted)) if pooled else None,
            disagreement_rows=pooled.pair_rows if pooled else 0,
            whole_rows=len(votes.whole_rows(prior)),
            weights=weights,
            prior=check_weights(np.ones(len(weights)), len(weights)) if prior is None else prior,
            votes=votes,
            measured={},
            same_wrong=mean(times(statistics.same_wrong, counted)),
        )

    def measure(self, name: str, rates: Callable[["Evidence"], T]) -> T:
        """`rates(self)`, computed once and kept, so that a bound outlives the votes."""
        if name not in self.measured:
            self.measured[name] = rates(self)
        return self.measured[name]

    def scaled(self, factor: float) -> "Evidence":
        """The same rates on `factor` times the rows. With infinity, each bound is its oracle."""
        counts = {name: count * factor for name in COUNTS if (count := getattr(self, name))}
        return replace(self, **counts)

    def shifted(self, shift: float, gibbs_shift: float) -> "Evidence":
        """The rates so many standard errors higher, or lower, allowing for the weights' choice."""
        gibbs = shifted(self.gibbs, self.rows, gibbs_shift, self.kl)
        both, same = (
            shifted(rate, self.pair_rows, shift, 2 * self.kl)
            for rate in (self.tandem, self.same_wrong)
        )
        tandem = min(max(both, gibbs**2), gibbs)
        split = 2 * (gibbs - tandem)
        measured = dict(self.measured or {})
        for name in measured.keys() & {WHOLE_ROW_RATES, MARGIN_RATES}:
            measured[name] = [shifted(r, self.whole_rows, shift, self.kl) for r in measured[name]]
        return replace(
            self,
            gibbs=gibbs,
            tandem=tandem,
            split=split,
            disagreement=None if self.disagreement is None else split,
            same_wrong=tandem if same == both else min(same, tandem),
            measured=measured,
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"votes": None}
