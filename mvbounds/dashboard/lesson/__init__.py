"""The lesson's steps, in order. The keys are the values of `?step=` and of `?picture=`."""

from collections.abc import Callable
from typing import NamedTuple

from mvbounds.dashboard.lesson import choosing_weights, closing, finite_data, many_classes, oracle
from mvbounds.dashboard.lesson.layout import EXTRA


class Step(NamedTuple):
    title: str
    pictures: dict[str, Callable[[], None]]  # each with its own words; an only one has no name
    default: str = ""  # the picture of a link that names none


STEPS = {
    "1": Step("Why vote", {"": oracle.why_vote}),
    "2": Step("Three curves over one step", {"": oracle.three_curves}),
    "3": Step("Where each bound wins", {"": oracle.where_each_wins}),
    "4": Step(
        "The price of finite data",
        {
            "Out-of-bag rows": finite_data.out_of_bag_rows,
            "The gap": finite_data.gap_to_the_oracle,
            "The λ curve": finite_data.lambda_curve,
        },
        default="The gap",
    ),
    "5": Step(
        "Choosing the weights",
        {"On Moons": choosing_weights.on_moons, "On your ensemble": choosing_weights.on_the_path},
        default="On Moons",
    ),
    "6": Step("What 95% means", {"": finite_data.what_confidence_means}),
    "End": Step("Where to go next", {"": closing.where_next}),
    EXTRA: Step("When wrong voters disagree", {"": many_classes.wrong_voters_split}),
}
