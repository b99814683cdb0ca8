"""`Scope`: what a guarantee is about, and the sentences that state it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds import text
from mvbounds.checks import wording
from mvbounds.checks.finding import Finding, in_order, warnings_of
from mvbounds.legacy import current_scope
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.votes.codes import Codes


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
    declared_independent: bool = (
        False  # the user's answer, which overrules the checks for dependence
    )

    def with_baseline(self, classes: NDArray[Any], label_codes: Codes) -> "Scope":
        """The same scope, with the commonest class among these labels and its error."""
        counts = np.bincount(label_codes)
        error = float((counts.sum() - counts.max()) / counts.sum())
        commonest = classes.tolist()[counts.argmax()]
        return replace(self, commonest_class=commonest, baseline_error=error)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(current_scope(state))

    def with_findings(self, more: Iterable[Finding]) -> "Scope":
        """The same scope, with further findings."""
        return replace(self, findings=in_order([*self.findings, *more]))

    @property
    def warnings(self) -> list[str]:
        """The findings that are more than a note, in words."""
        return warnings_of(self.findings)

    @property
    def withheld(self) -> str:
        """Why no guarantee is given, or "" if one is."""
        return self.withheld_on(self.rows_given_apart)

    def withheld_on(self, test_rows: bool) -> str:
        """The same, for a count of the test rows or for one of the training rows."""
        return next((f.facts for f in self.findings if f.withholds(test_rows)), "")

    @property
    def grouping(self) -> list[Finding]:
        """The findings that made the groups, if the user did not."""
        return [f for f in self._bearing if f.is_grouping]

    @property
    def groups_decided_by(self) -> str | None:
        """Who put the rows in groups, or said that they need none."""
        if self.grouping:
            return "check"
        return "user" if self.declared_independent or self.groups is not None else None

    @property
    def _bearing(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.bears_on(self.rows_given_apart)]

    def statement(self, bound: Bound, delta: float) -> str:
        """The words to quote."""
        return f"{self.promise(bound, delta)} {self.context(bound)}".strip()

    @property
    def unit(self) -> str:
        """What is counted."""
        return "row" if self.groups is None else "group"

    @property
    def examples(self) -> str:
        """What the guarantee is about, such as "new examples"."""
        keys = " and ".join(map(wording.key_words, self.grouping)) or (
            self.groups and text.quoted(self.groups)
        )
        by = f" (by {keys})" if keys else ""
        examples = "new examples" if self.groups is None else f"examples from new groups{by}"
        if self.rows_given_apart:
            return f"{examples} drawn as the given test rows were"
        return f"{examples} drawn as the training rows were" if self.has_given_test else examples

    def is_beaten(self, bound: Bound) -> bool:
        """Whether always answering the commonest class errs no more than this bound allows."""
        return self.baseline_error is not None and (bound.value or 0) >= self.baseline_error

    def promise(self, bound: Bound, delta: float) -> str:
        """What the bound guarantees, in one sentence, or why it guarantees nothing."""
        if self.withheld:
            return f"The guarantee is withheld. {self.withheld}"
        if bound.status != "ok" or bound.value is None:
            return f"{bound.label} guarantees nothing here. {bound.reason}"
        return text.guarantee(bound.value, delta, self.examples, self.predictor)

    def context(self, bound: Bound | None) -> str:
        """What is predicted, and how an error bound compares with not looking at the features."""
        sentences = list(dict.fromkeys(filter(None, map(wording.in_statement, self._bearing))))
        if self.target:
            sentences.append(f"The label is the column {text.quoted(self.target)}.")
        if self.groups is not None:
            sentences.append("Each group counts equally.")
        if self.declared_independent:
            sentences.append("The rows were declared independent.")
        if self.dropped_equal_rows:
            sentences.append("Equal rows were dropped, so this is about data without repeats.")
        if self.baseline_error is not None:
            is_beaten = bound is not None and bound.status == "ok" and self.is_beaten(bound)
            sentences.append(
                f"Always answering the commonest class, {text.quoted(self.commonest_class)}, errs "
                f"on {text.percent(self.baseline_error)}"
                + (", so the guarantee is no better than that." if is_beaten else ".")
            )
        return " ".join(sentences)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        values = asdict(self) | {
            "groups_decided_by": self.groups_decided_by,
            "findings": [finding.to_dict() for finding in self.findings],
            "warnings": self.warnings,
            "commonest_class": text.json_value(self.commonest_class),
        }
        del values["failures"], values["predictor"], values["rows_given_apart"]
        del values["has_given_test"], values["table_size"]
        return values
