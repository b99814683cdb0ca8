"""`ExaminedRows`: what the checks make of the rows that an estimator is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from mvbounds.checks.dependence import examine, naming_keys
from mvbounds.checks.finding import Finding
from mvbounds.checks.free_text import free_text_among
from mvbounds.checks.rows import Integers, Rows
from mvbounds.checks.telling_identifiers import telling_identifiers, used_identifiers
from mvbounds.datasets.features import unnamed_among
from mvbounds.datasets.groups import number_groups
from mvbounds.exceptions import InputError
from mvbounds.text import listing

_ASKED = 10  # voters, to see whether the vote uses a column


@dataclass(frozen=True, eq=False)
class ExaminedRows:
    """Each row's group, the findings, and the columns that the voters must not get."""

    groups: Integers | None
    findings: list[Finding]
    left_out: list[str]
    unsettled: tuple[Rows, Any] | None  # the rows and X, if the voters may get an identifier

    @classmethod
    def of(cls, X: Any, y: Any, groups: Any, features: Any, can_drop: bool) -> "ExaminedRows":
        """`groups` and `features` are the user's. Some learners must get every column."""
        given = rows = Rows.of(X, y)
        findings, left_out = [], rows.identifiers if can_drop else []
        if features is not None:
            if (left_out := unnamed_among(rows.names, features)) and not can_drop:
                raise InputError(
                    "A pipeline or a sparse table gets every column, so features must name all."
                )
            findings += telling_identifiers(rows := rows.without(left_out), "overruled")
        elif can_drop:
            texts = free_text_among(rows.features)
            findings += [Finding("identifier", "note", names=tuple(left_out))] if left_out else []
            findings += [Finding("free text", "note", names=tuple(texts))] if texts else []
            if len(left_out := [*left_out, *texts]) == len(rows.names):
                raise InputError(
                    f"These voters cannot read the free text in {listing(texts)}. Give a pipeline "
                    'with a TfidfVectorizer as the estimator, or use run(…).model("blend").'
                )
        rows = rows.without(rows.identifiers)
        if isinstance(groups, pd.Series):
            rows, groups = rows.with_groups(groups), number_groups(groups)
        found = examine(rows, groups)
        return cls(
            found.groups,
            [*findings, *found.findings],
            list(dict.fromkeys([*left_out, *(naming_keys(rows, found.findings) * can_drop)])),
            None if can_drop or features is not None else (given, X),
        )

    def of_voters(self, voters: Sequence[Any]) -> list[Finding]:
        """A pipeline picks its own columns, so only its answers show if it uses an identifier."""
        if not self.unsettled:
            return []
        keys = [finding.column for finding in self.findings if finding.is_grouping]
        return used_identifiers(
            *self.unsettled, lambda X: [voter.predict(X) for voter in voters[:_ASKED]], keys
        )
