"""The downloads that can be large: the saved model, votes and predictions."""

import io
import pickle
import zlib
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mvbounds import limits
from mvbounds.checks.finding import Finding
from mvbounds.dashboard.forms.chosen_vote import ChosenVote
from mvbounds.dashboard.internals.uploads import Upload
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.running.admission import admit, can_write, check_writing, room_for
from mvbounds.dashboard.running.turns import LARGE_SECONDS
from mvbounds.dashboard.running.weighing import Weighed
from mvbounds.dashboard.views.safe_text import escape_markdown
from mvbounds.dashboard.views.widgets import download
from mvbounds.exceptions import LimitError
from mvbounds.exports.predictions import PredictionsFile, predictions_file
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.votes_tables import votes_csv
from mvbounds.models.model import CertifiedModel
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.runs.methods.blend import BLEND
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.result import Result
from mvbounds.runs.training import FOLDS
from mvbounds.theory.votes.decision_rule import Answers
from mvbounds.theory.votes.table import Votes

_COPIES = 2  # saving holds the voters, and their arrays for the file
_NAME_BYTES = 3500  # skops describes each text on its own. A column counts as two
_WRITE_VOTES = "Run the script on your own machine and call mvbounds.write_votes"
_LARGE_MIB = 20  # writing a file cannot be paused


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
    few = min(settings.n_voters, FOLDS * len(settings.voter_kind.learners(settings.shape)))
    of_voters = "uniform" if method in (*DECISIONS, BLEND.id) else method  # theirs are alike
    sample = pickle.dumps(result.head(few).certified(of_voters).model(1, progress).voters)
    scale = settings.n_voters / few / limits.MIB
    return ModelSize(len(sample) * scale, len(zlib.compress(sample)) * scale)


def model_file(chosen: ChosenVote) -> bytes:
    """The saved model. One that would pass the limit is refused before it is grown.

    Files that differ only in their certificate share their voters. Since voters are heavy, the
    cache keeps only an owner's latest.
    """
    view, vote, store = chosen.view, chosen.vote, jobs.cache()
    owner, regrower = view.source.owner, vote.regrower
    assert regrower
    admit(cost := regrower.cost())
    which = (view.source.key, view.result.settings, type(regrower))
    size = jobs.compute(
        owner,
        ("model size", which),
        lambda progress: model_size(view.result, vote.method, progress),
        "Sizing the model",
    )
    remedy = "Run the script on your own machine, use fewer or shallower voters"
    limits.MODEL_MIB.check(size.memory, f"This model, at {size},", remedy)
    nbytes, data = int(size.memory * limits.MIB), regrower.data
    names = _NAME_BYTES * (2 * data.X.shape[1] + sum(map(len, data.encoder.categories.values())))
    what = f"Saving the names of these columns and categories, at {mib(names / limits.MIB)},"
    limits.JOB_MIB.check(names / limits.MIB, what, "Run the script on your own machine")

    def save(progress: Progress) -> bytes:
        with room_for(cost, _COPIES * nbytes + names) as threads:
            latest = store.get(key := (owner, "latest voters"))
            if latest and latest.value[0] == which:
                model = CertifiedModel.of(regrower.data, vote.certificate, latest.value[1])
            else:
                model = vote.model(threads, part_of(progress, 0, 0.8))
                store.put(key, Weighed((which, model.voters), nbytes))
            model.save(file := io.BytesIO())
        return file.getvalue()

    return jobs.compute(
        owner,
        ("model", view.key, chosen.method),
        save,
        f"Saving a model of {size}",
        is_large=size.memory > _LARGE_MIB or cost.seconds > LARGE_SECONDS,
        nbytes=_COPIES * nbytes + names,
    )


def download_votes(votes: Votes, name: str) -> None:
    """The button, or else why the table is too large to write here."""
    lengths = np.array([*(len(str(label)) for label in votes.classes), 0])  # the last: no vote
    cells = (len(votes.unlabelled_codes) + votes.n_rows) * (votes.n_voters + 1)
    characters = cells * (1 + int(lengths.max()))
    if can_write(cells, cells) and not can_write(cells, characters):  # only counting can tell
        columns = [votes.label_codes, *votes.codes.T, *votes.unlabelled_codes.T]
        characters = cells + sum(lengths[codes].sum() for codes in columns)
    try:
        check_writing(cells, characters, _WRITE_VOTES)
    except LimitError as error:
        st.caption(escape_markdown(error))
    else:
        download(name, partial(votes_csv, votes), name)


def predictions(
    chosen: ChosenVote, upload: Upload, options: ReadOptions
) -> tuple[PredictionsFile, list[Finding]]:
    """The visitor's file with the vote, and findings about its rows. No one else sees it."""
    view, vote = chosen.view, chosen.vote
    data, regrower = view.result.data, vote.regrower
    assert data and regrower

    def predict(progress: Progress) -> tuple[PredictionsFile, list[Finding]]:
        findings: list[Finding] = []

        def decide(rows: pd.DataFrame) -> Answers:
            with room_for(regrower.cost(rows.shape[0])) as threads:
                model = vote.passing_model(threads, progress)
                features, found = model.prepared(rows)
                findings.extend(found)
                answers = model.answers(features)
            lengths = np.array([len(str(name)) for name in vote.certificate.classes])
            check_writing(len(answers.codes), lengths[answers.codes].sum(), "Predict fewer rows")
            return answers

        layout = ColumnLayout.of(data)
        return predictions_file(
            upload.open(), layout, data.classes, vote.certificate.rule, decide, options
        ), findings

    name = ("predictions", view.key, chosen.method, upload.identity, options)
    return jobs.compute(jobs.visitor(), name, predict, "Growing the voters again, to predict")
