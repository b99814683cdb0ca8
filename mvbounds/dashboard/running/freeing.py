"""Give freed memory back to the system, where the allocators would keep it for an ended thread."""

import ctypes
import platform

import pyarrow as pa

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def return_free_memory() -> None:
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
