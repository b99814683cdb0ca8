from .captions import clear_change as clear_change, effects as effects
from .classes import (
    confusion_table as confusion_table,
    per_class_caption as per_class_caption,
    per_class_table as per_class_table,
    rows_advice as rows_advice,
)
from .margins import margins_caption as margins_caption, margins_frame as margins_frame
from .names import (
    default_bounds as default_bounds,
    default_weightings as default_weightings,
    name_in as name_in,
    study_bounds as study_bounds,
    with_stored_names as with_stored_names,
)
from .pair_frames import (
    MEASURES as MEASURES,
    ORDERS as ORDERS,
    PairView as PairView,
    error_table as error_table,
    voter_order as voter_order,
)
from .study_frames import (
    check_study as check_study,
    comparison_frame as comparison_frame,
    guarantees_frame as guarantees_frame,
    means_frame as means_frame,
    points_frame as points_frame,
    ratios_frame as ratios_frame,
)
from .study_tables import describe_study as describe_study, study_table as study_table
from .tables import (
    bounds_table as bounds_table,
    describe as describe,
    missing_reasons as missing_reasons,
    unit_of as unit_of,
    vacuous_reasons as vacuous_reasons,
    what_holds as what_holds,
)
