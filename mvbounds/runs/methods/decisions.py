"""`Defer` and `Flag`: methods that put a threshold on a fixed vote, to meet a target."""

from abc import abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds import text
from mvbounds.certificates.kinds import DecisionCertificate, DeferCertificate, FlagCertificate
from mvbounds.datasets.given_test import places_among
from mvbounds.exceptions import InputError, check_share
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.blend import BLEND
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.runs.methods.method import Method, TrainingMethod
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.theory.proofs.decision import Decide
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Answers, Ballots, DecisionRule
from mvbounds.theory.votes.scope import Scope


class DecisionMethod(Method):
    """It builds on the blended vote or, for votes that came without a table, on a weighted one."""

    @abstractmethod
    def certificate_of(self, decide: Decide, labels: Codes, **facts: Any) -> DecisionCertificate:
        """From any fixed predictor's answers on held-out rows."""

    @property
    @abstractmethod
    def target(self) -> float:
        """It picks a point of the curve, and has no other part in it."""

    @property
    def without_target(self) -> Hashable:
        return self.id

    @classmethod
    def why_not(cls, run: TrainedRun) -> str:
        if run.data or run.test_votes or run.has_whole_rows:
            return ""
        return (
            f"A rule to {cls.id} needs held-out rows, on which the whole vote is counted. Give "
            "test votes, or votes of every voter on rows that none of them trained on."
        )

    def trainings(self, run: TrainedRun) -> tuple[TrainingMethod, ...]:
        return BLEND.trainings(run) if run.data else ()

    def certified(self, run: TrainedRun) -> CertifiedVote:
        """It is quick to make, and not remembered, since a user may try any number of targets."""
        if reason := self.why_not(run):
            raise InputError(reason)
        return self.certify(run)

    def certify(self, run: TrainedRun) -> CertifiedVote:
        vote, ballots, labels, scope = _counted(run)
        plain = vote.certificate

        @lru_cache(1)  # the chosen rule is asked for twice
        def decide(rule: DecisionRule) -> Answers:
            return rule.count(ballots, plain.weights, len(plain.classes))

        count = partial(
            self.certificate_of,
            decide,
            labels,
            classes=plain.classes,
            delta=run.delta,
            scope=scope,
            weights=plain.weights,
            names=plain.names,
            columns=np.arange(len(run.data.classes)) if run.data else None,
        )
        curve = run.remember(("curve", self.without_target), count)
        certificate = replace(curve, target=self.target).counted_with(decide, labels)
        return replace(
            vote,
            method=self.id,
            label=f"{vote.label} with a rule to {self.id}",
            certificate=certificate,
            test_answers=vote.test_answers and decide(certificate.rule),
            rows_given_up=len(labels),
        )


def _counted(run: TrainedRun) -> tuple[CertifiedVote, Ballots, Codes, Scope]:
    """The vote under a rule, what it says on rows that had no part in it, and their labels."""
    if run.data:
        vote = BLEND.certified(run)
        assert vote.test_scores is not None and vote.test_labels is not None
        return vote, Ballots.of_scores(vote.test_scores), vote.test_labels, vote.certificate.scope
    if test := run.test_votes:
        vote = replace(HOLDOUT.certified(run), label="TND weights")
        return vote, Ballots(test.codes), test.label_codes, vote.certificate.scope
    vote = Weighted.of(run, "uniform" if run.prior is None else "prior").certified(run)
    rows = run.votes.whole_rows(run.prior)
    labels = run.votes.label_codes[rows]
    scope = vote.certificate.scope.with_baseline(run.votes.classes, labels)
    # A voter without weight need not be scored, and any class may stand for its vote.
    return vote, Ballots(run.votes.codes[rows].clip(min=0)), labels, scope


@dataclass(frozen=True)
class Defer(DecisionMethod):
    """Answer only where the vote is sure enough, and leave the other cases to a person.

    It is a method, so `result.certificate`, `result.model` and `certify_model` all take it. It
    answers as many cases as it can while the limit on the error among them meets the target.

    Parameters
    ----------
    max_error : float
        The greatest share of its answers that may be wrong, such as 0.02.

    Examples
    --------
    >>> result = mvbounds.run("digits", n_voters=30)
    >>> result.certificate(mvbounds.Defer(max_error=0.03)).guarantee.value <= 0.03
    True
    """

    max_error: float

    id = "defer"
    label = "Defer"
    summary = "The vote answers only where it is sure enough, and leaves the rest to a person."

    def __post_init__(self) -> None:
        object.__setattr__(self, "max_error", check_share(self.max_error, "The greatest error"))

    def certificate_of(self, decide: Decide, labels: Codes, **facts: Any) -> DecisionCertificate:
        return DeferCertificate.of(decide, labels, target=self.max_error, **facts)

    @property
    def target(self) -> float:
        return self.max_error

    @property
    def title(self) -> str:
        return f"Defer to {text.percent(self.max_error)} (among answers)"

    @property
    def arguments(self) -> str:
        return f"mvbounds.Defer({self.max_error!r})"


@dataclass(frozen=True)
class Flag(DecisionMethod):
    """Lower the bar for one class, so that few of its cases are missed.

    It is a method, so `result.certificate`, `result.model` and `certify_model` all take it. It
    flags as few cases as it can while the limit on the missed share meets the target.

    Parameters
    ----------
    flagged_class : object
        The class to catch, such as "Yes".
    max_missed : float
        The greatest share of that class that may be missed, such as 0.2.

    Examples
    --------
    >>> result = mvbounds.run("moons", n_voters=30)
    >>> result.certificate(mvbounds.Flag(1, max_missed=0.2)).guarantee.value <= 0.2
    True
    """

    flagged_class: Any
    max_missed: float

    id = "flag"
    label = "Flag"
    summary = "The vote says one class even where that is not its likeliest, to miss few of it."

    def __post_init__(self) -> None:
        if np.ndim(self.flagged_class) or self.flagged_class is None:
            raise InputError(f"Flag takes one class, such as “Yes”, not {self.flagged_class!r}.")
        plain = text.json_value(np.asarray(self.flagged_class).tolist())
        object.__setattr__(self, "flagged_class", plain)
        share = check_share(self.max_missed, "The greatest missed share")
        object.__setattr__(self, "max_missed", share)

    def certify(self, run: TrainedRun) -> CertifiedVote:
        if run.data:  # a test file may have further classes, which no voter can say
            self.code_among(run.data.classes)
        return super().certify(run)

    def certificate_of(self, decide: Decide, labels: Codes, **facts: Any) -> DecisionCertificate:
        code = self.code_among(facts["classes"])
        return FlagCertificate.of(decide, labels, code, target=self.max_missed, **facts)

    def code_among(self, classes: NDArray[Any]) -> int:
        try:
            return int(places_among([self.flagged_class], classes)[0])
        except InputError:
            raise InputError(
                f"There is no class {text.quoted(self.flagged_class)} to flag. The classes are "
                f"{text.listing(classes, 20)}."
            ) from None

    @property
    def target(self) -> float:
        return self.max_missed

    @property
    def without_target(self) -> Hashable:
        return self.id, repr(self.flagged_class)

    @property
    def title(self) -> str:
        name = text.quoted(self.flagged_class)
        return f"Flag {name} to {text.percent(self.max_missed)} (share of it missed)"

    @property
    def arguments(self) -> str:
        return f"mvbounds.Flag({self.flagged_class!r}, {self.max_missed!r})"


DECISIONS: dict[str, type[DecisionMethod]] = {Defer.id: Defer, Flag.id: Flag}
