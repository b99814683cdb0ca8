"""`certify`: from votes to weights and their bounds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mvbounds import text
from mvbounds.caching import cached_property
from mvbounds.checks.finding import announce, refuse
from mvbounds.exceptions import InputError, as_list, check_delta, choose, own_errors
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.catalog import QUOTED_BOUNDS
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import kl_divergence
from mvbounds.theory.bounds.own import own_rules, with_own, without_formula
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.bounds.whole_rows import DIRECT
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.confusion import scored_confusion
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import check_weights
from mvbounds.theory.weights.priors import check_prior
from mvbounds.theory.weights.solvers import Search
from mvbounds.theory.weights.weightings import find_weights, weightings_with

CUSTOM = "custom"


@dataclass(frozen=True, eq=False, repr=False)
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
    classes: NDArray[Any] | None = field(default=None, repr=False)
    all_rows: int = field(default=0, repr=False)
    quoted: str | None = field(default=None, repr=False)  # in place of the weighting's own bound
    delta_parts: int = field(default=1, repr=False)
    own: tuple[BoundRule, ...] = field(default=(), repr=False)
    measured_on = "the scored rows, each by the voters that never saw it"

    @cached_property
    def bounds(self) -> dict[str, Bound]:
        """Every bound, by id. Each holds on its own: use `tightest` to pick among them."""
        return {i: rule.evaluate(self.moments, self.delta) for i, rule in self.rules.items()}

    @property
    def scored_rows(self) -> int:
        return int(getattr(self.moments, self._bound_rule.count))

    @property
    def n_rows(self) -> int:
        return self.all_rows or int(self.moments.rows)

    @property
    def may_be_chance(self) -> bool:
        return self._bound_rule.may_be_chance(self.moments, self.delta)

    @property
    def counts_whole_vote(self) -> bool:
        return self.moments.whole_rows >= self.n_rows

    @property
    def is_proved(self) -> bool:
        return not self._bound_rule.is_own

    @property
    def counts_own_mistakes(self) -> bool:
        return self._bound_rule is DIRECT

    def quoting(self, bound_ids: Iterable[str] | None) -> Self:
        ids = QUOTED_BOUNDS if bound_ids is None else as_list(bound_ids)
        named = list(dict.fromkeys(choose(self.rules, i, "bound") for i in ids))
        rules = [rule for rule in named if not rule.why_not(self.moments)]
        if not rules:
            raise InputError("Name at least one bound that applies to these votes.")
        # Whether the direct bound applies depends on the weights, and the count must not.
        has_whole_rows = self.moments.whole_rows > 0
        counted = [r for r in named if r in rules or (has_whole_rows and r.count == "whole_rows")]
        delta_parts = self.delta_parts * len(counted)
        best = min(rules, key=lambda rule: rule.capped(self.moments, self.delta / delta_parts)[0])
        return replace(self, quoted=best.id, delta_parts=delta_parts)

    @property
    def _bound_rule(self) -> BoundRule:
        """The weighting's own bound, which is TND for uniform and custom weights."""
        weighting = weightings_with(self.own).get(self.weighting)
        return self.rules[self.quoted or (weighting.bound if weighting else "tnd")]

    @property
    def rules(self) -> dict[str, BoundRule]:
        """The built-in bounds and the user's own, by id."""
        return with_own(self.own)

    @property
    def context(self) -> str:
        if self.is_proved:
            return super().context
        label = text.quoted(self._bound_rule.label)
        return f"It rests on {label}, which mvbounds has not proved. {super().context}"

    def __getstate__(self) -> dict[str, Any]:
        """A user's formula is code, which a pickle leaves behind. Its values stay."""
        return super().__getstate__() | {"own": tuple(without_formula(rule) for rule in self.own)}

    def recount(self) -> None:
        """Only the direct bound is such a limit. Its limits by class would need the votes."""
        stored = vars(self).get("bounds", {})
        if DIRECT.id in stored and stored[DIRECT.id].status == "ok":
            stored[DIRECT.id] = DIRECT.evaluate(self.moments, self.delta)
            if self._bound_rule is DIRECT:
                vars(self).pop("guarantee", None)

    def _bound(self, delta: float) -> Bound:
        return self._bound_rule.evaluate(self.moments, delta)

    def _projected(self, growth: float, delta: float) -> float:
        if math.isinf(growth):
            return self._bound_rule.oracle(self.moments)
        if self.scored_rows * growth < 1:
            return 1.0
        return self._bound_rule.capped(self.moments.scaled(growth), delta)[0]

    def _confusion(self) -> NDArray[np.int64]:
        votes = self.moments.votes
        return scored_confusion(votes.codes, votes.label_codes, self.weights, len(votes.classes))

    def _class_limits(self, delta: float) -> list[float]:
        rule, prior = self._bound_rule, self.moments.prior
        limits = (
            rule.value(Evidence.of(votes, self.weights, prior), delta)
            for votes in self.moments.votes.by_class()
        )
        return [1.0 if limit is None else limit for limit in limits]

    @property
    def effective_voters(self) -> float:
        """exp(entropy of the weights): M for uniform weights, 1 for a single voter."""
        return len(self.weights) * math.exp(-kl_divergence(self.weights))

    def figures(self) -> dict[str, float | None]:
        moments = {key: self._moments_dict()[key] for key in ("g", "t", "s", "kl", "n", "m")}
        values = {i: rule.value(self.moments, self.delta) for i, rule in self.rules.items()}
        return values | moments | {"effective_voters": self.effective_voters}

    def _moments_dict(self) -> dict[str, float | None]:
        moments = self.moments
        return {
            "g": moments.gibbs if moments.rows else None,
            "t": moments.tandem if moments.pair_rows else None,
            "s": moments.split if moments.pair_rows else None,
            "a": moments.same_wrong if moments.pair_rows else None,
            "kl": moments.kl,
            "n": moments.rows,
            "m": moments.pair_rows,
            "s_pooled": moments.disagreement if moments.disagreement_rows else None,
            "m_pooled": moments.disagreement_rows or None,
        }

    def to_dict(self) -> dict[str, Any]:
        search, prior = self.search, self.moments.prior
        return {
            "weighting": self.weighting,
            **super().to_dict(),
            "moments": self._moments_dict(),
            "prior": None if prior is None or prior.min() == prior.max() else prior.tolist(),
            "own_bounds": {rule.id: rule.label for rule in self.own},
            "search": search
            and {
                "lambda": None if math.isnan(search.lam) else search.lam,
                "value": search.value,
                "converged": search.converged,
            },
        }


@own_errors
def certify(
    votes: Votes,
    weighting: str | BoundRule | ArrayLike = "tnd",
    delta: float = 0.05,
    *,
    prior: ArrayLike | None = None,
    bounds: Iterable[BoundRule] = (),
) -> WeightedCertificate:
    """Weight the voters, and bound the true error of their vote.

    The bounds hold for all weights at once, so the weights may be chosen on these very votes.

    Parameters
    ----------
    votes : Votes
        The voters' predictions on rows that they did not train on.
    weighting : str, BoundRule or array-like, default "tnd"
        A weighting's id, your own bound to minimise, or one weight per voter. A Series or a
        dictionary goes by name.
    delta : float, default 0.05
        The chance that a bound fails.
    prior : array-like, optional
        One weight per voter, fixed before these rows were seen. Zero removes a voter.
    bounds : iterable of BoundRule, optional
        Your own bounds, to stand beside the built-in ones.

    Returns
    -------
    WeightedCertificate
        The weights and their bounds.

    Warns
    -----
    GuaranteeWarning
        If a check repaired the votes, or withheld their guarantee.

    Examples
    --------
    >>> labels = np.arange(1000) % 2
    >>> wrong = np.random.default_rng(0).random((1000, 5)) < 0.05
    >>> mvbounds.certify(mvbounds.Votes(labels[:, None] ^ wrong, labels)).guarantee.value < 0.15
    True
    """
    if not isinstance(votes, Votes):
        raise InputError("certify takes Votes: make them with Votes(predictions, labels).")
    certificate = certify_quietly(votes, weighting, delta, prior, bounds)
    announce(certificate.scope.findings, 3)
    return certificate


def certify_quietly(
    votes: Votes,
    weighting: str | BoundRule | ArrayLike,
    delta: float,
    prior: ArrayLike | None = None,
    bounds: Iterable[BoundRule] = (),
) -> WeightedCertificate:
    """`certify` for callers that show the certificate's warnings themselves."""
    delta, prior, own = check_delta(delta), check_prior(prior, votes.names), own_rules(bounds)
    if isinstance(weighting, BoundRule):
        own, weighting = own_rules([*own, weighting]), weighting.id
    refuse(votes.findings)
    found: ArrayLike
    if isinstance(weighting, str):
        name, (found, search) = weighting, find_weights(weighting, votes, delta, prior, own)
    else:
        name, found, search = CUSTOM, by_voter(weighting, votes.names, "weights"), None
    weights = check_weights(found, votes.n_voters)
    scope = votes.scope.with_baseline(votes.classes, votes.label_codes).with_findings(
        votes.findings
    )
    evidence = replace(Evidence.of(votes, weights, prior), withheld=scope.withheld)
    return WeightedCertificate(
        name,
        delta,
        weights,
        votes.names,
        evidence,
        None if scope.withheld else search,  # its values are bounds too
        scope,
        votes.classes,
        votes.n_rows,
        own=own,
    )
