"""Find texts that are near copies of each other, as a reply or a corrected article is."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mvbounds.checks.rows import Integers, joined, value_codes

_SHARED = 0.7  # of the pairs of neighbouring words that either of two texts has
_CHARACTERS = 2000
_TRIES, _HASHES = 10, 2  # two such texts meet in one of the tries with a chance of 99.9%
_COMMON_ROWS, _COMMON_SHARE = 20, 0.01


def text_codes(column: pd.Series) -> Integers:
    """A code for each text and its near copies. A common wording, such as a form's, ties none."""
    from sklearn.feature_extraction.text import HashingVectorizer

    equal = pd.factorize(value_codes(column))[0]
    texts = column.iloc[np.unique(equal, return_index=True)[1]].astype(str).fillna("")
    pairs = HashingVectorizer(ngram_range=(2, 2), n_features=2**30, binary=True, norm=None)
    codes = joined(equal, _alike(pairs.transform(texts.str[:_CHARACTERS]))[equal])
    is_common = np.bincount(codes)[codes] > max(_COMMON_ROWS, _COMMON_SHARE * len(codes))
    return value_codes(pd.Series(codes).mask(is_common))


def _alike(pairs: Any) -> Integers:
    """Texts with the same least hashes are compared with the first of them (MinHash)."""
    sizes, rng = np.diff(pairs.indptr), np.random.default_rng(0)
    rows, values = np.flatnonzero(sizes), pairs.indices.astype(np.uint64) + np.uint64(1)
    links = [np.empty((2, 0), np.intp)]
    for factors in rng.integers(2**63, size=(_TRIES * bool(len(rows)), _HASHES), dtype=np.uint64):
        least = (np.minimum.reduceat(values * (2 * f + 1), pairs.indptr[rows]) for f in factors)
        _, first, bucket = np.unique(sum(least), return_index=True, return_inverse=True)
        met = np.array([rows, rows[first[bucket]]])
        one, other = met = met[:, met[0] != met[1]]
        shared = pairs[one].multiply(pairs[other]).getnnz(axis=1)
        links.append(met[:, shared >= _SHARED * (sizes[one] + sizes[other] - shared)])
    linked = np.hstack(links)
    graph = sparse.coo_array((np.ones(linked.shape[1]), linked), (len(sizes),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)
