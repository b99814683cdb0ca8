from .certified_vote import CertifiedVote as CertifiedVote
from .cost import core_seconds as core_seconds, cost_of as cost_of
from .cross_fitting import FOLDS as FOLDS, run_cross_fit as run_cross_fit
from .ensemble import Ensemble as Ensemble
from .given_test import with_test as with_test
from .methods import METHODS as METHODS, Method as Method, contenders as contenders
from .one_run import (
    DataLike as DataLike,
    as_dataset as as_dataset,
    run as run,
    run_checked as run_checked,
)
from .one_sweep import sweep as sweep
from .regrowing import votes_on as votes_on
from .result import Result as Result, result_from_votes as result_from_votes
from .settings import (
    NAMED_FEATURES as NAMED_FEATURES,
    Settings as Settings,
    sizes_up_to as sizes_up_to,
)
from .sweeps import (
    SWEEPS as SWEEPS,
    sweep_frame as sweep_frame,
    weights_row as weights_row,
)
from .training import Split as Split, train as train
