"""A study's settings, and the rows that one of its runs adds to the table."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from mvbounds.datasets import Dataset
from mvbounds.exceptions import InputError, check_delta
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs import Settings, run_checked
from mvbounds.studies.results_file import FORMAT_VERSION, typed


@dataclass(frozen=True)
class Plan:
    """What every run of a study shares. Repeat r runs with the seed `settings.seed` + r."""

    settings: Settings
    delta: float = 0.05
    cross_fit: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "delta", check_delta(self.delta))
        if not self.settings.test_share:
            raise InputError("A study compares bounds with test error: set a test share above 0.")

    def columns(self) -> dict[str, Any]:
        """The plan as the table records it."""
        features = self.settings.max_features
        return asdict(self.settings) | {
            "max_features": "" if features is None else str(features),
            "delta": self.delta,
            "cross_fit": bool(self.cross_fit),
        }

    def run(
        self, data: Dataset, repeat: int, n_jobs: int = 1, progress: Progress = ignore_progress
    ) -> pd.DataFrame:
        """One row per weighting, and one for the cross-fit vote."""
        settings = replace(self.settings, seed=self.settings.seed + repeat)
        result = run_checked(data, settings, self.delta, self.cross_fit, None, n_jobs, progress)
        rows = result.to_frame().to_dict("records")
        if (crossed := result.cross_fit) and crossed.holdout:
            rows.append(
                {
                    "weighting": "cross_fit",
                    "test_error": crossed.holdout.error,
                    "holdout_bound": crossed.holdout.bound(self.delta),
                    "guarantee": crossed.certificate.guarantee.value,
                    "n": crossed.certificate.scored_rows,
                }
            )
        shared = {"dataset": data.name, "data_sha256": data.digest, "repeat": repeat}
        shared |= {"format_version": FORMAT_VERSION, **self.columns()}
        return typed(pd.DataFrame([shared | row for row in rows]))
