"""The run's own voters, under a weighting or under weights that are given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mvbounds.certificates.certify import certify_quietly
from mvbounds.exceptions import as_list, choose
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.method import Method
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.proofs.weighted import CUSTOM
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.tally import check_weights


@dataclass(frozen=True)
class Weighted(Method):
    """With `quote`, the guarantee is the least of those bounds, and not the weighting's own."""

    id: str
    label: str
    weighting: str | BoundRule | tuple[float, ...]
    quote: tuple[str, ...] | None = None

    @classmethod
    def of(cls, run: TrainedRun, weighting: Any, quote: Iterable[str] | None = None) -> "Weighted":
        """From a weighting's id, a user's bound to minimise, or one weight per voter."""
        quoted = None if quote is None else tuple(map(str, as_list(quote)))
        if isinstance(weighting, str):
            label = choose(run.all_weightings, weighting, "weighting").label
            return cls(weighting, label, weighting, quoted)
        if isinstance(weighting, BoundRule):
            [formula] = checked_bounds(weighting)
            return cls(formula.id, formula.label, formula, quoted)
        weights = by_voter(weighting, run.votes.names, "weights")
        check_weights(weights, run.votes.n_voters)
        return cls(CUSTOM, "Custom", tuple(np.asarray(weights, float).tolist()), quoted)

    def certified(self, run: TrainedRun) -> CertifiedVote:
        """Given weights are not remembered, since a program may try any number of them."""
        return self.certify(run) if self.id == CUSTOM else super().certified(run)

    def certify(self, run: TrainedRun) -> CertifiedVote:
        if self.quote is not None:
            vote = replace(self, quote=None).certified(run)
            return replace(vote, certificate=vote.certificate.quoting(self.quote))
        certificate = certify_quietly(run.votes, self.weighting, run.delta, run.prior, run.own)
        test, regrower = run.test_votes, None
        if run.data and run.settings:
            from mvbounds.runs.regrowing import BagRegrower  # votes alone need no scikit-learn

            regrower = BagRegrower(run.data, run.settings, run.record)
        return CertifiedVote(
            self.id,
            f"{self.label} weights",
            certificate,
            test.label_codes if test else None,
            test.answers(certificate.weights) if test else None,
            regrower,
            run.bagged_rows,
        )

    def bounds(self, run: TrainedRun, wanted: Sequence[str]) -> list[Bound]:
        found = self.certified(run).certificate.bounds
        return [found[bound_id] for bound_id in wanted]

    @property
    def arguments(self) -> str:
        weighting = list(self.weighting) if isinstance(self.weighting, tuple) else self.id
        return repr(weighting) + ("" if self.quote is None else f", quote={list(self.quote)!r}")
