"""One BLAS thread, for work that is too small to divide or is divided already."""

from functools import cache

import scipy.linalg  # noqa: F401  SciPy has a BLAS of its own, which must be loaded to be found
from threadpoolctl import ThreadpoolController

from mvbounds.shared_context import SharedContext


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


# BLAS has one thread count for the process, so overlapping jobs must hold one limit together. On a
# busy machine its threads wait for each other far longer than a small product takes.
one_blas_thread = SharedContext(lambda: _libraries().limit(limits=1, user_api="blas")).hold
