"""`Scope`: what a guarantee is about."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.checks.finding import Finding, in_order
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.column_use import ColumnUse


@dataclass(frozen=True)
class Scope:
    """The label that a vote predicts, the unit that was sampled, and the findings on the rows."""

    target: str | None = None  # the label column's name
    groups: str | None = None  # the key's name, "" if it has none, None without groups
    dropped_equal_rows: int = 0
    findings: tuple[Finding, ...] = ()
    commonest_class: Any = None
    baseline_error: float | None = None  # of always answering the commonest class
    predictor: str = "vote"  # what the sentences call it
    failures: tuple[str, ...] = ()  # for each voter, why it could not be fitted, or ""
    rows_given_apart: bool = False  # whether the bound counts rows of another file than training's
    has_given_test: bool = False  # then the statement says which of the two sources it is about
    table_size: int | None = None  # in rows or groups, if the scored ones are a share of a table
    declared_independent: bool = False  # the user's word, which overrules a check of dependence
    is_blend: bool = False  # whether the weights are on probabilities, and not on votes
    column_use: ColumnUse | None = None  # of a user's own model. A run measures it when asked

    def with_baseline(self, classes: NDArray[Any], label_codes: Codes) -> "Scope":
        """The same scope, with the commonest class among these labels and its error."""
        counts = np.bincount(label_codes)
        error = float((counts.sum() - counts.max()) / counts.sum())
        commonest = classes.tolist()[counts.argmax()]
        return replace(self, commonest_class=commonest, baseline_error=error)

    def with_findings(self, more: Iterable[Finding]) -> "Scope":
        """The same scope, with further findings."""
        return replace(self, findings=in_order([*self.findings, *more]))

    @property
    def withheld(self) -> Finding | None:
        """The finding because of which no guarantee is given, if there is one."""
        return self.withheld_on(self.rows_given_apart)

    def withheld_on(self, test_rows: bool) -> Finding | None:
        """The same, for a count of the test rows or for one of the training rows."""
        return next((f for f in self.findings if f.withholds(test_rows)), None)

    @property
    def grouping(self) -> list[Finding]:
        """The findings that made the groups, if the user did not."""
        return [f for f in self.bearing if f.is_grouping]

    @property
    def groups_decided_by(self) -> str | None:
        """Who put the rows in groups, or said that they need none."""
        if self.grouping:
            return "check"
        return "user" if self.declared_independent or self.groups is not None else None

    @property
    def bearing(self) -> list[Finding]:
        """The findings that touch the rows that are counted."""
        return [finding for finding in self.findings if finding.bears_on(self.rows_given_apart)]

    @property
    def unit(self) -> str:
        """What is counted."""
        return "row" if self.groups is None else "group"

    def is_beaten(self, bound: Bound) -> bool:
        """Whether always answering the commonest class errs no more than this bound allows."""
        return self.baseline_error is not None and (bound.value or 0) >= self.baseline_error
