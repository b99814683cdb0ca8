"""Measure dependence: do voters err less on a row if their bag holds another with its key?"""

from collections.abc import Mapping, Set as AbstractSet
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from mvbounds.datasets.keys import FEW_VALUES, Keys
from mvbounds.datasets.probes import answers_about, question_about
from mvbounds.datasets.row_checks import RowChecks
from mvbounds.ensembles.bagger import Bagger
from mvbounds.text import listing, percent, quoted
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.table import Votes

Bits = NDArray[np.uint64]  # words × rows, with one bit a voter

MEASURED_VOTERS = 128  # more would add time, and hardly any certainty
_LEAST_Z = 4
_LEAST_RATIO = 1.1
_MARGIN = 3  # the standard errors by which the ratio must be cleared
_AS_CLEAR = 0.9  # of the greatest z


@dataclass(frozen=True)
class Leak:
    """Rows that share a value of `column`, or are equal if it is None, give each other away."""

    column: str | None
    scored_error: float  # of the average voter
    new_error: float  # the same, estimated for new values
    crosses_groups: bool = False
    is_named: bool = True  # whether `groups` can take the column by its name
    apart_from: tuple[str, ...] = ()  # the ids and times in which equal rows may differ
    supersedes: tuple[str, ...] = field(default=(), repr=False)  # guesses at the same fault

    @property
    def finding(self) -> str:
        """The facts, and the question that only the user can answer."""
        across = ", even across the groups" if self.crosses_groups else ""
        if self.column is None:
            apart = f"Rows that are equal apart from {listing(self.apart_from)}"
            rows, new = apart if self.apart_from else "Equal rows", "rows of which it saw no copy"
            question = "Will new rows be copies of these? If not, the bounds can be false."
        else:
            rows, new = f"Rows that share a value of {quoted(self.column)}", "rows with new values"
            question = question_about(self.column)
        return (
            f"{rows} give each other away{across}: the average voter errs on "
            f"{percent(self.scored_error)} of the scored rows, but would err on about "
            f"{percent(self.new_error)} of {new}. "
            f"{question}"
        )

    @property
    def warning(self) -> str:
        """The finding, with the ways to answer it."""
        if self.column is not None:
            return f"{self.finding} {answers_about(self.column, self.is_named)}"
        first = f"leave out {listing(self.apart_from)} and " if self.apart_from else ""
        return (
            f"{self.finding} Then {first}drop the copies (drop_equal_rows=True, "
            "--drop-equal-rows), or give each row and its copies one value of the groups. If rows "
            "repeat like this by nature, say so with groups=False or --no-groups."
        )

    def added_to(self, scope: Scope) -> Scope:
        """The scope with this warning, in place of any guess at the same fault."""
        others = tuple(warning for warning in scope.warnings if warning not in self.supersedes)
        return replace(scope, warnings=others).with_warnings([self.warning])


@dataclass(frozen=True, eq=False)
class LeakTest:
    """What it takes to look for a leak in the votes of an ensemble, or of its first voters."""

    keys: Keys
    names: AbstractSet[str]
    stamps: tuple[str, ...]
    guesses: Mapping[str | None, str]  # by key, the warnings that needed no votes
    bagged_rows: NDArray[np.intp]
    unit_of_bagged: NDArray[np.intp]
    scored_rows: NDArray[np.intp]
    has_groups: bool
    bags: Bits | None = None  # of the units. None where the unscored cells show them.

    @classmethod
    def of(
        cls,
        checks: RowChecks,
        bagger: Bagger,
        voters: int,
        bagged: NDArray[np.intp] | None = None,
        validation: NDArray[np.intp] | None = None,
    ) -> "LeakTest":
        """`bagged` and `validation` are places among the checked rows. By default, all."""
        units, bags = bagger.units, None
        bagged = np.arange(len(units.of_row)) if bagged is None else bagged
        scored = bagged[units.scored_row]
        if validation is not None and len(validation):
            scored = validation
            if checks.keys:
                drawn = [bagger.bag(i) > 0 for i in range(min(voters, MEASURED_VOTERS))]
                bags = _packed(np.array(drawn))
        has_groups = bagger.groups is not None
        guesses = dict(checks.dependence)
        if checks.probe:  # copies share every value, so they explain what a probe found
            guesses[None] = guesses[checks.probe.column]
        return cls(
            checks.keys,
            checks.names,
            checks.stamps,
            guesses,
            bagged,
            units.of_row,
            scored,
            has_groups,
            bags,
        )

    @property
    def nbytes(self) -> int:
        arrays = [*self.keys.values(), self.bagged_rows, self.unit_of_bagged, self.scored_rows]
        return sum(array.nbytes for array in arrays) + getattr(self.bags, "nbytes", 0)

    def find(self, votes: Votes) -> Leak | None:
        """The clearest leak. Among equally clear keys, the first: a row's copies, then an id."""
        if not self.keys:
            return None
        codes = votes.codes.T[:MEASURED_VOTERS]
        scored = _packed(codes >= 0)
        wrong = _packed(codes != votes.label_codes) & scored
        if not wrong.any():
            return None
        bags = ~scored if self.bags is None else self.bags[: len(scored)]
        bags, error = bags[:, self.unit_of_bagged], _count(wrong).sum() / _count(scored).sum()
        found = {}
        for name, key in self.keys.items():
            of_bagged, of_scored = key[self.bagged_rows], key[self.scored_rows]
            holders = np.zeros((len(bags), key.max() + 1), np.uint64)
            for word, bag in zip(holders, bags, strict=True):
                np.bitwise_or.at(word, of_bagged, bag)
            z, rise = _contrast(of_scored, holders.take(of_scored, axis=1) & scored, scored, wrong)
            if z > _LEAST_Z and error + rise * (1 - _MARGIN / z) > _LEAST_RATIO * error:
                found[name] = z, rise
        if not found:
            return None
        clearest = max(z for z, _ in found.values())
        column = next(name for name, (z, _) in found.items() if z >= _AS_CLEAR * clearest)
        guesses = tuple(self.guesses[name] for name in found if name in self.guesses)
        apart = self.stamps if column is None else ()
        new_error = min(1.0, float(error + found[column][1]))
        return Leak(
            column, float(error), new_error, self.has_groups, column in self.names, apart, guesses
        )


def _contrast(
    key: NDArray[np.intp], familiar: Bits, scored: Bits, wrong: Bits
) -> tuple[float, float]:
    """z, and how much more the voters would err if none were familiar with a row's key."""
    n_familiar, n_scored = _count(familiar), _count(scored)
    rows = np.flatnonzero((n_familiar > 0) & (n_familiar < n_scored))
    sizes = np.bincount(key[rows])
    if (clusters := np.count_nonzero(sizes)) <= FEW_VALUES:  # too few for a standard error
        return 0.0, 0.0
    familiar_wrong = _count(wrong & familiar)[rows]
    strangers_error = (_count(wrong)[rows] - familiar_wrong) / (n_scored - n_familiar)[rows]
    d = strangers_error - familiar_wrong / n_familiar[rows]
    residuals = np.bincount(key[rows], d - d.mean())
    standard_error = np.sqrt((residuals**2).sum() * clusters / (clusters - 1)) / len(rows)
    return d.mean() / max(standard_error, 1e-12), d.mean() * n_familiar.sum() / n_scored.sum()


def _packed(flags: NDArray[np.bool_]) -> Bits:
    """Voters × rows, with 64 voters to a word."""
    words = np.zeros((-(-len(flags) // 64), flags.shape[1], 8), np.uint8)
    for first in range(0, len(flags), 8):
        eight = flags[first : first + 8].view(np.uint8)
        places = np.arange(len(eight), dtype=np.uint8)[:, None]
        words[first // 64, :, first // 8 % 8] = np.bitwise_or.reduce(eight << places)
    return words.view(np.uint64)[..., 0]


def _count(bits: Bits) -> NDArray[np.int32]:
    return np.bitwise_count(bits).sum(axis=0, dtype=np.int32)
