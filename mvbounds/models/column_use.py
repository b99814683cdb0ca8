"""Measure what a model looks at, by shuffling one column at a time among held-out rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.stats import rankdata

from mvbounds.checks.rows import Rows
from mvbounds.datasets.inputs import Inputs
from mvbounds.precision import narrowed
from mvbounds.theory.votes.column_use import ColumnUse
from mvbounds.theory.votes.pairs import Floats
from mvbounds.training.voter import take

_MOST_TRIED, _MOST_ROWS, _LEAST_ROWS, _MOST_SHUFFLES = 40, 2000, 100, 5
_MOST_ASKED, _MOST_CELLS, _MOST_SCORES = 40_000, 4_000_000, 1_000_000
_SCREENED_ROWS = 5000
_FEW_CHANGES, _TELLING_CHANGES = 0.2, 10  # of the label, as a share and a count of chance's

Integers = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Shuffling:
    """Held-out rows, as `Inputs` or as the DataFrame, array or sparse matrix that a model takes."""

    rows: Any
    labels: Integers
    names: tuple[str, ...]  # with those of any texts last

    @property
    def _size(self) -> tuple[int, int, int]:
        """The columns that are tried, the rows, and how often each column is shuffled."""
        table, tried = Inputs.of(self.rows).matrix, min(len(self.names), _MOST_TRIED)
        width = table.nnz / len(self.labels) if sparse.issparse(table) else len(self.names)
        asked = min(_MOST_ASKED, _MOST_CELLS / (width + 1), _MOST_SCORES / (self.labels.max() + 1))
        rows = min(len(self.labels), _MOST_ROWS, max(_LEAST_ROWS, int(asked / (tried + 1))))
        return tried, rows, int(np.clip(asked / rows / (tried + 1), 1, _MOST_SHUFFLES))

    @property
    def asked_rows(self) -> int:
        """How many rows `measured` asks the model about."""
        tried, rows, shuffles = self._size
        return rows * (1 + tried * shuffles)

    def described(self) -> ColumnUse:
        """All that needs no model."""
        found = (self.names[j] for j, values in self._columns() if _gives_away(values, self.labels))
        return ColumnUse(self.names, tuple(Inputs.of(self.rows).texts), tuple(found))

    def measured(self, scores_of: Callable[[Any], Floats]) -> ColumnUse:
        """The model is asked once, since a run's model must grow its voters to answer."""
        if len(np.unique(self.labels)) < 2:
            return self.described()
        (most, size, shuffles), rng = self._size, np.random.default_rng(0)
        tried, sample = self._likeliest(most), _balanced(self.labels, rng)[:size]
        rows = self.rows.take(sample) if isinstance(self.rows, Inputs) else take(self.rows, sample)
        copies = [_shuffled(rows, j, rng.permutation(size)) for j in np.repeat(tried, shuffles)]
        blocks = np.split(scores_of(_stacked([rows, *copies])), 1 + len(copies))
        whole, *others = (_ranking(scores, self.labels[sample]) for scores in blocks)
        losses = whole - np.reshape(others, (-1, shuffles)).mean(axis=1)
        by_name = {self.names[j]: float(loss) for j, loss in zip(tried, losses, strict=True)}
        return replace(self.described(), rows=size, ranking=whole, losses=by_name)

    def _columns(self) -> Iterator[tuple[int, NDArray[Any]]]:
        """As numbers, and a text as whether it is there. Of a sparse table, the likeliest."""
        table, wordless = Inputs.of(self.rows).matrix, Inputs.of(self.rows).wordless
        if not sparse.issparse(table):
            return enumerate([*Rows.of(table, self.labels).matrix.T, *wordless.values()])
        return ((j, table[:, [j]].toarray().ravel()) for j in self._likeliest(_MOST_TRIED))

    def _likeliest(self, most: int) -> list[int]:
        """All the columns, or else the texts and those whose mean differs most among classes."""
        if len(self.names) <= most:
            return list(range(len(self.names)))
        rows = _balanced(self.labels, np.random.default_rng(0))[:_SCREENED_ROWS]
        table, labels = take(Inputs.of(self.rows).matrix, rows), self.labels[rows]
        if sparse.issparse(table):
            table = narrowed(table.tocsr())  # so that its squares are finite
        else:
            table = rankdata(Rows.of(table, labels).matrix, axis=0) - (len(rows) + 1) / 2
        apart = _explained(sparse.csr_array(table, dtype=float), labels)
        apart = np.append(apart, np.full(len(self.names) - len(apart), np.inf))
        return sorted(np.argsort(-apart, kind="stable")[:most].tolist())


def _balanced(labels: Integers, rng: np.random.Generator) -> Integers:
    """An order in which the classes take turns, so that a rare one is in any first few rows."""
    order = rng.permutation(len(labels))
    turn = pd.Series(labels[order]).groupby(labels[order]).cumcount()
    return order[np.argsort(turn.to_numpy(), kind="stable")]


def _explained(table: Any, labels: Integers) -> Floats:
    """For each column, the share of its variance that lies between the classes."""
    members = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))
    of_mean = table.sum(axis=0) ** 2 / len(labels)
    between = (1 / members.sum(axis=1).clip(min=1)) @ (members @ table).power(2) - of_mean
    total = table.power(2).sum(axis=0) - of_mean
    return np.asarray(between / np.where(total > 0, total, np.inf))


def _shuffled(rows: Any, position: int, order: Integers) -> Any:
    if isinstance(rows, Inputs):
        if (place := position - rows.matrix.shape[1]) < 0:
            return replace(rows, matrix=_shuffled(rows.matrix, position, order))
        name = list(rows.texts)[place]
        return replace(rows, texts=rows.texts | {name: rows.texts[name][order]})
    if sparse.issparse(rows):
        parts = [rows[:, :position], rows[:, [position]][order], rows[:, position + 1 :]]
        return sparse.hstack(parts, "csr")
    changed = rows.copy()
    if isinstance(rows, pd.DataFrame):
        changed.isetitem(position, rows.iloc[:, position].array[order])
    else:
        changed[:, position] = rows[order, position]
    return changed


def _stacked(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], pd.DataFrame):
        return pd.concat(parts)
    stacked = Inputs.stacked(list(map(Inputs.of, parts)))
    return stacked if isinstance(parts[0], Inputs) else stacked.matrix


def _ranking(scores: Floats, labels: Integers) -> float:
    """The area under the ROC curve of each class against the rest, averaged over the classes."""
    counts = np.bincount(labels, minlength=scores.shape[1])[: scores.shape[1]]
    classes = np.flatnonzero(counts)
    ranks, own = rankdata(scores[:, classes].astype(np.float32), axis=0), counts[classes]
    above = (ranks * (labels[:, None] == classes)).sum(axis=0) - own * (own + 1) / 2
    return float(np.mean(above / (own * (len(labels) - own))))


def _gives_away(values: NDArray[Any], labels: Integers) -> bool:
    """Whether the label hardly ever changes from a row to the next, in the order of the values."""
    mixed = np.random.default_rng(0).permutation(len(labels))
    ordered = labels[mixed[np.argsort(values[mixed], kind="stable")]]
    by_chance = len(labels) - (np.bincount(labels) ** 2).sum() / len(labels)
    changes = np.count_nonzero(np.diff(ordered))
    return bool(by_chance >= _TELLING_CHANGES and changes <= _FEW_CHANGES * by_chance)
