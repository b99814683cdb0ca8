"""The model behind a run. A run keeps no voters, so they are grown again from its seed."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.features import Encoder
from mvbounds.ensembles.bagger import Bagger, predict_codes
from mvbounds.ensembles.threads import Progress, ignore_progress
from mvbounds.ensembles.voter import Voter
from mvbounds.runs.settings import Settings
from mvbounds.runs.training import Split, make_bagger
from mvbounds.theory.certificates.weighted import Certificate
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.tally import hard_vote


@dataclass(frozen=True, eq=False)
class CertifiedModel:
    """Fitted voters and their certified weights. It can be pickled."""

    certificate: Certificate
    classes: NDArray[Any]
    encoder: Encoder = field(repr=False)
    voters: list[Voter] = field(repr=False)

    @classmethod
    def grow(
        cls, data: Dataset, settings: Settings, certificate: Certificate, n_jobs: int | None
    ) -> "CertifiedModel":
        grown = _bagger(data, settings).grow(range(settings.n_voters), keep=True, n_jobs=n_jobs)
        return cls(certificate, data.classes, data.encoder, grown.voters)

    def predict(self, X: Any) -> NDArray[Any]:
        """The certified vote on rows that have the training table's feature columns."""
        codes = predict_codes(self.voters, self.encoder.transform(X), n_jobs=None)
        return self.classes[hard_vote(codes, self.certificate.weights, len(self.classes))]


def votes_on(
    rows: pd.DataFrame,
    data: Dataset,
    settings: Settings,
    n_jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> Codes:
    """Rows × voters class codes, without ever holding more than a few voters."""
    matrix, voters = data.encoder.transform(rows), range(settings.n_voters)
    return _bagger(data, settings).grow(voters, matrix, n_jobs=n_jobs, progress=progress).other.T


def with_predictions(
    rows: pd.DataFrame, data: Dataset, codes: Codes, certificate: Certificate
) -> pd.DataFrame:
    """The rows, in their order, after a first column with the certified vote."""
    predicted = data.classes[hard_vote(codes, certificate.weights, len(data.classes))]
    name = "prediction"
    while name in rows:
        name += "_"
    return pd.concat([pd.Series(predicted, rows.index, name=name), rows], axis=1)


def _bagger(data: Dataset, settings: Settings) -> Bagger:
    return make_bagger(data, settings, Split.of(len(data.y), settings, data.group_codes).train)
