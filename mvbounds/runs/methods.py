"""The methods: each makes one certified vote from a result."""

from dataclasses import replace
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from mvbounds.exceptions import InputError
from mvbounds.runs.certified_vote import CertifiedVote, Regrowth
from mvbounds.theory import (
    WHOLE_ROW_BOUNDS,
    BoundRule,
    HoldOutCertificate,
    certify_quietly,
    confusion_of,
    weightings_with,
)

if TYPE_CHECKING:
    from mvbounds.runs.result import Result

Method = str | BoundRule | ArrayLike  # an id, a user's bound to minimise, or one weight per voter


def weighted_vote(result: "Result", weighting: Method) -> CertifiedVote:
    """The run's voters, under a weighting or under the weights given."""
    certificate, test = (
        certify_quietly(result.votes, weighting, result.delta, result.prior, result.own),
        result.test_votes,
    )
    named = weightings_with(certificate.own).get(certificate.weighting)
    label = named.label if named else "Custom"
    labels, predicted = (test.label_codes, test.vote(certificate.weights)) if test else (None, None)
    grow = None
    if result.data and result.settings:
        from mvbounds.runs.regrowing import bagged_voters  # votes alone need no scikit-learn

        grow = Regrowth(result.data, result.settings, bagged_voters)
    return CertifiedVote(
        certificate.weighting, f"{label} weights", certificate, labels, predicted, grow
    )


def _cross_fit_vote(result: "Result") -> CertifiedVote:
    if result.cross_fit:
        return result.cross_fit.recertified(delta=result.delta)
    if not result.data or not result.settings:
        raise InputError("The cross-fit vote needs a table to train on, and these are votes.")
    from mvbounds.runs.cross_fitting import run_cross_fit

    return run_cross_fit(result.data, result.settings, result.delta, result.n_jobs)


def _holdout_vote(result: "Result") -> CertifiedVote:
    """The test rows have no part in the TND weights, so counting mistakes on them is valid."""
    vote, test = result.vote("tnd"), result.test_votes
    if not test or vote.test_predictions is None:
        raise InputError(
            "The hold-out bound needs test rows. Set a test share above 0, or give test votes."
        )
    counts = confusion_of(test.label_codes, vote.test_predictions, len(test.classes))
    weighted = vote.certificate
    scope = replace(weighted.scope, rows_given_apart=not result.data or bool(result.data.test))
    certificate = HoldOutCertificate(
        counts, test.classes, result.delta, scope, weighted.weights, weighted.names
    )
    label = "TND weights, counted on the test rows"
    return replace(vote, method="holdout", label=label, certificate=certificate)


def contenders(result: "Result") -> list[CertifiedVote]:
    """The votes that "tightest" picks from, each at its share of δ. No label decides which."""
    applies = {
        "holdout": result.test_votes,
        "cross_fit": result.data or result.cross_fit,
        "tnd": True,
    }
    votes = [result.vote(method) for method, needed in applies.items() if needed]
    if result.has_whole_rows:
        fixed = "uniform" if result.prior is None else "prior"
        votes += [result.vote(fixed, quote=[bound]) for bound in WHOLE_ROW_BOUNDS]
    return [vote.recertified(shares=len(votes)) for vote in votes]


def _tightest_vote(result: "Result") -> CertifiedVote:
    return min(contenders(result), key=lambda vote: vote.certificate.guarantee.value or 0)


# The methods that are not weightings.
METHODS = {"cross_fit": _cross_fit_vote, "holdout": _holdout_vote, "tightest": _tightest_vote}
