from .bounds import (
    BOUNDS as BOUNDS,
    MAIN_BOUNDS as MAIN_BOUNDS,
    Bound as Bound,
    Evidence as Evidence,
    HoldOut as HoldOut,
    Problem as Problem,
    best_lambda as best_lambda,
    best_shift as best_shift,
    complexity as complexity,
    gibbs_weights as gibbs_weights,
    lambda_bound as lambda_bound,
    shifted_moment as shifted_moment,
)
from .certificates import (
    Certificate as Certificate,
    CrossFitCertificate as CrossFitCertificate,
    HoldOutCertificate as HoldOutCertificate,
    WeightedCertificate as WeightedCertificate,
    certify as certify,
    certify_folds as certify_folds,
    certify_quietly as certify_quietly,
    check_folds as check_folds,
)
from .scope import Scope as Scope, failure_warnings as failure_warnings
from .votes import (
    FALSE_ALARM as FALSE_ALARM,
    NOT_SCORED as NOT_SCORED,
    Codes as Codes,
    Floats as Floats,
    Votes as Votes,
    chance_of_likeness as chance_of_likeness,
    check_spelling as check_spelling,
    check_weights as check_weights,
    code_type as code_type,
    confusion_of as confusion_of,
    encode_labels as encode_labels,
    equal_vote as equal_vote,
    hard_vote as hard_vote,
    recode as recode,
    sorted_classes as sorted_classes,
)
from .weights import (
    MAIN_WEIGHTINGS as MAIN_WEIGHTINGS,
    WEIGHTINGS as WEIGHTINGS,
    Search as Search,
    keep_heaviest as keep_heaviest,
)
