from .plan import Plan as Plan
from .published import (
    PUBLISHED_RUNS as PUBLISHED_RUNS,
    QUANTITIES as QUANTITIES,
    published_frame as published_frame,
)
from .results_file import combine as combine, read_study as read_study
from .running import StudyWarning as StudyWarning, study as study
