"""A study's settings, and the rows that one of its runs adds to the table."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd

from mvbounds.datasets import Dataset
from mvbounds.exceptions import InputError, check_delta
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs import CertifiedVote, Settings, run_checked
from mvbounds.studies.results_file import FORMAT_VERSION, SETTINGS, combine
from mvbounds.version import versions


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
        described = data.to_dict()
        shared = self.columns() | {
            "dataset": data.name,
            "repeat": repeat,
            "data_sha256": data.digest,
            "format_version": FORMAT_VERSION,
            "data_rows": described["rows"],
            "noise": data.recipe.get("noise"),
            "target": described["target"],
            "groups": described["groups"],
            "warnings": json.dumps(result.warnings, ensure_ascii=False),
            "versions": " ".join(map("==".join, versions().items())),
        }
        methods = [*result.weightings, *(["cross_fit"] if self.cross_fit else [])]
        rows = [shared | {"weighting": m} | _figures(result.vote(m)) for m in methods]
        return combine([pd.DataFrame(rows)])


def _figures(vote: CertifiedVote) -> dict[str, Any]:
    certificate, entry = vote.certificate, vote.to_dict()
    # The cross-fit bound is its row's guarantee alone, since a setting has its name.
    bounds = {i: bound for i, bound in certificate.bounds.items() if i not in SETTINGS}
    moments = entry.get("moments", {"n": certificate.scored_rows})
    return {
        **{key: entry[key] for key in ("test_error", "holdout_bound")},
        "guarantee": certificate.guarantee.value,
        **{i: bound.value for i, bound in bounds.items()},
        **{key: moments.get(key) for key in ("g", "t", "s", "kl", "n", "m")},
        "effective_voters": getattr(certificate, "effective_voters", None),
        "baseline_error": certificate.scope.baseline_error,
        "weighting_label": vote.label.removesuffix(" weights"),
        "bound_labels": json.dumps({i: b.label for i, b in bounds.items()}, ensure_ascii=False),
    }
