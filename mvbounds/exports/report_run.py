"""What a run adds to its certificate's report: its data, its voters' charts and its settings."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mvbounds.caching import cached_property
from mvbounds.checks.finding import Finding, warnings_of
from mvbounds.datasets.catalog import label_of
from mvbounds.exports.markup import bullets, chart, section, table, tag
from mvbounds.exports.report import document, write_report
from mvbounds.exports.run_facts import RunFacts
from mvbounds.plots.bounds import bounds_against_error, parts_of_bounds
from mvbounds.plots.pairs import heatmap
from mvbounds.plots.weights import weight_bars
from mvbounds.reporting import captions, frames, pair_captions
from mvbounds.reporting.pair_frames import PairView
from mvbounds.reporting.tables import (
    bounds_table,
    describe,
    failure_reasons,
    vacuous_reasons,
    what_holds,
)
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.text import counted, percent, quoted
from mvbounds.theory.votes.column_use import ColumnUse
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS

_FEATURES = {
    None: "The usual number for this kind of voter",
    "sqrt": "The square root of the number of features",
    "log2": "The base-2 logarithm of the number of features",
    "all": "All of them",
}


@dataclass(frozen=True, eq=False)
class ReportedRun:
    """A run, the method that the report is about, and what the appendix compares it with."""

    result: Result
    method: MethodLike
    weightings: Sequence[str] = MAIN_WEIGHTINGS
    bounds: Sequence[str] = ()  # by default, the usual ones
    column_use: ColumnUse | None = None  # if it has been measured already

    @cached_property
    def vote(self) -> CertifiedVote:
        return self.result.certified(self.method)

    @cached_property
    def findings(self) -> list[Finding]:
        return self.result.findings_with(self.method)

    @property
    def source(self) -> str:
        """A sentence on the table that the voters learned from, if there is one."""
        if not (data := self.result.data):
            return ""
        is_named = data.name and data.name != "table"
        name = f"the table {quoted(label_of(data.name))}," if is_named else "a table"
        return f"The data are {name} of {counted(len(data.y), 'row')}."

    @property
    def facts(self) -> RunFacts:
        sections, use, vote = list(self._sections()), self.column_use, self.vote
        if vote.regrower and not use:
            from mvbounds.runs.counted_rows import column_use  # votes alone need no scikit-learn

            use = column_use(vote, self.result.n_jobs)
        return RunFacts(self.findings, self.source, vote.holdout, sections, self._settings(), use)

    def write(self, path: str | os.PathLike[str]) -> None:
        write_report(path, self.vote.certificate, self.facts)

    def _bound_sections(self, weighting: str) -> Iterator[str]:
        result, weightings = self.result, self.weightings
        bounds = self.bounds or result.usual_bounds
        compared = frames.bounds_frame(result, weightings, bounds)
        parts = frames.parts_frame(result, weighting, bounds)
        yield section(
            "Other bounds on this run's voters",
            tag(
                "p",
                "Each of these limits the error of a weighted vote that answers every case. They "
                "are here for comparison: one that is higher takes nothing from the guarantee, and "
                "one that is lower may not be quoted in its place after the fact.",
            ),
            tag("p", captions.bounds(result, compared)),
            chart(bounds_against_error(compared)),
            table(bounds_table(result, weightings, bounds)),
            tag("p", what_holds(result), "note"),
            bullets(failure_reasons(result, weightings, bounds)),
            bullets(vacuous_reasons(result, weightings, bounds)),
        )
        yield section(
            "What those bounds are made of",
            tag("p", captions.parts(parts, weighting)),
            chart(parts_of_bounds(parts)),
        )

    def _sections(self) -> Iterator[str]:
        result = self.result
        weighting = self.vote.method if self.vote.method in result.weightings else "tnd"
        if not result.weighted(weighting).scope.withheld:
            yield from self._bound_sections(weighting)
        yield section(
            "The weights of this run's voters",
            tag("p", captions.spread(result, [weighting])),
            chart(weight_bars(frames.weights_frame(result, [weighting]), weighting)),
        )
        view = PairView.of(result.votes)
        if view.can_be_ranked():  # or else the picture would show only noise
            yield section(
                "Which voters err together",
                tag("p", pair_captions.heatmap(view, "correlation")),
                chart(heatmap(view.clustered(), "correlation")),
            )
        warnings = warnings_of(self.findings)
        if notes := [note for note in self._data["notes"] if note not in warnings]:
            yield section("How the data were read", bullets(notes))

    @cached_property
    def _data(self) -> dict[str, Any]:
        return dict(self.result.context_dict()["data"])

    def _settings(self) -> dict[str, str]:
        settings, regrower = self.result.settings, self.vote.regrower
        if regrower and self.vote.certificate.scope.is_blend:  # it holds out rows of its own
            settings = regrower.settings
        return {
            "Vote": self.vote.label,
            "Run": describe(self.result),
            **(_in_words(settings, self.vote.certificate.scope.has_given_test) if settings else {}),
            "Fingerprint of the data (SHA-256)": self._data["sha256"],
        }


def report_html(
    result: Result,
    method: MethodLike,
    weightings: Sequence[str] = MAIN_WEIGHTINGS,
    bounds: Sequence[str] = (),
    column_use: ColumnUse | None = None,
) -> str:
    """The report on one method of a run. The appendix compares these weightings and bounds."""
    run = ReportedRun(result, method, weightings, bounds, column_use)
    return document(run.vote.certificate, run.facts)


def _in_words(settings: Settings, has_given_test: bool) -> dict[str, str]:
    drawn = "with" if settings.replace else "without"
    words = {
        "Each voter's sample": f"{percent(settings.bag_fraction)} as many rows as there are to "
        f"train on, drawn {drawn} replacement",
        "Kept for testing": "A file of their own"
        if has_given_test
        else _share_of(settings.test_share, "the rows"),
        "Kept for validation": _share_of(settings.validation_share, "the training rows"),
        "Labels used": f"Those of {percent(settings.labelled_share)} of the training rows",
    }
    if settings.voter_kind.has_depth:
        depth = settings.max_depth
        words["Depth of a tree"] = f"At most {counted(depth, 'level')}" if depth else "Unlimited"
    if settings.voter_kind.has_depth or settings.max_features is not None:
        words["Features tried at each split"] = _features(settings.max_features)
    return words | {"Random seed": str(settings.seed)}


def _share_of(share: float, rows: str) -> str:
    return f"{percent(share)} of {rows}" if share else "No rows"


def _features(setting: str | float | None) -> str:
    if isinstance(setting, str | None):
        return _FEATURES[setting]
    return f"{setting:,}" if isinstance(setting, int) else f"{percent(setting)} of them"
