"""`certify`: from votes to weights and their bounds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike, NDArray

from mvbounds.exceptions import InputError, check_delta, choose, own_errors
from mvbounds.theory.bounds import BOUNDS, Bound, Evidence, kl_divergence, least_of
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes import (
    Floats,
    Votes,
    by_voter,
    check_predictions,
    check_weights,
    encode_predictions,
    hard_vote,
)
from mvbounds.theory.weights import WEIGHTINGS, Search, find_weights

CUSTOM = "custom"


@dataclass(frozen=True, eq=False)
class WeightedCertificate(Certificate):
    """Weights, and the PAC-Bayes bounds on the hard vote that uses them.

    Attributes
    ----------
    weighting : str
        The weighting's id, or "custom" for weights that were given.
    names : tuple of str
        The voters, in the order of `weights`.
    effective_voters : float
        exp(entropy of the weights): M for uniform weights, 1 for a single voter.
    moments : Evidence
        What the bounds rest on.
    search : Search or None
        How the weights were found, if a search ran.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=10).certificate("fo")
    >>> certificate.guarantee.id, certificate.bounds["tnd"].status
    ('fo', 'ok')
    """

    weighting: str
    delta: float
    weights: Floats = field(repr=False)
    names: tuple[str, ...] = field(repr=False)
    moments: Evidence
    search: Search | None = field(repr=False)
    scope: Scope = field(default=Scope(), repr=False)

    @cached_property
    def bounds(self) -> dict[str, Bound]:
        """Every bound, by id. Each holds on its own: use `tightest` to pick among them."""
        return {i: rule.evaluate(self.moments, self.delta) for i, rule in BOUNDS.items()}

    @property
    def guarantee(self) -> Bound:
        """The weighting's own bound, which is TND for uniform and custom weights."""
        bound_id = "tnd" if self.weighting == CUSTOM else WEIGHTINGS[self.weighting].bound
        return BOUNDS[bound_id].evaluate(self.moments, self.delta)

    @property
    def scored_rows(self) -> int:
        return int(getattr(self.moments, BOUNDS[self.guarantee.id].count))

    @property
    def effective_voters(self) -> float:
        """exp(entropy of the weights): M for uniform weights, 1 for a single voter."""
        return len(self.weights) * math.exp(-kl_divergence(self.weights))

    def tightest(self, bound_ids: Iterable[str] | None = None) -> Bound:
        """Pick the least of several bounds, with δ split among those that apply.

        Parameters
        ----------
        bound_ids : iterable of str, optional
            The bounds to pick from, fixed before the votes are seen. By default, all.

        Returns
        -------
        Bound
            The least one. Its label says how δ was split.

        Examples
        --------
        >>> mvbounds.run("moons", n_voters=10).certificate().tightest(["fo", "tnd"]).label
        'FO, the tightest of 2 at δ/2 each'
        """
        named = BOUNDS if bound_ids is None else bound_ids
        named = [named] if isinstance(named, str) or not isinstance(named, Iterable) else named
        rules = dict.fromkeys(choose(BOUNDS, i, "bound") for i in named)
        return least_of(rules, self.moments, self.delta)

    def predict(self, predictions: ArrayLike) -> NDArray[Any]:
        """Take the certified vote.

        Parameters
        ----------
        predictions : array-like of shape (rows, voters)
            Each voter's class on new rows. A DataFrame's columns are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            The class with the most weight, or the first of a tie in sorted order.

        Examples
        --------
        >>> votes = mvbounds.Votes([["a", "b"], ["b", "b"]], ["a", "b"])
        >>> mvbounds.certify(votes, [3, 1]).predict([["b", "a"]]).tolist()
        ['b']
        """
        predictions = by_voter(predictions, self.names, "predictions")
        table = check_predictions(predictions, len(self.weights))
        classes, codes = encode_predictions(table, None, ())
        return classes[hard_vote(codes, self.weights, len(classes))]

    def to_dict(self) -> dict[str, Any]:
        moments, search = self.moments, self.search
        return {
            "weighting": self.weighting,
            **super().to_dict(),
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

    def __getstate__(self) -> dict[str, Any]:
        _ = self.bounds  # they may need the votes, which the evidence leaves behind
        return vars(self)


@own_errors
def certify(
    votes: Votes, weighting: str | ArrayLike = "tnd", delta: float = 0.05
) -> WeightedCertificate:
    """Weight the voters, and bound the true error of their vote.

    The bounds hold for all weights at once, so the weights may be chosen on these very votes.

    Parameters
    ----------
    votes : Votes
        The voters' predictions on rows that they did not train on.
    weighting : str or array-like, default "tnd"
        A weighting's id, or one weight per voter. A Series or a dictionary goes by name.
    delta : float, default 0.05
        The chance that a bound fails.

    Returns
    -------
    WeightedCertificate
        The weights and their bounds.

    Warns
    -----
    GuaranteeWarning
        If the votes seem to break an assumption of the bounds.

    Examples
    --------
    >>> labels = np.arange(1000) % 2
    >>> wrong = np.random.default_rng(0).random((1000, 5)) < 0.05
    >>> mvbounds.certify(mvbounds.Votes(labels[:, None] ^ wrong, labels)).guarantee.value < 0.15
    True
    """
    if not isinstance(votes, Votes):
        raise InputError("certify takes Votes: make them with Votes(predictions, labels).")
    certificate = certify_quietly(votes, weighting, delta)
    certificate.scope.warn(3)
    return certificate


def certify_quietly(
    votes: Votes, weighting: str | ArrayLike, delta: float, prior: Floats | None = None
) -> WeightedCertificate:
    """`certify` for callers that show the certificate's warnings themselves."""
    delta = check_delta(delta)
    found: ArrayLike
    if isinstance(weighting, str):
        name, (found, search) = weighting, find_weights(weighting, votes, delta, prior)
    else:
        name, found, search = CUSTOM, by_voter(weighting, votes.names, "weights"), None
    weights = check_weights(found, votes.n_voters)
    scope = votes.scope.with_baseline(votes.classes, votes.label_codes)
    evidence = Evidence.of(votes, weights, prior)
    return WeightedCertificate(
        name, delta, weights, votes.names, evidence, search, scope.with_warnings(votes.warnings)
    )
