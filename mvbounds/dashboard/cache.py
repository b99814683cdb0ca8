"""A least-recently-used cache that is bounded in bytes and kept apart by owner."""

import sys
import threading
from collections import OrderedDict, deque
from collections.abc import Hashable
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mvbounds.datasets import Dataset
from mvbounds.runs import Ensemble

T = TypeVar("T")
Key = tuple[str, Hashable]  # the owner, and what is kept


class ByteCache:
    def __init__(self, capacity: float) -> None:
        self._capacity = capacity
        self._lock = threading.RLock()
        self._entries: OrderedDict[Key, tuple[Any, int]] = OrderedDict()
        self._departed: deque[str] = deque()
        self.nbytes = 0

    def get(self, key: Key) -> Any:
        """The value, or None."""
        with self._lock:
            self._sweep()
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Key, value: Any) -> None:
        """A value that is larger than the whole cache is not kept."""
        size = weigh(value)
        if size > self._capacity:
            return
        with self._lock:
            self._remove(key)
            self._entries[key] = (value, size)
            self.nbytes += size
            while self.nbytes > self._capacity:
                self._remove(next(iter(self._entries)))

    def first(self, key: Key, value: T) -> T:
        """Keep `value` unless another got there first, and return the one that did."""
        with self._lock:
            if (found := self.get(key)) is None:
                self.put(key, found := value)
            return found

    def forget(self, owner: str) -> None:
        """Drop an owner's entries at the next access. The garbage collector may call this from
        any thread, even one that holds the lock, so it does not take it."""
        self._departed.append(owner)

    def _sweep(self) -> None:
        while self._departed:
            owner = self._departed.popleft()
            for key in [key for key in self._entries if key[0] == owner]:
                self._remove(key)

    def _remove(self, key: Key) -> None:
        self.nbytes -= self._entries.pop(key, (None, 0))[1]


def weigh(value: Any) -> int:
    """The bytes that a value keeps alive. Parts that two values share count in both."""
    if isinstance(value, Dataset):  # with the float32 copy that training makes
        return weigh(value.X) + weigh(value.y) + 4 * value.X.size
    if isinstance(value, np.ndarray | Ensemble):
        return value.nbytes
    if isinstance(value, pd.DataFrame | pd.Series):
        return int(np.sum(value.memory_usage(deep=True)))
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(weigh, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(weigh, value))
    return weigh(vars(value)) if is_dataclass(value) else sys.getsizeof(value)
