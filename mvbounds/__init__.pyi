from .audits.of_a_rule import audit as audit
from .certificates.certify import certify as certify
from .certificates.kinds import (
    Certificate as Certificate,
    CrossFitCertificate as CrossFitCertificate,
    DecisionCertificate as DecisionCertificate,
    HoldOutCertificate as HoldOutCertificate,
    WeightedCertificate as WeightedCertificate,
)
from .checks.finding import Finding as Finding
from .datasets.catalog import load_dataset as load_dataset
from .datasets.dataset import Dataset as Dataset
from .exceptions import (
    GuaranteeWarning as GuaranteeWarning,
    InputError as InputError,
    LimitError as LimitError,
)
from .exports.latex import study_to_latex as study_to_latex
from .io.tables import read_rows as read_rows, read_table as read_table
from .io.votes_tables import read_votes as read_votes, write_votes as write_votes
from .models.cross_fit import CrossFitClassifier as CrossFitClassifier
from .models.fitted import votes_from_ensemble as votes_from_ensemble
from .models.labelled_rows import Check as Check
from .models.majority_vote import MajorityVoteClassifier as MajorityVoteClassifier
from .models.members import predict_with_ensemble as predict_with_ensemble
from .models.model import CertifiedModel as CertifiedModel, load_model as load_model
from .plots.public import (
    plot_bounds as plot_bounds,
    plot_decisions as plot_decisions,
    plot_errors as plot_errors,
    plot_margins as plot_margins,
    plot_sweep as plot_sweep,
    plot_weights as plot_weights,
)
from .plots.study_figure import plot_study as plot_study
from .runs.any_model import certify_model as certify_model
from .runs.fitted_model import model_from_fitted as model_from_fitted
from .runs.methods.decisions import Defer as Defer, Flag as Flag
from .runs.one_run import run as run
from .runs.one_sweep import sweep as sweep
from .runs.result import Result as Result, result_from_votes as result_from_votes
from .studies.from_results import study_from_results as study_from_results
from .studies.running import StudyWarning as StudyWarning, study as study
from .studies.table import read_study as read_study
from .theory.bounds.bound import Bound as Bound
from .theory.bounds.evidence import Evidence as Evidence
from .theory.bounds.kl import kl_lower as kl_lower, kl_upper as kl_upper
from .theory.bounds.rule import BoundRule as BoundRule
from .theory.votes.table import Votes as Votes
from .theory.weights.solvers import Search as Search
from .version import __version__ as __version__
