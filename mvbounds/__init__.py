"""PAC-Bayes guarantees for weighted majority votes.

The names below, as docs/api.md describes them, are the whole public interface.
"""

from mvbounds.datasets.catalog import load_dataset
from mvbounds.datasets.dataset import Dataset
from mvbounds.ensembles.cross_fit import CrossFitClassifier
from mvbounds.ensembles.fitted import votes_from_ensemble
from mvbounds.ensembles.majority_vote import MajorityVoteClassifier
from mvbounds.ensembles.members import predict_with_ensemble
from mvbounds.exceptions import GuaranteeWarning, InputError, LimitError
from mvbounds.io.tables import read_rows, read_table
from mvbounds.io.votes_tables import read_votes, write_votes
from mvbounds.runs.one_run import run
from mvbounds.studies.results_file import read_study
from mvbounds.studies.running import StudyWarning, study
from mvbounds.theory.certificates.weighted import certify
from mvbounds.theory.votes.table import Votes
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
