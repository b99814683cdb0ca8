"""Count the rows on which two voters name the same wrong class."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

_BLOCK_CELLS = 2**21
# A sparse product costs a camp's size squared, and a dense one the number of voters squared, but
# about this many times less along each side. Its bookkeeping costs as much as a few more members.
_DENSE_GAIN = 12
_BOOKKEEPING = 8


def count_same_wrong(codes: NDArray[np.integer], truth: NDArray[np.integer]) -> NDArray[np.int64]:
    """SᵀS, where S has a row for each camp: the voters that name one wrong class on one row."""
    rows, voters = codes.shape
    counts, step = np.zeros((voters, voters), np.int64), max(1, _BLOCK_CELLS // voters)
    mistakes = np.zeros(voters, np.int64)
    for start in range(0, rows, step):
        block = codes[start : start + step].T
        is_wrong = (block >= 0) & (block != truth[start : start + step])
        voter, row = np.divmod(np.flatnonzero(is_wrong), block.shape[1])
        mistakes += np.bincount(voter, minlength=voters)
        camp = pd.factorize(row * (int(block.max()) + 1) + block[voter, row])[0]
        sizes = np.bincount(camp)
        has_pair = sizes > 1  # a camp of one adds only to the diagonal
        is_large = (sizes + _BOOKKEEPING) * _DENSE_GAIN > voters
        if (is_small := has_pair & ~is_large).any():
            small = _members(camp, voter, is_small, voters)
            counts += (small.T @ small).toarray().astype(np.int64)
        large = _members(camp, voter, has_pair & is_large, voters)
        for first in range(0, large.shape[0], step):  # a block's float32 sums are exact
            dense = large[first : first + step].toarray()
            counts += (dense.T @ dense).astype(np.int64)
    np.fill_diagonal(counts, mistakes)
    return counts


def _members(
    camp: NDArray[np.intp], voter: NDArray[np.intp], is_chosen: NDArray[np.bool_], voters: int
) -> sparse.csr_array:
    """The rows of S for the chosen camps."""
    kept, place = is_chosen[camp], np.cumsum(is_chosen) - 1
    ones = np.ones(np.count_nonzero(kept), np.float32)
    shape = (np.count_nonzero(is_chosen), voters)
    return sparse.csr_array((ones, (place[camp[kept]], voter[kept])), shape)
