from .plan import Plan as Plan
from .published import (
    PUBLISHED_RUNS as PUBLISHED_RUNS,
    QUANTITIES as QUANTITIES,
    published_frame as published_frame,
)
from .results_file import (
    combine as combine,
    read_results as read_results,
    read_study as read_study,
    study_warnings as study_warnings,
    whole_runs as whole_runs,
)
from .running import StudyWarning as StudyWarning, study as study
