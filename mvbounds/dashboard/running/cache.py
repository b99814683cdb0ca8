"""A least-recently-used cache that is bounded in bytes and kept apart by owner."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable
from typing import Any, TypeVar

from mvbounds.dashboard.running.weighing import parts_of

T = TypeVar("T")
Key = tuple[str, Hashable]  # the owner, and what is kept


class ByteCache:
    """Threads may share it. A part that several values hold, such as an ensemble, counts once."""

    def __init__(self, capacity: float) -> None:
        self._capacity, self._lock = capacity, threading.RLock()
        self._entries: OrderedDict[Key, tuple[Any, list[Hashable]]] = OrderedDict()
        self._holders: Counter[Hashable] = Counter()
        self._sizes: dict[Hashable, int] = {}
        self.nbytes = 0

    def get(self, key: Key) -> Any:
        """The value, or None."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Key, value: Any) -> None:
        """A value that is larger than the whole cache is not kept."""
        parts = parts_of(value, self._sizes)
        if sum(parts.values()) > self._capacity:
            return
        with self._lock:
            if key in self._entries:
                self._drop(key)
            self._entries[key] = value, list(parts)
            for part, size in parts.items():
                if not self._holders[part]:
                    self._sizes[part] = size
                    self.nbytes += size
                self._holders[part] += 1
            while self.nbytes > self._capacity:
                self._drop(next(iter(self._entries)))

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
                self._drop(key)

    def _drop(self, key: Key) -> None:
        _, parts = self._entries.pop(key)
        for part in parts:
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self.nbytes -= self._sizes.pop(part)
