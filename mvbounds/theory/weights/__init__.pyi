from .solvers import Search as Search
from .weightings import (
    MAIN_WEIGHTINGS as MAIN_WEIGHTINGS,
    WEIGHTINGS as WEIGHTINGS,
    find_weights as find_weights,
    keep_heaviest as keep_heaviest,
)
