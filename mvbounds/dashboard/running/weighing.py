"""The memory that a cached value keeps alive, with the parts that others may share set apart."""

import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mvbounds.datasets.dataset import Dataset
from mvbounds.runs.trained_run import TrainedRun
from mvbounds.runs.vote_record import VoteRecord

_PAIR_BYTES = 64  # in the voters × voters tables
# In the votes that a result comes to hold: for each test row or voter, and for each other row.
_ANSWER_BYTES, _ROW_BYTES = 176, 8


@dataclass(frozen=True)
class Weighed:
    """A value whose size its maker knows."""

    value: Any
    nbytes: int


def parts_of(value: Any, known: Mapping[Hashable, int]) -> dict[Hashable, int]:
    """The bytes of each table and ensemble in a value, by its identity, and those of the rest.

    A table in `known` is not weighed again.
    """
    parts: dict[Hashable, int] = {}

    def weigh(one: Any) -> int:
        if isinstance(one, Dataset):  # with the copy that training makes, in float64 at worst
            held = [one.X, one.y, one.sparse_names, one.unused_columns, one.groups, one.test]
            held += [one.X[name] for name in one.text_names]  # which the blended vote copies
            parts[id(one)] = known.get(id(one)) or weigh(held) + 8 * one.X.size
            return 0
        if isinstance(one, VoteRecord):
            parts.update(_parts_of_ensemble(one))
            return 0
        if isinstance(one, TrainedRun):
            answers = one.votes.n_voters + (one.test_votes.n_rows if one.test_votes else 0)
            return weigh(vars(one)) + _ANSWER_BYTES * answers + _ROW_BYTES * one.votes.n_rows
        if sparse.issparse(one):
            return 12 * int(one.nnz)
        if isinstance(one, np.ndarray) and one.dtype == object:
            return one.nbytes + sum(map(sys.getsizeof, one.flat))
        if isinstance(one, np.ndarray | Weighed):
            return one.nbytes
        if isinstance(one, pd.DataFrame | pd.Series):
            return int(np.sum(one.memory_usage(deep=True)))
        if isinstance(one, dict):
            return sys.getsizeof(one) + sum(map(weigh, list(one.values())))
        if isinstance(one, list | tuple):
            return sys.getsizeof(one) + sum(map(weigh, one))
        return weigh(vars(one)) if is_dataclass(one) else sys.getsizeof(one)

    rest = weigh(value)
    return parts | {object(): rest}


def _parts_of_ensemble(record: VoteRecord) -> dict[Hashable, int]:
    """The head of an ensemble shares its votes with the whole, and has pair tables of its own."""
    tables = [votes.codes for votes in (record.votes, record.test_votes) if votes]
    whole = [codes if codes.base is None else codes.base for codes in tables]
    parts: dict[Hashable, int] = {tuple(map(id, whole)): record.nbytes}
    if whole[0].size // record.votes.n_rows > record.n_voters:
        parts[id(record)] = _PAIR_BYTES * record.n_voters**2
    return parts
