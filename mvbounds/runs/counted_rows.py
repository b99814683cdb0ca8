"""The rows that a vote's guarantee counts, and what its model looks at in the held-out ones."""

from contextlib import suppress

import numpy as np
import pandas as pd

from mvbounds.datasets.inputs import Inputs
from mvbounds.exceptions import InputError
from mvbounds.models.column_use import Shuffling
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.runs.training import rows_to_test, split_of
from mvbounds.theory.bounds.catalog import WHOLE_ROW_BOUNDS
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.holdout import HoldOutProof
from mvbounds.theory.votes.column_use import ColumnUse
from mvbounds.training.units import Units


def counted_index(run: TrainedRun, vote: CertifiedVote) -> pd.Index:
    """In the order in which they were counted."""
    proof, labels = vote.certificate, vote.test_labels
    counts_test_rows = labels is not None and isinstance(proof, HoldOutProof | DecisionProof)
    if not vote.regrower:
        if labels is not None and counts_test_rows:
            return pd.RangeIndex(len(labels))
        if proof.is_on_a_curve or proof.guarantee.id in WHOLE_ROW_BOUNDS:
            return pd.Index(run.votes.whole_rows(run.prior))
        return pd.RangeIndex(run.votes.n_rows)
    data, settings = vote.regrower.data, vote.regrower.settings
    split = split_of(data, settings)
    if counts_test_rows:
        return rows_to_test(data, split).index
    if len(split.validation) and not isinstance(proof, CrossFitProof):
        return data.row_index[split.validation]
    groups = None if data.group_codes is None else data.group_codes[split.train]
    return data.row_index[split.train[Units.of(len(split.train), groups, settings.seed).scored_row]]


def shuffling_of(vote: CertifiedVote) -> Shuffling:
    """The vote's test rows. Without any, the training rows still show a telling column."""
    assert vote.regrower
    data = vote.regrower.data
    split = split_of(data, vote.regrower.settings)
    rows = data.part(split.train) if vote.test_labels is None else rows_to_test(data, split)
    inputs = rows.inputs if vote.certificate.scope.is_blend else Inputs(rows.matrix)
    names = (*data.encoder.columns, *inputs.texts)
    return Shuffling(inputs, rows.label_codes.astype(np.intp), names)


def column_use(
    vote: CertifiedVote, n_jobs: int | None, progress: Progress = ignore_progress
) -> ColumnUse:
    """It grows the voters again. If they come out otherwise, it only lists the columns."""
    shuffling = shuffling_of(vote)
    if vote.test_labels is not None and shuffling.names:
        with suppress(InputError):
            return shuffling.measured(vote.scoring_model(n_jobs, progress).class_shares)
    return shuffling.described()
