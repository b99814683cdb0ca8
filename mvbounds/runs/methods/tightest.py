"""The method that picks the least of several guarantees, and pays for the choice."""

from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.blend import BLEND
from mvbounds.runs.methods.cross_fit import CROSS_FIT
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.runs.methods.method import Method, TrainingMethod
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.theory.bounds.catalog import WHOLE_ROW_BOUNDS


class TightestMethod(Method):
    id = "tightest"
    label = "Tightest"
    summary = (
        "With test rows, the lesser of the blended and the hold-out guarantee. Without, the least "
        "of the cross-fit and tandem ones, and with a validation set the margin and direct ones. "
        "Each of the k that apply gets δ/k, so the least may be picked after seeing them."
    )

    def contenders(self, run: TrainedRun) -> list[Method]:
        """A count of mistakes on test rows nearly always wins, so then no other takes any of δ."""
        scope = run.votes.scope
        if run.test_votes and (scope.withheld or not scope.withheld_on(test_rows=True)):
            return [method for method in (BLEND, HOLDOUT) if not method.why_not(run)]
        return self.without_test_rows(run)

    def without_test_rows(self, run: TrainedRun) -> list[Method]:
        """No label decides which these are: with two classes, TND is MTND by the paper's name."""
        methods: list[Method] = [CROSS_FIT, Weighted.of(run, "tnd" if run.repeats_tnd else "mtnd")]
        if run.has_whole_rows:
            fixed = "uniform" if run.prior is None else "prior"
            methods += [Weighted.of(run, fixed, [bound]) for bound in WHOLE_ROW_BOUNDS]
        return [method for method in methods if not method.why_not(run)]

    def trainings(self, run: TrainedRun) -> tuple[TrainingMethod, ...]:
        return tuple(one for method in self.contenders(run) for one in method.trainings(run))

    def contest(self, run: TrainedRun) -> list[CertifiedVote]:
        """Each contender's vote, at its part of δ."""
        methods = self.contenders(run)
        return [method.certified(run).recertified(delta_parts=len(methods)) for method in methods]

    def certify(self, run: TrainedRun) -> CertifiedVote:
        return min(self.contest(run), key=lambda vote: vote.certificate.guarantee.value or 0)


TIGHTEST = TightestMethod()
