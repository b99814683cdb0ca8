from .base import Certificate as Certificate
from .cross_fit import (
    CrossFitCertificate as CrossFitCertificate,
    certify_folds as certify_folds,
    check_folds as check_folds,
)
from .holdout import HoldOutCertificate as HoldOutCertificate
from .weighted import (
    WeightedCertificate as WeightedCertificate,
    certify as certify,
    certify_quietly as certify_quietly,
)
