"""`Scope`: what a guarantee is about, and the sentences that state it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds import text
from mvbounds.exceptions import GuaranteeWarning
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.votes.codes import Codes


@dataclass(frozen=True)
class Scope:
    """The label that a vote predicts, the unit that was sampled, and any doubts about the rows."""

    target: str | None = None  # the label column's name
    groups: str | None = None  # the group column's name, "" if it has none, None without groups
    dropped_equal_rows: int = 0
    warnings: tuple[str, ...] = ()
    commonest_class: Any = None
    baseline_error: float | None = None  # of always answering the commonest class
    predictor: str = "vote"  # what the sentences call it
    failures: tuple[str, ...] = ()  # for each voter, why it could not be fitted, or ""
    rows_given_apart: bool = False  # whether the bound counts rows of another file than training's
    has_given_test: bool = False  # then the statement says which of the two sources it is about
    table_size: int | None = None  # in rows or groups, if the scored ones are a share of a table
    declared_independent: bool = False  # the user's answer, which silences doubts about dependence

    def with_baseline(self, classes: NDArray[Any], label_codes: Codes) -> "Scope":
        """The same scope, with the commonest class among these labels and its error."""
        counts = np.bincount(label_codes)
        error = float((counts.sum() - counts.max()) / counts.sum())
        commonest = classes.tolist()[counts.argmax()]
        return replace(self, commonest_class=commonest, baseline_error=error)

    def with_warnings(self, more: Iterable[str]) -> "Scope":
        """The same scope, with further warnings."""
        return replace(self, warnings=tuple(dict.fromkeys([*self.warnings, *more])))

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
        by = f" (by {text.quoted(self.groups)})" if self.groups else ""
        examples = "new examples" if self.groups is None else f"examples from new groups{by}"
        if self.rows_given_apart:
            return f"{examples} drawn as the given test rows were"
        return f"{examples} drawn as the training rows were" if self.has_given_test else examples

    def is_beaten(self, bound: Bound) -> bool:
        """Whether always answering the commonest class errs no more than this bound allows."""
        return self.baseline_error is not None and (bound.value or 0) >= self.baseline_error

    def promise(self, bound: Bound, delta: float) -> str:
        """What the bound guarantees, in one sentence, or why it guarantees nothing."""
        if bound.status != "ok" or bound.value is None:
            return f"{bound.label} guarantees nothing here. {bound.reason}"
        return text.guarantee(bound.value, delta, self.examples, self.predictor)

    def context(self, bound: Bound | None) -> str:
        """What is predicted, and how an error bound compares with not looking at the features."""
        sentences = [f"The label is the column {text.quoted(self.target)}."] if self.target else []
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

    def warn(self, stacklevel: int = 2) -> None:
        """Issue each warning as a `GuaranteeWarning`."""
        for message in self.warnings:
            warnings.warn(message, GuaranteeWarning, stacklevel=stacklevel + 1)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        values = asdict(self) | {
            "warnings": list(self.warnings),
            "commonest_class": text.json_value(self.commonest_class),
        }
        del values["failures"], values["predictor"], values["rows_given_apart"]
        del values["has_given_test"], values["table_size"]
        return values


def failure_warnings(failures: Sequence[str]) -> list[str]:
    """A warning if any learner failed. `failures` has each voter's cause, or nothing."""
    failed = [failure for failure in failures if failure]
    if not failed:
        return []
    return [
        f"{len(failed):,} of {text.counted(len(failures), 'voter')} could not be fitted, and "
        "answered with their bag's commonest class instead. The bounds allow for it. The first "
        f"cause was {text.quoted(failed[0])}."
    ]
