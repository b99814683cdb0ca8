"""A rough forecast of a run's time and memory, for estimates and for the hosted limits."""

from dataclasses import dataclass

import numpy as np

from mvbounds.datasets.dataset import Dataset
from mvbounds.precision import merging_columns
from mvbounds.runs.settings import Settings
from mvbounds.training.workload import (
    MOST_ONE_HOT,
    MOST_WEIGHTS,
    TRIED_UNITS,
    Workload,
    most_regressed_rows,
)

# Seconds on one core, fitted by eye to the bundled sets. Expect a factor of three either way.
_PER_VOTER = 1e-3
_PER_VOTE = 1e-7
_PER_PAIR_ROW = 5e-11
_PER_STRETCHED_COLUMN, _PER_STRETCHED_VALUE = 2.5e-4, 5e-8
_PER_REGRESSED_VALUE, _PER_CHARACTER = 5e-8, 2e-7
_CHARACTERS_A_VALUE = 10  # of text, for each word that a row has


@dataclass(frozen=True)
class Cost:
    """Seconds on one core, and bytes at the worst: for trees, those with a leaf for every row."""

    seconds: float
    slowest_voter: float
    shared_bytes: float
    bytes_per_thread: float


def cost_of(data: Dataset, settings: Settings, extra_rows: int = 0, pools: bool = False) -> Cost:
    """The cost of growing the ensemble, and of its votes on `extra_rows` further rows."""
    kept = 1 if data.test else 1 - settings.test_share
    rows = max(2.0, len(data.y) * kept * settings.labelled_share)
    bag, features = max(2.0, rows * settings.bag_fraction * 0.75), data.X.shape[1]
    features -= len(data.text_names)
    asked = len(data.y) + extra_rows + (len(data.test.label_codes) if data.test else 0)
    classes, voters = len(data.classes), settings.n_voters
    if data.sparse_names:  # few values to sort at a split, but the trees grow far deeper
        distinct, width = 1.0, (1 + data.X.dtype.itemsize / 4) * data.X.nnz / len(data.y)
        top = data.X[:500]
        blurred = min(features, len(merging_columns(top)) * len(data.y) / top.shape[0])
    else:
        top = np.sort(data.encoder.transform(data.X.head(500)), axis=0)
        distinct = float((np.diff(top, axis=0) > 0).mean()) if features else 0
        width, blurred = features * top.itemsize / 4, len(merging_columns(top))
    one_hot = width + sum(min(MOST_ONE_HOT, len(v)) for v in data.encoder.spellings.values())
    work = Workload(bag, asked, features, classes, width, one_hot, distinct)
    learners = settings.voter_kind.learners(settings.shape)[:voters]
    costs = np.array([learner.cost(work) for learner in learners])
    times, kept_bytes, working_bytes = costs.T
    times += blurred * _PER_STRETCHED_COLUMN + min(blurred, width) * asked * _PER_STRETCHED_VALUE
    voting = _PER_VOTER + _PER_VOTE * asked + _PER_PAIR_ROW * asked * voters
    shared = asked * (8 * width + 64 + 3 * voters) + 80 * voters**2
    if pools:  # the cross-fit vote sums probabilities, and a few finished members wait their turn
        shared, kept_bytes = shared + 32 * asked * classes, 3 * (kept_bytes + 8 * asked * classes)
    per_thread = max(kept_bytes + working_bytes)
    return Cost(voters * (times.mean() + voting), times.max(), shared, per_thread)


def cost_of_blend(data: Dataset, settings: Settings, extra_rows: int = 0) -> Cost:
    """Its voters give probabilities on the held-out rows. Its regression cannot be paused."""
    voters, classes, size = cost_of(data, settings, extra_rows), len(data.classes), len(data.y)
    held_out = len(data.test.label_codes) if data.test else size * settings.test_share
    scores = 8 * (held_out + extra_rows + TRIED_UNITS) * classes
    characters = sum(len(text) for texts in data.inputs.texts.values() for text in texts)
    stored = data.X.nnz if data.sparse_names else data.matrix.size
    rows = min(size, most_regressed_rows(classes))
    values = (stored + characters / _CHARACTERS_A_VALUE) * rows / size
    fitting = _PER_REGRESSED_VALUE * (values + 30 * rows) * (classes + 2)
    is_wide = characters or data.sparse_names or data.encoder.categories
    weights = MOST_WEIGHTS if is_wide else 0
    return Cost(
        voters.seconds + 2 * fitting + 4 * _PER_CHARACTER * characters,
        max(voters.slowest_voter, fitting + _PER_CHARACTER * characters),
        voters.shared_bytes + 7 * scores + 32 * values + 2 * characters,
        max(voters.bytes_per_thread + 4 * scores, 24 * (values + rows * classes) + 240 * weights),
    )


def core_seconds(data: Dataset, settings: Settings) -> float:
    return cost_of(data, settings).seconds
