"""The downloads that need the voters again: the saved model and predictions. Both use the pool."""

import io
import pickle
import zlib
from dataclasses import dataclass

import pandas as pd

from mvbounds import limits
from mvbounds.dashboard import jobs
from mvbounds.dashboard.admission import admit
from mvbounds.dashboard.chosen_vote import ChosenVote
from mvbounds.dashboard.uploads import Upload
from mvbounds.ensembles import VOTER_KINDS, Shape, learners_of
from mvbounds.exports import PredictionsFile, predictions_file
from mvbounds.io import ColumnLayout, ReadOptions
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.runs import FOLDS, Result
from mvbounds.theory import Floats


@dataclass(frozen=True)
class ModelSize:
    """Estimates, in MiB, of the fitted voters and of their compressed file."""

    memory: float
    file: float

    def __str__(self) -> str:
        return f"about {mib(self.memory)} in memory and {mib(self.file)} as a file"


def mib(size: float) -> str:
    return f"{size:,.0f} MiB" if size >= 10 else f"{max(size, 0.1):.1f} MiB"


def model_size(result: Result, method: str, progress: Progress = ignore_progress) -> ModelSize:
    """Scale up the first few voters: one of each learner for each fold."""
    settings = result.settings
    assert settings
    shape = Shape(settings.max_depth, settings.max_features)
    few = min(settings.n_voters, FOLDS * len(learners_of(VOTER_KINDS[settings.kind], shape)))
    sample = pickle.dumps(result.head(few).vote(method).model(1, progress).voters)
    scale = settings.n_voters / few / limits.MIB
    return ModelSize(len(sample) * scale, len(zlib.compress(sample)) * scale)


def model_file(chosen: ChosenVote) -> bytes:
    """The saved model. One that would pass the limit is refused before it is grown."""
    view, vote = chosen.view, chosen.vote
    assert view.result.data and view.result.settings
    threads = admit(view.result.data, view.result.settings, cross_fit=vote.method == "cross_fit")
    size = view.derive(
        ("model size", vote.method),
        lambda progress: model_size(view.result, vote.method, progress),
        "Sizing the model",
    )
    remedy = "Run the script on your own machine, use fewer or shallower voters"
    limits.MODEL_MIB.check(size.memory, f"This model, at {size},", remedy)

    def save(progress: Progress) -> bytes:
        vote.model(threads, part_of(progress, 0, 0.8)).save(file := io.BytesIO())
        return file.getvalue()

    return view.derive(("model", chosen.method, chosen.quote), save, f"Saving a model of {size}")


def predictions(
    chosen: ChosenVote, upload: Upload, options: ReadOptions
) -> tuple[PredictionsFile, list[str]]:
    """The visitor's file with the vote, and doubts about its rows. Private, whatever the data."""
    view, vote = chosen.view, chosen.vote
    data, settings = view.result.data, view.result.settings
    assert data and settings

    def predict(progress: Progress) -> tuple[PredictionsFile, list[str]]:
        doubts: list[str] = []

        def shares_of(rows: pd.DataFrame) -> Floats:
            threads = admit(data, settings, rows.shape[0], vote.method == "cross_fit")
            doubts.extend(vote.row_warnings(rows))
            return vote.shares_on(rows, threads, progress)

        layout = ColumnLayout.of(data)
        return predictions_file(upload.open(), layout, data.classes, shares_of, options), doubts

    voters = (view.key, chosen.method, vote.method)
    name = ("predictions", voters, upload.identity, options)
    return jobs.compute(jobs.visitor(), name, predict, "Growing the voters again, to predict")
