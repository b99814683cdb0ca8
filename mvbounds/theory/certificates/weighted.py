"""`certify`: from votes to weights and their bounds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.exceptions import InputError, check_delta
from mvbounds.theory.bounds.catalog import BOUNDS, Bound, evaluate, tightest
from mvbounds.theory.bounds.evidence import Moments
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.codes import encode_predictions
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes, check_predictions
from mvbounds.theory.votes.tally import check_weights, hard_vote
from mvbounds.theory.weights.solvers import Search
from mvbounds.theory.weights.weightings import WEIGHTINGS, find_weights

CUSTOM = "custom"


@dataclass(frozen=True, eq=False)
class Certificate:
    """Weights, and what can be guaranteed about the hard vote that uses them."""

    weighting: str
    delta: float
    weights: Floats = field(repr=False)
    names: tuple[str, ...] = field(repr=False)
    moments: Moments
    search: Search | None = field(repr=False)
    scope: Scope = field(default=Scope(), repr=False)

    @cached_property
    def bounds(self) -> dict[str, Bound]:
        """Every bound, by id. Each holds on its own: use `tightest` to pick among them."""
        return {i: evaluate(i, self.moments, self.delta) for i in BOUNDS}

    @property
    def guarantee(self) -> Bound:
        """The weighting's own bound, which is TND for uniform and custom weights."""
        bound_id = "tnd" if self.weighting == CUSTOM else WEIGHTINGS[self.weighting].bound
        return evaluate(bound_id, self.moments, self.delta)

    @property
    def statement(self) -> str:
        """The guarantee in words, with what it is about."""
        return self.scope.statement(self.guarantee, self.delta)

    @property
    def warnings(self) -> list[str]:
        """Doubts about the guarantee."""
        return list(self.scope.warnings)

    @property
    def effective_voters(self) -> float:
        """exp(entropy of the weights): M for uniform weights, 1 for a single voter."""
        return len(self.weights) * math.exp(-self.moments.kl)

    def tightest(self, bound_ids: Iterable[str] = tuple(BOUNDS)) -> Bound:
        """The least of the named bounds, with δ split among those that apply."""
        return tightest(bound_ids, self.moments, self.delta)

    def predict(self, predictions: ArrayLike) -> NDArray[Any]:
        """The certified vote on new rows, from each voter's predicted class (rows × voters)."""
        predictions = by_voter(predictions, self.names, "predictions")
        table = check_predictions(predictions, len(self.weights))
        classes, codes = encode_predictions(table, None, ())
        return classes[hard_vote(codes, self.weights, len(classes))]

    def to_frame(self) -> pd.DataFrame:
        """One row per bound."""
        rows = [(b.id, b.label, b.value, b.status, b.reason) for b in self.bounds.values()]
        return pd.DataFrame(rows, columns=["bound", "label", "value", "status", "reason"])

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        moments, search, guarantee = self.moments, self.search, self.guarantee
        return {
            "weighting": self.weighting,
            "delta": self.delta,
            "guarantee": {"bound": guarantee.id, "value": guarantee.value},
            "statement": self.statement,
            **self.scope.to_dict(),
            "weights": self.weights.tolist(),
            "bounds": {i: bound.value for i, bound in self.bounds.items()},
            "reasons": {i: bound.reason for i, bound in self.bounds.items() if bound.reason},
            "moments": {
                "g": moments.gibbs if moments.rows else None,
                "t": moments.tandem if moments.pair_rows else None,
                "s": moments.split if moments.pair_rows else None,
                "kl": moments.kl,
                "n": moments.rows,
                "m": moments.pair_rows,
                "s_pooled": moments.disagreement if moments.disagreement_rows else None,
                "m_pooled": moments.disagreement_rows or None,
            },
            "search": search
            and {"lambda": search.lam, "value": search.value, "converged": search.converged},
        }


def certify(votes: Votes, weighting: str | ArrayLike = "tnd", delta: float = 0.05) -> Certificate:
    """Weight the voters and bound the true error of their vote.

    `weighting` is a weighting's id, or one weight per voter, which a Series or a dictionary gives
    by name. The bounds hold for all weights at once, so the weights may be chosen by looking at
    these very votes.
    """
    if not isinstance(votes, Votes):
        raise InputError("certify takes Votes: make them with Votes(predictions, labels).")
    certificate = certify_quietly(votes, weighting, delta)
    certificate.scope.warn()
    return certificate


def certify_quietly(votes: Votes, weighting: str | ArrayLike, delta: float) -> Certificate:
    """`certify` for callers that show the certificate's warnings themselves."""
    delta = check_delta(delta)
    found: ArrayLike
    if isinstance(weighting, str):
        name, (found, search) = weighting, find_weights(weighting, votes.statistics, delta)
    else:
        name, found, search = CUSTOM, by_voter(weighting, votes.names, "weights"), None
    weights = check_weights(found, votes.n_voters)
    moments = Moments.of(votes.statistics, weights)
    scope = votes.scope.with_baseline(votes.classes, votes.label_codes).with_warnings(
        votes.warnings
    )
    return Certificate(name, delta, weights, votes.names, moments, search, scope)


def statement(bound: Bound, delta: float) -> str:
    """A bound in plain words."""
    return Scope().promise(bound, delta)
