from .bounds import (
    bounds_against_error as bounds_against_error,
    guarantees_against_error as guarantees_against_error,
    parts_of_bounds as parts_of_bounds,
)
from .canvas import (
    Spec as Spec,
    axis as axis,
    figure as figure,
    guide as guide,
    log_axis as log_axis,
    rate_axis as rate_axis,
    rule as rule,
    series as series,
)
from .classes import class_limits as class_limits, confusion_heatmap as confusion_heatmap
from .curves import bounds_along as bounds_along
from .margins import margins_chart as margins_chart
from .pairs import heatmap as heatmap
from .palette import (
    COLOURS as COLOURS,
    NEUTRAL as NEUTRAL,
    PARTS as PARTS,
    WRONG as WRONG,
    faded as faded,
    label as label,
)
from .public import (
    plot_bounds as plot_bounds,
    plot_errors as plot_errors,
    plot_margins as plot_margins,
    plot_study as plot_study,
    plot_sweep as plot_sweep,
    plot_weights as plot_weights,
)
from .studies import bound_points as bound_points
from .weights import weight_bars as weight_bars
