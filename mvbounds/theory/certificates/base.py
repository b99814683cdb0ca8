"""`Certificate`: what the certificates of all kinds of vote share."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds import text
from mvbounds.caching import cached_property
from mvbounds.checks.finding import Finding
from mvbounds.display import Described, as_warnings
from mvbounds.exceptions import InputError, as_list, check_share, choose
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.projection import growth_needed
from mvbounds.theory.bounds.rule import picked
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.codes import encode_predictions
from mvbounds.theory.votes.decision_rule import MAJORITY, Ballots, DecisionRule
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import check_predictions

_TELLING_ROWS = 5
RENAMED_FIELDS = {"shares": "delta_parts"}  # from their names in stored certificates


class Certificate(Described, ABC):
    """What can be guaranteed about one vote.

    Attributes
    ----------
    guarantee : Bound
        The bound to quote. If it was picked from several, δ was split among them.
    statement : str
        The guarantee in words, with what it is about.
    findings : list of Finding
        What the checks found, and what was done about it. A withheld guarantee has the value 1.
    warnings : list of str
        The findings that are more than a note, in words.
    bounds : dict of Bound
        Every bound on this vote, by id. Each holds on its own.
    floor : float
        What the guarantee would tend to with ever more scored rows, at the measured rates.
    delta : float
        The chance that the guarantee fails.
    weights : ndarray
        Each voter's share of the vote: read-only, and summing to 1.

    Examples
    --------
    >>> certificate = mvbounds.run("moons", n_voters=10).certificate()
    >>> certificate.statement
    'With 95% confidence, this vote errs on at most ...% of new examples. The label is ...'
    """

    delta: float
    scope: Scope
    weights: Floats
    names: tuple[str, ...]
    classes: NDArray[Any] | None  # None in a pickle of release 1.0, which kept no counts by class
    delta_parts: int  # the number of methods that this one was picked from, each at δ/delta_parts
    # Whether the rows that were counted also chose the rule, so that a plain limit on them is void.
    is_on_a_curve: ClassVar[bool] = False
    measured_on: ClassVar[str]  # what `confusion` and the missed shares count

    @abstractmethod
    def _bound(self, delta: float) -> Bound:
        """The guarantee at this δ."""

    @abstractmethod
    def _projected(self, growth: float, delta: float) -> float:
        """Its value with `growth` times every count. Infinity gives its floor."""

    @abstractmethod
    def _class_limits(self, delta: float) -> list[float]:
        """Its value on the rows of each class alone."""

    @abstractmethod
    def _confusion(self) -> NDArray[np.int64]:
        """True classes × predicted classes, on the scored rows."""

    @property
    @abstractmethod
    def scored_rows(self) -> int:
        """The count of rows, or of groups, that the guarantee divides by."""

    @property
    @abstractmethod
    def n_rows(self) -> int:
        """All the rows, or groups, that the vote was scored on."""

    @cached_property
    def guarantee(self) -> Bound:
        """The bound to quote."""
        bound = self._bound(self.delta / self.delta_parts)
        if self.scope.withheld:
            return Bound(bound.id, bound.label, 1.0, "vacuous", self.scope.withheld)
        return picked(bound, self.delta_parts)

    @property
    def floor(self) -> float:
        """What the guarantee would tend to with ever more scored rows, at the measured rates."""
        return 1.0 if self.scope.withheld else self._projected(math.inf, self.delta)

    @property
    def rule(self) -> DecisionRule:
        """What turns the class shares of this vote into the answers that the guarantee is about."""
        return MAJORITY

    @property
    def quantity(self) -> str:
        """What the guarantee limits and the test error measures."""
        return "Test error"

    @property
    def is_proved(self) -> bool:
        """False if the guarantee rests on a user's own bound."""
        return True

    @property
    def counts_own_mistakes(self) -> bool:
        """Whether the guarantee is the exact limit on the vote's mistakes, which nothing beats."""
        return False

    @property
    def may_be_chance(self) -> bool:
        """Whether the true rates may well be ones at which the bound is vacuous on any rows."""
        return False

    @property
    def counts_whole_vote(self) -> bool:
        """Whether `confusion` counts the vote's own answers, not those of some of its voters."""
        return False

    @property
    def bounds(self) -> dict[str, Bound]:
        """Every bound on this vote, by id. Each holds on its own."""
        return {self.guarantee.id: self.guarantee}

    @property
    def statement(self) -> str:
        """The guarantee in words, with what it is about."""
        return f"{self.promise} {self.context}".strip()

    @property
    def promise(self) -> str:
        """The statement's first sentence."""
        return self.scope.promise(self.guarantee, self.delta)

    @property
    def context(self) -> str:
        """The rest of the statement: the label, the baseline, and mostly missed classes."""
        return f"{self.scope.context(self.guarantee)} {self._missed_classes()}".strip()

    @property
    def findings(self) -> list[Finding]:
        return list(self.scope.findings)

    @property
    def warnings(self) -> list[str]:
        return self.scope.warnings

    def tightest(self, bound_ids: Iterable[str] | None = None) -> Bound:
        """Pick the least of several bounds on this vote, with δ split among those that apply.

        A vote that has only one bound gives that one.

        Parameters
        ----------
        bound_ids : iterable of str, optional
            The bounds to pick from, fixed before the votes are seen. By default, all the
            built-in ones but MTND. That set is fixed, so that a new bound loosens no figure.

        Returns
        -------
        Bound
            The least one. Its label says how δ was split.

        Examples
        --------
        >>> mvbounds.run("moons", n_voters=10).certificate().tightest(["fo", "tnd"]).label
        'FO, the lowest of 2 at δ/2 each'
        """
        return self.quoting(bound_ids).guarantee

    def quoting(self, bound_ids: Iterable[str] | None) -> Self:
        """The same vote, whose guarantee is the least of these bounds."""
        for bound_id in [] if bound_ids is None else as_list(bound_ids):
            choose(self.bounds, bound_id, "bound on this vote")
        return self

    @property
    def meets_target(self) -> bool:
        """Only a rule has a target that it can miss."""
        return True

    def check_target(self) -> None:
        """Refuse to hand over a model that does not do what was asked of it."""
        if self.meets_target:
            return
        if self.guarantee.status != "ok":
            raise InputError(
                f"There is no model, since no target can be met. {self.guarantee.reason}"
            )
        raise InputError(
            f"There is no model, since the target is out of reach on these {self.scope.unit}s. The "
            f"least target that can be met is {text.at_most(self.guarantee.value or 0)}."
        )

    def per_class(self) -> pd.DataFrame:
        """Limit the share of each class that the vote misses.

        The limits hold for all classes at once, since each gets an equal share of δ.

        Returns
        -------
        DataFrame
            One row per `class`: its scored `rows`, the share of them `missed`, and its `bound`.

        Examples
        --------
        >>> mvbounds.run("moons", n_voters=10).certificate("holdout").per_class()["rows"].sum()
        np.int64(1000)
        """
        confusion = self.confusion()
        rows = confusion.to_numpy().sum(axis=1)
        missed = pd.Series(rows - np.diag(confusion)) / rows
        columns = {"class": self.classes, "rows": rows, "missed": missed, "bound": self._limits}
        return pd.DataFrame(columns)

    def confusion(self) -> pd.DataFrame:
        """Count the scored rows by their true and their predicted class.

        Out-of-bag, a row gets the vote of the voters that never saw it. For the cross-fit vote it
        gets the answer of its fold's voter. Both tend to err more than the whole vote.

        Returns
        -------
        DataFrame
            One row per true class, and one column per predicted class.
        """
        if self.classes is None:
            raise InputError("Release 1.0 kept no counts by class. Fit the model again.")
        true, predicted = (pd.Index(self.classes, name=name) for name in ("true", "predicted"))
        return pd.DataFrame(self._counts, true, predicted)

    def rows_needed(self, target: float) -> int | None:
        """Project how many scored rows would bring the guarantee down to a target.

        The measured rates stay fixed, so it is no guarantee. More rows often improve the voters.

        Parameters
        ----------
        target : float
            The error rate to guarantee, between 0 and 1.

        Returns
        -------
        int or None
            The rows in all, or groups if there are groups. None if no number would do: the target
            is not above `floor`, or the rates may be chance.

        Examples
        --------
        >>> certificate = mvbounds.run("moons", n_voters=10).certificate("holdout")
        >>> certificate.rows_needed(0.01) is None
        True
        """
        target = check_share(target, "The target error")
        is_met = (self.guarantee.value or 0) <= target
        if self.floor >= target or (self.may_be_chance and not is_met):
            return None
        limit = partial(self._projected, delta=self.delta / self.delta_parts)
        growth = growth_needed(limit, target, 0.1 / self.n_rows)
        return None if growth is None else math.ceil(growth * self.n_rows)

    def table_for(self, scored_rows: int) -> str:
        """A clause on the size of table that would give so many scored rows, if that is known."""
        size, unit = self.scope.table_size, self.scope.unit
        if size is None:
            return ""
        needed = text.roughly(math.ceil(scored_rows / self.n_rows * size))
        return f", which means a table of about {needed} {unit}s in place of {size:,}"

    def predict(self, predictions: ArrayLike) -> NDArray[Any]:
        """Take the certified vote.

        Parameters
        ----------
        predictions : array-like of shape (rows, voters)
            Each voter's class on new rows. A DataFrame's columns are matched by name.

        Returns
        -------
        ndarray of shape (rows,)
            The class with the most weight, or the first of a tie in sorted order. Under `Defer` or
            `Flag` it is that rule's answer, which is None where it defers.

        Examples
        --------
        >>> votes = mvbounds.Votes([["a", "b"], ["b", "b"]], ["a", "b"])
        >>> mvbounds.certify(votes, [3, 1]).predict([["b", "a"]]).tolist()
        ['b']
        """
        predictions = by_voter(predictions, self.names, "predictions")
        table = check_predictions(predictions, len(self.weights))
        classes, codes = encode_predictions(table, None, self._named_classes)
        rule = self._rule_among(classes)
        return rule.labels(rule.count(Ballots(codes), self.weights, len(classes)), classes)

    @property
    def _named_classes(self) -> list[Any]:
        """The classes that the rule needs, whether or not a voter predicts them."""
        return []

    def _rule_among(self, classes: NDArray[Any]) -> DecisionRule:
        """`rule`, for answers that are positions among these classes."""
        return self.rule

    @cached_property
    def _counts(self) -> NDArray[np.int64]:
        return self._confusion()

    @cached_property
    def _limits(self) -> list[float]:
        if self.scope.withheld:
            return [1.0] * len(self._counts)
        return self._class_limits(self.delta / self.delta_parts / len(self._counts))

    @property
    def _mostly_missed(self) -> NDArray[np.intp]:
        """The classes of which over half is missed, the largest first."""
        if self.classes is None or self.scope.withheld:
            return np.arange(0)
        rows, found = self._counts.sum(axis=1), self._counts.diagonal()
        missed = np.flatnonzero((rows >= _TELLING_ROWS) & (2 * found < rows))
        return missed[np.argsort(-rows[missed], kind="stable")]

    @property
    def mostly_missed(self) -> list[Any]:
        """The names of those classes."""
        return [] if self.classes is None else self.classes[self._mostly_missed].tolist()

    @property
    def calls_for_a_rule(self) -> bool:
        """Whether the statement says that a class is mostly missed, or that nothing is gained."""
        is_beaten = self.scope.is_beaten(self.guarantee) and not self.scope.withheld
        return bool(self.mostly_missed) or is_beaten

    def _missed_classes(self) -> str:
        if self.classes is None or not len(missed := self._mostly_missed):
            return ""
        rows, found = self._counts.sum(axis=1), self._counts.diagonal()
        first, names = missed[0], self.classes[missed]
        opening, finder = (
            ("The", "it finds")
            if self.counts_whole_vote
            else ("Judged by the voters that never saw each example, the", "they find")
        )
        return (
            f"{opening} {self.scope.predictor} misses most of the "
            f"{'class' if len(missed) == 1 else 'classes'} {text.listing(names, 3)}: {finder} "
            f"{found[first]:,} of the {rows[first]:,} scored examples of {text.quoted(names[0])}."
        )

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write the guarantee in plain words to one HTML file, which works offline.

        Parameters
        ----------
        path : str or path
            The file to write. `Result.report` adds the run's charts and settings.
        """
        from mvbounds.exports.report import write_report

        write_report(path, self)

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the bounds.

        Returns
        -------
        DataFrame
            One row per bound, with its `label`, `value`, `status` and `reason`.
        """
        rows = [(b.id, b.label, b.value, b.status, b.reason) for b in self.bounds.values()]
        return pd.DataFrame(rows, columns=["bound", "label", "value", "status", "reason"])

    def to_dict(self) -> dict[str, Any]:
        """Give the certificate in plain values.

        Returns
        -------
        dict
            Ready for JSON. docs/exports.md lists the keys.
        """
        return {
            "delta": self.delta,
            "guarantee": {"bound": self.guarantee.id, "value": self.guarantee.value},
            "statement": self.statement,
            **self.scope.to_dict(),
            "weights": self.weights.tolist(),
            "bounds": {i: bound.value for i, bound in self.bounds.items()},
            "reasons": {i: bound.reason for i, bound in self.bounds.items() if bound.reason},
            "delta_shares": self.delta_parts,
            **self._classes_dict(),
        }

    def figures(self) -> dict[str, float | None]:
        """What a row of a table of methods holds, beyond the guarantee."""
        return {"n": self.scored_rows}

    def _description(self) -> tuple[list[str], Any]:
        shown = {
            b.label: text.bound_words(b.value) for b in self.bounds.values() if b.value is not None
        }
        table = pd.DataFrame({"Bound": list(shown), "On its own": list(shown.values())})
        lines = [self.statement, f"Bound: {self.guarantee.label}.", *as_warnings(self.warnings)]
        return lines, table if len(shown) > 1 else None

    def _classes_dict(self) -> dict[str, Any]:
        if self.classes is None:
            return {}
        rows, found = self._counts.sum(axis=1).tolist(), self._counts.diagonal().tolist()
        names = map(text.json_value, self.classes.tolist())
        records = [
            {
                "class": name,
                "rows": n,
                "missed": (n - right) / n if n else None,
                "bound": float(limit),
            }
            for name, n, right, limit in zip(names, rows, found, self._limits, strict=True)
        ]
        return {"per_class": records, "confusion": self._counts.tolist()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({RENAMED_FIELDS.get(name, name): value for name, value in state.items()})
        self.recount()

    def recount(self) -> None:
        """Drop the binomial limits that were stored. Up to release 1.2 they could be wrong."""
        if self.classes is not None:
            for name in ("guarantee", "_limits", "limits", "point"):
                vars(self).pop(name, None)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no rows, so whatever needs them is worked out first."""
        _ = self.guarantee, self.bounds, self.classes is None or self._limits
        return vars(self)
