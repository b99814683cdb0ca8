from .any_model import certify_model as certify_model
from .bagger import (
    BaggedPredictions as BaggedPredictions,
    Bagger as Bagger,
    silence_learners as silence_learners,
)
from .checking import Check as Check
from .cross_fit import CrossFitClassifier as CrossFitClassifier
from .fitted import votes_from_ensemble as votes_from_ensemble
from .folds import FoldTrainer as FoldTrainer
from .kinds import (
    VOTER_KINDS as VOTER_KINDS,
    OwnKind as OwnKind,
    Shape as Shape,
    check_kind as check_kind,
    voter_kind as voter_kind,
)
from .learners import learners_of as learners_of
from .majority_vote import MajorityVoteClassifier as MajorityVoteClassifier
from .members import predict_with_ensemble as predict_with_ensemble
from .model import CertifiedModel as CertifiedModel
from .model_file import load_model as load_model
from .randomness import (
    Bagging as Bagging,
    shuffled_rows as shuffled_rows,
    voter_stream as voter_stream,
)
from .threads import count_workers as count_workers
from .units import Units as Units
from .voter import Learner as Learner, RecordedVoter as RecordedVoter
