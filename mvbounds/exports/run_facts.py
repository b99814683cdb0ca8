"""`RunFacts`: what a run adds to its certificate's report, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mvbounds.checks.finding import Finding
from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.votes.column_use import ColumnUse


@dataclass(frozen=True)
class RunFacts:
    """A certificate that comes without its run has only its findings."""

    findings: Sequence[Finding]
    source: str = ""  # a sentence on the table
    test_count: HoldOut | None = None
    sections: Sequence[str] = ()  # in HTML
    settings: Mapping[str, str] = field(default_factory=dict)
    column_use: ColumnUse | None = None
