"""A study's settings, and the rows that one of its runs adds to the table."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pandas as pd

from mvbounds.certificates.kinds import Certificate
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError, check_delta
from mvbounds.progress import Progress, ignore_progress, part_of
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.cross_fit import CROSS_FIT
from mvbounds.runs.one_run import run_checked
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.stored.results_file import COLUMNS, FORMAT_VERSION, SETTINGS, combine
from mvbounds.studies.table import has_address
from mvbounds.text import listing
from mvbounds.theory.bounds.own import checked_bounds, has_failed
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.weights.priors import check_prior
from mvbounds.training.identity import fingerprint
from mvbounds.version import versions_line

_GROWING = 0.8  # the share of a run's progress that its voters take


@dataclass(frozen=True)
class Plan:
    """What every run of a study shares. Repeat r runs with the seed `settings.seed` + r."""

    settings: Settings
    delta: float = 0.05
    cross_fit: bool = False
    prior: tuple[float, ...] | None = None
    own: tuple[BoundRule, ...] = ()
    # Tells apart learners whose reprs cannot, since two lambdas may have had the same address.
    mark: str = field(default="", init=False, repr=False)

    def __post_init__(self) -> None:
        if has_address(kind := self.settings.kind):
            object.__setattr__(self, "mark", fingerprint(getattr(kind, "estimators", ())))
        object.__setattr__(self, "delta", check_delta(self.delta))
        prior = check_prior(self.prior, self.settings.voter_names)
        object.__setattr__(self, "prior", None if prior is None else tuple(prior.tolist()))
        object.__setattr__(self, "own", checked_bounds(self.own))
        if taken := [bound.id for bound in self.own if bound.id.lower() in COLUMNS]:
            raise InputError(
                f"A results file has a column {listing(taken)}. Give your bound another id."
            )
        if not self.settings.test_share:
            raise InputError("A study compares bounds with test error: set a test share above 0.")

    def columns(self) -> dict[str, Any]:
        """The plan as the table records it."""
        features, kind = self.settings.max_features, str.__str__(self.settings.kind)
        return asdict(self.settings) | {
            "max_features": "" if features is None else str(features),
            "delta": self.delta,
            "cross_fit": bool(self.cross_fit),
            "kind": f"{kind} #{self.mark}" if self.mark else kind,
            "prior": " ".join(f"{share:.9g}" for share in self.prior or ()),
            "own_bounds": " ".join(bound.id for bound in self.own),
        }

    def run(
        self, data: Dataset, repeat: int, n_jobs: int = 1, progress: Progress = ignore_progress
    ) -> pd.DataFrame:
        """One row per method: each weighting, and the cross-fit vote."""
        settings = replace(self.settings, seed=self.settings.seed + repeat)
        growing = part_of(progress, 0, _GROWING)
        result = run_checked(data, settings, self.delta, self.cross_fit, None, n_jobs, growing)
        result = replace(result, prior=self.prior, own=self.own)
        return self.rows(result, data, repeat, progress)

    def rows(
        self, result: Result, data: Dataset, repeat: int, progress: Progress = ignore_progress
    ) -> pd.DataFrame:
        """The rows of a run that has followed this plan."""
        described = data.to_dict()
        shared = self.columns() | {
            "dataset": data.name,
            "repeat": repeat,
            "data_sha256": data.digest,
            "data_rows": described["rows"],
            "data_classes": len(described["classes"]),
            "train_rows": len(result.votes.labels),
            "noise": data.recipe.get("noise"),
            "target": described["target"],
            "groups": described["groups"],
            "declared_independent": data.is_declared_independent,
        }
        return self.tabulate(result, shared, progress)

    def tabulate(
        self, result: Result, facts: dict[str, Any], progress: Progress = ignore_progress
    ) -> pd.DataFrame:
        """A result's figures, beside these facts. A bound that fails has no weights of its own."""
        shared = facts | {
            "format_version": FORMAT_VERSION,
            "versions": versions_line(),
            "warnings": json.dumps(result.warnings, ensure_ascii=False),
        }
        failed = _failures(result.certificate("uniform"))
        methods = [i for i in result.weightings if i not in failed]
        methods += [CROSS_FIT.id] if self.cross_fit else []
        rows: list[dict[str, Any]] = []
        for method in methods:  # each report lets a caller stop between two searches for weights
            progress(_GROWING + (1 - _GROWING) * len(rows) / len(methods))
            rows.append(shared | {"weighting": method} | _figures(result.certified(method)))
        return combine([pd.DataFrame(rows)])


def _failures(certificate: Certificate) -> dict[str, str]:
    """By id, why the code of a user's bound gave no value."""
    return {i: bound.reason for i, bound in certificate.bounds.items() if has_failed(bound)}


def _figures(vote: CertifiedVote) -> dict[str, Any]:
    certificate = vote.certificate
    # The cross-fit bound is its row's guarantee alone, since a setting has its name.
    bounds = {i: bound for i, bound in certificate.bounds.items() if i not in SETTINGS}
    failures = _failures(certificate)
    return {
        **vote.figures(),
        **dict.fromkeys(failures, math.nan),
        "bound_failures": json.dumps(failures, ensure_ascii=False) if failures else "",
        "baseline_error": certificate.scope.baseline_error,
        "weighting_label": vote.label.removesuffix(" weights"),
        "bound_labels": json.dumps({i: b.label for i, b in bounds.items()}, ensure_ascii=False),
    }
