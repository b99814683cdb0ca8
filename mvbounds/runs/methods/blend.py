"""The blended method: the run's kind of voters and a regression, counted on rows of their own."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mvbounds.certificates.kinds import HoldOutCertificate
from mvbounds.checks.votes import failed_voters
from mvbounds.datasets.dataset import Dataset
from mvbounds.progress import Progress
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.holdout import scope_of_test_rows
from mvbounds.runs.methods.method import TrainingMethod
from mvbounds.runs.settings import Settings
from mvbounds.theory.bounds.held_out_share import held_out_share
from mvbounds.theory.votes.confusion import confusion_of
from mvbounds.theory.votes.decision_rule import MAJORITY

if TYPE_CHECKING:
    from mvbounds.runs.cost import Cost


class BlendMethod(TrainingMethod):
    id = "blend"
    label = "Blended"
    summary = (
        "It mixes the voters' class probabilities with those of a logistic regression, which also "
        "reads free text. It trains without 20% to 40% of the rows, and counts its mistakes on "
        "those. It is another predictor than the weighted vote."
    )
    colour = "#D9719B"

    def deciding_settings(self, settings: Settings) -> Settings:
        """It has no validation set, so its bags must leave rows out."""
        draws_again = settings.replace or settings.bag_fraction == 1
        return replace(settings, replace=draws_again, validation_share=0)

    def _own_settings(self, data: Dataset, settings: Settings) -> Settings:
        """Its held-out rows are the run's test rows, and then as many more as it needs."""
        share = max(settings.test_share, held_out_share(data.scope.table_size or 1))
        return replace(self.deciding_settings(settings), test_share=share)

    def cost(self, data: Dataset, settings: Settings) -> "Cost":
        from mvbounds.runs.cost import cost_of_blend  # listing the methods needs no scikit-learn

        return cost_of_blend(data, self._own_settings(data, settings))

    def train(
        self,
        data: Dataset,
        settings: Settings,
        delta: float,
        n_jobs: int | None,
        progress: Progress,
    ) -> CertifiedVote:
        from mvbounds.runs.regrowing import BlendRegrower
        from mvbounds.runs.training import make_blend_trainer, rows_to_test, split_of
        from mvbounds.training.blend import MEMBERS, blended

        split = split_of(data, settings := self._own_settings(data, settings))
        test, trainer = rows_to_test(data, split), make_blend_trainer(data, settings, split)
        regression, weights, grown = trainer.train(test.inputs, n_jobs, progress)
        regressed = regression.probabilities(test.inputs)
        scores = blended(weights, grown.asked, settings.n_voters, regressed)
        # A test file may have further classes, which get no score.
        scores_of_all = np.pad(scores, [(0, 0), (0, len(test.classes) - len(data.classes))])
        answers = MAJORITY.decide(scores_of_all)
        scope = replace(data.scope, is_blend=True).with_findings(failed_voters(grown.failures))
        certificate = HoldOutCertificate(
            confusion_of(test.label_codes, answers.codes, len(test.classes)),
            test.classes,
            delta,
            scope_of_test_rows(scope, data, test.classes, test.label_codes),
            weights,
            MEMBERS,
        )
        return CertifiedVote(
            self.id,
            "Blended vote",
            certificate,
            test.label_codes,
            answers,
            BlendRegrower(data, settings, regression, weights, scores),
            split.n_train,
            len(test.label_codes),
            scores_of_all,
        )


BLEND = BlendMethod()
