from .bound import Bound as Bound
from .catalog import BOUNDS as BOUNDS, MAIN_BOUNDS as MAIN_BOUNDS
from .cctnd import best_shift as best_shift, shifted_moment as shifted_moment
from .evidence import Evidence as Evidence
from .first_order import gibbs_weights as gibbs_weights
from .holdout import HoldOut as HoldOut
from .kl import (
    best_lambda as best_lambda,
    complexity as complexity,
    kl_divergence as kl_divergence,
    kl_upper as kl_upper,
    lambda_bound as lambda_bound,
)
from .objectives import Problem as Problem, Term as Term
from .rule import BoundRule as BoundRule, least_of as least_of
