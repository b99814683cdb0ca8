from .priors import check_prior as check_prior
from .solvers import Search as Search
from .weightings import (
    MAIN_WEIGHTINGS as MAIN_WEIGHTINGS,
    WEIGHTINGS as WEIGHTINGS,
    Weighting as Weighting,
    find_weights as find_weights,
    keep_heaviest as keep_heaviest,
    weightings_with as weightings_with,
)
