"""A least-recently-used cache that is bounded in bytes and kept apart by owner."""

import sys
import threading
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache
from scipy import sparse

from mvbounds.datasets import Dataset
from mvbounds.runs import Ensemble

T = TypeVar("T")
Key = tuple[str, Hashable]  # the owner, and what is kept


class ByteCache:
    """An `LRUCache` that threads may share. Its capacity is in bytes."""

    def __init__(self, capacity: float) -> None:
        self._lock = threading.RLock()
        self._entries: LRUCache[Key, Any] = LRUCache(capacity, weigh)

    def get(self, key: Key) -> Any:
        """The value, or None."""
        with self._lock:
            return self._entries.get(key)

    def put(self, key: Key, value: Any) -> None:
        """A value that is larger than the whole cache is not kept."""
        with self._lock, suppress(ValueError):
            self._entries[key] = value

    def first(self, key: Key, value: T) -> T:
        """The value already under this key, or else `value`, which is then kept."""
        with self._lock:
            if (found := self.get(key)) is None:
                self.put(key, found := value)
            return found

    def forget(self, owner: str) -> None:
        """Drop all of an owner's entries."""
        with self._lock:
            for key in [key for key in self._entries if key[0] == owner]:
                del self._entries[key]


def weigh(value: Any) -> int:
    """The bytes that a value keeps alive. Parts that two values share count in both."""
    if isinstance(value, Dataset):  # with the float32 copy that training makes
        return weigh([value.X, value.y, value.sparse_names]) + 4 * value.X.size
    if sparse.issparse(value):
        return 12 * int(value.nnz)
    if isinstance(value, np.ndarray | Ensemble):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(weigh, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(weigh, value))
    return weigh(vars(value)) if is_dataclass(value) else sys.getsizeof(value)
