"""The lesson's steps, in order. The keys are the values of `?step=`."""

from mvbounds.dashboard.lesson import choosing_weights, closing, finite_data, many_classes, oracle
from mvbounds.dashboard.lesson.layout import EXTRA

STEPS = {
    "1": ("Why vote", oracle.why_vote),
    "2": ("Three curves over one step", oracle.three_curves),
    "3": ("Where each bound wins", oracle.where_each_wins),
    "4": ("The price of finite data", finite_data.price_of_data),
    "5": ("Choosing the weights", choosing_weights.first_order_weights),
    "6": ("What 95% means", finite_data.what_confidence_means),
    "End": ("Where to go next", closing.where_next),
    EXTRA: ("When wrong voters disagree", many_classes.wrong_voters_split),
}
MAIN_STEPS = [name for name in STEPS if name != EXTRA]


def neighbours(name: str) -> tuple[str | None, str | None]:
    """Where Back and Next lead. The optional step is a detour between steps 2 and 3."""
    if name == EXTRA:
        return "2", "3"
    path = [None, *MAIN_STEPS, None]
    position = path.index(name)
    return path[position - 1], path[position + 1]
