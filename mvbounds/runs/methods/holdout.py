"""The hold-out method: count the TND-weighted vote's mistakes on the test rows."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from mvbounds.certificates.kinds import HoldOutCertificate
from mvbounds.datasets.dataset import Dataset
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.method import Method
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.scope import Scope


class HoldOutMethod(Method):
    """The test rows have no part in the TND weights, so counting mistakes on them is valid."""

    id = "holdout"
    label = "Hold-out"
    summary = (
        "It counts the mistakes of the TND-weighted vote on the test rows. No voter may train on "
        "those rows, and they may choose no setting."
    )
    colour = "#56B4E9"

    def why_not(self, run: TrainedRun) -> str:
        if run.test_votes:
            return ""
        return "The hold-out bound needs test rows. Set a test share above 0, or give test votes."

    def certify(self, run: TrainedRun) -> CertifiedVote:
        vote, test = Weighted.of(run, "tnd").certified(run), run.test_votes
        assert test and vote.test_answers
        weighted = vote.certificate
        certificate = HoldOutCertificate(
            confusion_of(test.label_codes, vote.test_answers.codes, len(test.classes)),
            test.classes,
            run.delta,
            scope_of_test_rows(weighted.scope, run.data, test.classes, test.label_codes),
            weighted.weights,
            weighted.names,
        )
        return replace(
            vote,
            method=self.id,
            label="TND weights, counted on the test rows",
            certificate=certificate,
            rows_given_up=test.n_rows,
        )


def scope_of_test_rows(
    scope: Scope, data: Dataset | None, classes: NDArray[Any], labels: Codes
) -> Scope:
    """What a count of a vote's mistakes on test rows with these labels is about."""
    given = data.test if data else None
    scope = replace(scope, rows_given_apart=not data or bool(given))
    if given:
        scope = replace(scope, table_size=None, groups=given.groups)
    return scope.with_baseline(classes, labels)


HOLDOUT = HoldOutMethod()
