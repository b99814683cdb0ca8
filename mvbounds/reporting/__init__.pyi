from .captions import effects as effects
from .classes import (
    confusion_table as confusion_table,
    per_class_caption as per_class_caption,
    per_class_table as per_class_table,
    rows_advice as rows_advice,
)
from .pair_frames import (
    MEASURES as MEASURES,
    ORDERS as ORDERS,
    PairView as PairView,
    error_table as error_table,
    voter_order as voter_order,
)
from .study_frames import comparison_frame as comparison_frame, guarantees_frame as guarantees_frame
from .study_tables import describe_study as describe_study, study_table as study_table
from .tables import (
    bounds_table as bounds_table,
    describe as describe,
    unit_of as unit_of,
    vacuous_reasons as vacuous_reasons,
)
