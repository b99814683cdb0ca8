from .bound import Bound as Bound
from .catalog import (
    BOUNDS as BOUNDS,
    MAIN_BOUNDS as MAIN_BOUNDS,
    WHOLE_ROW_BOUNDS as WHOLE_ROW_BOUNDS,
)
from .cctnd import best_shift as best_shift, shifted_moment as shifted_moment
from .evidence import Evidence as Evidence
from .first_order import gibbs_weights as gibbs_weights
from .holdout import HoldOut as HoldOut, upper_limit as upper_limit
from .kl import (
    best_lambda as best_lambda,
    complexity as complexity,
    kl_divergence as kl_divergence,
    kl_lower as kl_lower,
    kl_upper as kl_upper,
    lambda_bound as lambda_bound,
)
from .objectives import Problem as Problem, Term as Term, quadratic as quadratic
from .own import (
    FORMULA_FAILED as FORMULA_FAILED,
    left_behind as left_behind,
    own_rules as own_rules,
    with_own as with_own,
    without_formula as without_formula,
)
from .plugin import load_plugin as load_plugin
from .projection import growth_needed as growth_needed
from .rule import (
    MAY_BE_CHANCE as MAY_BE_CHANCE,
    BoundRule as BoundRule,
    FailedCondition as FailedCondition,
    picked as picked,
)
