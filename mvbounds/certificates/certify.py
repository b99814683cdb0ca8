"""`certify`: from votes to weights and their bounds."""

from collections.abc import Iterable
from dataclasses import replace

from numpy.typing import ArrayLike

from mvbounds.certificates.kinds import WeightedCertificate
from mvbounds.checks.finding import announce, refuse
from mvbounds.exceptions import InputError, check_delta, own_errors
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.proofs.weighted import CUSTOM
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.table import Votes
from mvbounds.theory.votes.tally import check_weights
from mvbounds.theory.weights.priors import check_prior
from mvbounds.theory.weights.weightings import find_weights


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
    delta, prior, own = check_delta(delta), check_prior(prior, votes.names), checked_bounds(bounds)
    if isinstance(weighting, BoundRule):
        own, weighting = checked_bounds([*own, weighting]), weighting.id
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
    reason = scope.withheld.facts if scope.withheld else ""
    evidence = replace(Evidence.of(votes, weights, prior), withheld=reason)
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
