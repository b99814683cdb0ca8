from .audits import audit as audit
from .datasets import Dataset as Dataset, load_dataset as load_dataset
from .ensembles import (
    CertifiedModel as CertifiedModel,
    Check as Check,
    CrossFitClassifier as CrossFitClassifier,
    MajorityVoteClassifier as MajorityVoteClassifier,
    certify_model as certify_model,
    load_model as load_model,
    predict_with_ensemble as predict_with_ensemble,
    votes_from_ensemble as votes_from_ensemble,
)
from .exceptions import (
    GuaranteeWarning as GuaranteeWarning,
    InputError as InputError,
    LimitError as LimitError,
)
from .exports import study_to_latex as study_to_latex
from .io import (
    read_rows as read_rows,
    read_table as read_table,
    read_votes as read_votes,
    write_votes as write_votes,
)
from .plots import (
    plot_bounds as plot_bounds,
    plot_errors as plot_errors,
    plot_margins as plot_margins,
    plot_study as plot_study,
    plot_sweep as plot_sweep,
    plot_weights as plot_weights,
)
from .runs import (
    Result as Result,
    result_from_votes as result_from_votes,
    run as run,
    sweep as sweep,
)
from .studies import StudyWarning as StudyWarning, read_study as read_study, study as study
from .theory import (
    Bound as Bound,
    BoundRule as BoundRule,
    Certificate as Certificate,
    CrossFitCertificate as CrossFitCertificate,
    Evidence as Evidence,
    HoldOutCertificate as HoldOutCertificate,
    Search as Search,
    Votes as Votes,
    WeightedCertificate as WeightedCertificate,
    certify as certify,
    kl_lower as kl_lower,
    kl_upper as kl_upper,
)
from .version import __version__ as __version__
