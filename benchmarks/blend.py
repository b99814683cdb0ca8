"""The blended vote's training against a run's, and against the hosted limits."""

import os
import warnings
from collections.abc import Iterator
from unittest.mock import patch

import mvbounds
from benchmarks.measure import Figure, ratio
from mvbounds import limits
from mvbounds.dashboard.running.admission import admit
from mvbounds.datasets.catalog import DATASETS
from mvbounds.exceptions import LimitError
from mvbounds.progress import ignore_progress
from mvbounds.runs.methods.blend import BLEND

REPEATS = 3


def figures() -> Iterator[Figure]:
    for name in DATASETS:
        with warnings.catch_warnings(action="ignore", category=mvbounds.GuaranteeWarning):
            found = list(figures_of(mvbounds.load_dataset(name)))  # Patients is put in groups
        yield from found


def figures_of(data: mvbounds.Dataset) -> Iterator[Figure]:
    """The blend gets the table as the run's checks left it."""
    run = mvbounds.run(data)
    checked, settings = run.data, run.settings
    assert checked and settings
    yield ratio(
        f"Training the blend on {data.name} / the run",
        lambda: BLEND.train(checked, settings, run.delta, run.n_jobs, ignore_progress),
        lambda: mvbounds.run(data),
        2,
        REPEATS,
    )
    cost = BLEND.cost(checked, settings)
    memory = (cost.shared_bytes + cost.bytes_per_thread) / limits.MIB
    forecast = f"{cost.seconds:.1f} s, longest step {cost.slowest_voter:.2f} s, {memory:.0f} MiB"
    title = f"Hosted refusals of the blend on {data.name}"
    try:
        with patch.dict(os.environ, MVBOUNDS_PROFILE="hosted"):
            admit(cost)
    except LimitError as refusal:
        yield Figure(title, 1, str(refusal), most=0)
    else:
        yield Figure(title, 0, f"forecast {forecast}", most=0)
