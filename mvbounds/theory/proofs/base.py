"""`Proof`: the numbers that the certificates of all kinds of vote share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds.caching import cached_property
from mvbounds.exceptions import InputError, as_list, check_share, choose
from mvbounds.text import at_most
from mvbounds.theory.bounds import projection
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.rule import picked
from mvbounds.theory.votes.codes import encode_predictions
from mvbounds.theory.votes.decision_rule import MAJORITY, Ballots, DecisionRule
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.table import check_predictions

_TELLING_ROWS = 5


class Proof(ABC):
    """The counts on one vote, and the limits that follow from them. It has no sentences."""

    delta: float
    scope: Scope
    weights: Floats
    names: tuple[str, ...]
    classes: NDArray[Any]
    delta_parts: int  # the number of methods that this one was picked from, each at δ/delta_parts
    # Whether the rows that were counted also chose the rule, so that a plain limit on them is void.
    is_on_a_curve: ClassVar[bool] = False

    @abstractmethod
    def _bound(self, delta: float) -> Bound:
        """The guarantee at this δ."""

    @abstractmethod
    def _projected(self, growth: float, shift: float = 0) -> float:
        """Its value with `growth` times every count, and rates `shift` standard errors worse."""

    @abstractmethod
    def _limits_by_class(self, delta: float) -> list[float]:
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
            return Bound(bound.id, bound.label, 1.0, "vacuous", self.scope.withheld.facts)
        return picked(bound, self.delta_parts)

    @property
    def floor(self) -> float:
        """What the guarantee would tend to with ever more scored rows, at the measured rates."""
        return 1.0 if self.scope.withheld else self._projected(math.inf)

    @property
    def floor_range(self) -> tuple[float, float]:
        """A 95% interval for the floor at the true rates. No target below it is in reach."""
        return (1.0, 1.0) if self.scope.withheld else projection.floor_range(self._projected)

    def probable_with(self, growth: float) -> float:
        """What the guarantee would probably be at most, with `growth` times the scored rows."""
        return 1.0 if self.scope.withheld else projection.probable(self._projected, growth)

    @property
    def rule(self) -> DecisionRule:
        """What turns the class shares of this vote into the answers that the guarantee is about."""
        return MAJORITY

    @property
    def is_proved(self) -> bool:
        """False if the guarantee rests on a user's own bound."""
        return True

    @property
    def counts_own_mistakes(self) -> bool:
        """Whether the guarantee is the exact limit on the vote's mistakes, which nothing beats."""
        return False

    @property
    def counts_whole_vote(self) -> bool:
        """Whether `confusion` counts the vote's own answers, not those of some of its voters."""
        return False

    @property
    def bounds(self) -> dict[str, Bound]:
        """Every bound on this vote, by id. Each holds on its own."""
        return {self.guarantee.id: self.guarantee}

    def lowest(self, bound_ids: Iterable[str] | None) -> Bound:
        """A second pick pays for the first too, but need not be the lowest of all that were met."""
        again = self.quoting(bound_ids)
        if again is self or self.delta_parts == 1:
            return again.guarantee
        label = f"{self.bounds[again.guarantee.id].label}, at δ/{again.delta_parts}"
        return replace(again.guarantee, label=label)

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
        if (guarantee := self.guarantee).status != "ok":
            raise InputError(f"There is no model, since no target can be met. {guarantee.reason}")
        raise InputError(
            f"There is no model, since the target is out of reach on these {self.scope.unit}s. The "
            f"least target that can be met is {at_most(guarantee.value or 0)}."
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
        columns = {
            "class": self.classes,
            "rows": rows,
            "missed": missed,
            "bound": self.class_limits,
        }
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
        true, predicted = (pd.Index(self.classes, name=name) for name in ("true", "predicted"))
        return pd.DataFrame(self.class_counts, true, predicted)

    def rows_needed(self, target: float) -> int | None:
        """Project how many scored rows would probably bring the guarantee down to a target.

        It allows for chance in the measured rates, but is no guarantee. It is about this same vote,
        and more training rows often give a better one.

        Parameters
        ----------
        target : float
            The error rate to guarantee, between 0 and 1.

        Returns
        -------
        int or None
            The rows in all, or groups if there are groups. None if no size can be named: this vote
            errs too much, or its rows are too few to tell.

        Examples
        --------
        >>> certificate = mvbounds.run("moons", n_voters=10).certificate("holdout")
        >>> certificate.rows_needed(0.01) is None
        True
        """
        target = check_share(target, "The target error")
        if self.scope.withheld:
            return None
        growth = projection.growth_needed(self._projected, target, 0.1 / self.n_rows)
        if (self.guarantee.value or 0) <= target:
            growth = min(growth or 1, 1)
        return None if growth is None else math.ceil(growth * self.n_rows)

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
        if self.scope.is_blend:
            raise InputError(
                "This certificate is about the blended vote, which the voters' classes do not "
                "decide. Use result.model(method).predict(X)."
            )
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
    def class_counts(self) -> NDArray[np.int64]:
        """`confusion`, as an array."""
        return self._confusion()

    @cached_property
    def class_limits(self) -> list[float]:
        """The limit on each class's missed share. They hold all at once."""
        if self.scope.withheld:
            return [1.0] * len(self.class_counts)
        return self._limits_by_class(self.delta / self.delta_parts / len(self.class_counts))

    @property
    def missed_codes(self) -> NDArray[np.intp]:
        """The classes of which over half is missed, the largest first."""
        if self.scope.withheld:
            return np.arange(0)
        rows, found = self.class_counts.sum(axis=1), self.class_counts.diagonal()
        missed = np.flatnonzero(is_mostly_missed(rows - found, rows))
        return missed[np.argsort(-rows[missed], kind="stable")]

    @property
    def mostly_missed(self) -> list[Any]:
        """The names of those classes."""
        return list(self.classes[self.missed_codes].tolist())

    @property
    def calls_for_a_rule(self) -> bool:
        """Whether a class is mostly missed, or nothing is gained over the baseline."""
        is_beaten = self.scope.is_beaten(self.guarantee) and not self.scope.withheld
        return bool(self.mostly_missed) or is_beaten

    def figures(self) -> dict[str, float | None]:
        """What a row of a table of methods holds, beyond the guarantee."""
        return {"n": self.scored_rows}

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no rows, so whatever needs them is worked out first."""
        _ = self.guarantee, self.bounds, self.class_limits
        return vars(self)


def is_mostly_missed(misses: Any, rows: Any) -> Any:
    """Whether over half of a class is missed, on enough rows to mention it."""
    return (rows >= _TELLING_ROWS) & (2 * misses > rows)
