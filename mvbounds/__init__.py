"""PAC-Bayes guarantees for weighted majority votes.

The names below, as docs/api.md describes them, are the whole public interface.
"""

from mvbounds.data.catalog import load_dataset
from mvbounds.data.dataset import Dataset
from mvbounds.data.table import read_rows, read_table
from mvbounds.data.votes_table import read_votes, write_votes
from mvbounds.ensembles.cross_fit import CrossFitClassifier
from mvbounds.ensembles.fitted import votes_from_ensemble
from mvbounds.ensembles.majority_vote import MajorityVoteClassifier
from mvbounds.ensembles.members import predict_with_ensemble
from mvbounds.exceptions import GuaranteeWarning, InputError, LimitError
from mvbounds.experiments.one_run import run
from mvbounds.experiments.studies import StudyWarning, study
from mvbounds.experiments.study_table import read_study
from mvbounds.theory.certificate import certify
from mvbounds.theory.votes import Votes
from mvbounds.version import __version__

__all__ = [
    "CrossFitClassifier",
    "Dataset",
    "GuaranteeWarning",
    "InputError",
    "LimitError",
    "MajorityVoteClassifier",
    "StudyWarning",
    "Votes",
    "__version__",
    "certify",
    "load_dataset",
    "predict_with_ensemble",
    "read_rows",
    "read_study",
    "read_table",
    "read_votes",
    "run",
    "study",
    "votes_from_ensemble",
    "write_votes",
]
