"""The cross-fit method: the run's voters are shared among three folds, one small forest each."""

from dataclasses import replace
from typing import TYPE_CHECKING

from mvbounds.datasets.dataset import Dataset
from mvbounds.progress import Progress
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.method import TrainingMethod
from mvbounds.runs.settings import Settings

if TYPE_CHECKING:
    from mvbounds.runs.cost import Cost


class CrossFitMethod(TrainingMethod):
    id = "cross_fit"
    label = "Cross-fit"
    summary = (
        "Three ensembles each train on two thirds of the rows and are scored on the rest. Errors "
        "cancel inside each before it is scored, and it needs no test rows. It is another "
        "predictor than the weighted vote."
    )
    colour = "#8868D8"

    def deciding_settings(self, settings: Settings) -> Settings:
        return replace(settings, bag_fraction=1.0, replace=True, validation_share=0)

    def cost(self, data: Dataset, settings: Settings) -> "Cost":
        from mvbounds.runs.cost import cost_of  # listing the methods needs no scikit-learn

        return cost_of(data, settings, pools=True)

    def train(
        self,
        data: Dataset,
        settings: Settings,
        delta: float,
        n_jobs: int | None,
        progress: Progress,
    ) -> CertifiedVote:
        from mvbounds.runs.regrowing import FoldRegrower
        from mvbounds.runs.training import make_fold_trainer, rows_to_test, split_of

        split = split_of(data, settings)
        trainer, test = make_fold_trainer(data, settings, split), rows_to_test(data, split)
        grown = trainer.grow(test.matrix, n_jobs=n_jobs, progress=progress)
        certificate = grown.certificate(data.classes, delta, data.scope)
        answers = certificate.rule.count(grown.others[0], certificate.weights, len(data.classes))
        is_tested = len(test.label_codes) > 0
        return CertifiedVote(
            self.id,
            "Cross-fit vote",
            certificate,
            test.label_codes if is_tested else None,
            answers if is_tested else None,
            FoldRegrower(data, settings, grown.answers, answers.codes),
            split.n_train,
        )


CROSS_FIT = CrossFitMethod()
