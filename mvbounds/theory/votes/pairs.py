"""Exact counts of who errs with whom, and the per-pair rates made from them."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mvbounds.caching import cached_property
from mvbounds.theory.blas import one_blas_thread

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

# A block has far fewer than 2²⁴ rows, so its float32 products are exact.
_BLOCK_CELLS = 2**18
_LEAST_BLOCK_ROWS = 2048
_FEW_VOTERS = 256  # their products take milliseconds, too little to divide among threads


@dataclass(frozen=True, eq=False)
class PairCounts:
    """Voters × voters counts, each taken on the rows where both voters are scored."""

    shared: Counts
    both: Counts
    first: Counts  # the row's voter errs, whatever the column's does

    def __post_init__(self) -> None:
        for counts in (self.shared, self.both, self.first):
            counts.flags.writeable = False  # a user's formula gets these too

    @classmethod
    def of(cls, codes: NDArray[np.integer], truth: NDArray[np.integer]) -> "PairCounts":
        """Count where `codes` (rows × voters, negative if not scored) differ from `truth`."""
        rows, voters = codes.shape
        shared, both, first = (np.zeros((voters, voters), np.int64) for _ in range(3))
        step = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // voters)
        with one_blas_thread() if voters <= _FEW_VOTERS else nullcontext():
            for start in range(0, rows, step):
                block = codes[start : start + step]
                is_scored = block >= 0
                is_wrong = is_scored & (block != truth[start : start + step, None])
                scored = is_scored.astype(np.float32)
                shared += (scored.T @ scored).astype(np.int64)
                erring = is_wrong.any(axis=1)  # no other row adds to the errors' counts
                wrong, scored = (x[erring].astype(np.float32) for x in (is_wrong, is_scored))
                both += (wrong.T @ wrong).astype(np.int64)
                first += (wrong.T @ scored).astype(np.int64)
        return cls(shared, both, first)

    def __add__(self, other: "PairCounts") -> "PairCounts":
        return PairCounts(
            self.shared + other.shared, self.both + other.both, self.first + other.first
        )

    def take(self, voters: slice | NDArray[np.intp]) -> "PairCounts":
        """The counts of these voters alone."""
        return PairCounts(*(n[voters][:, voters] for n in (self.shared, self.both, self.first)))

    @cached_property
    def rows(self) -> int:
        """n: the fewest rows that any voter is scored on."""
        return int(self.shared.diagonal().min())

    @cached_property
    def pair_rows(self) -> int:
        """m: the fewest rows that any pair shares."""
        return int(self.shared.min())

    @cached_property
    def loss(self) -> Floats:
        """Each voter's error rate: 1, the worst case, for a voter that is never scored."""
        return _rate(self.both.diagonal(), self.shared.diagonal(), 1.0)

    @cached_property
    def tandem(self) -> Floats:
        """How often both err: 1, the worst case, for a pair with no shared row."""
        return _rate(self.both, self.shared, 1.0)

    @cached_property
    def split(self) -> Floats:
        """How often exactly one errs: 0, the worst case, for a pair with no shared row."""
        return _rate(self.first + self.first.T - 2 * self.both, self.shared, 0.0)

    def correlation(self) -> Floats:
        """Pearson's correlation of errors: NaN where a voter's errors are constant."""
        spread = np.sqrt(self.first * (self.shared - self.first))
        excess = self.shared * self.both - self.first * self.first.T
        return np.clip(_rate(excess, spread * spread.T, np.nan), -1, 1)


@dataclass(frozen=True, eq=False)
class Statistics:
    """All that the bounds and the weights need to know about the votes."""

    errors: PairCounts
    # Its `split` is the disagreement on labelled and unlabelled rows. Two classes only.
    pooled: PairCounts | None
    same_wrong_counts: Counts  # the rows on which both voters name one wrong class

    @property
    def n_voters(self) -> int:
        return len(self.errors.shared)

    @cached_property
    def same_wrong(self) -> Floats:
        """How often both name one wrong class: 1, the worst case, for a pair with no shared row."""
        if self.same_wrong_counts is self.errors.both:
            return self.errors.tandem
        return _rate(self.same_wrong_counts, self.errors.shared, 1.0)

    @cached_property
    def multi_class_loss(self) -> Floats:
        """The tandem loss, with half for a pair that names two wrong classes."""
        return (self.errors.tandem + self.same_wrong) / 2

    def take(self, voters: slice | NDArray[np.intp]) -> "Statistics":
        """The statistics of these voters alone."""
        errors = self.errors.take(voters)
        if self.pooled is None:
            return Statistics(errors, None, self.same_wrong_counts[voters][:, voters])
        pooled = errors if self.pooled is self.errors else self.pooled.take(voters)
        return Statistics(errors, pooled, errors.both)


def _rate(count: Counts, total: Counts | Floats, undefined: float) -> Floats:
    rates = np.divide(count, total, out=np.full(count.shape, undefined), where=total > 0)
    rates.flags.writeable = False
    return rates


def times(matrix: Floats, weights: Floats) -> Floats:
    """A matrix–vector product that rounds the same way however many threads BLAS has."""
    return np.einsum("ij,j->i", matrix, weights)
