from .checks import FALSE_ALARM as FALSE_ALARM, chance_of_likeness as chance_of_likeness
from .codes import (
    NOT_SCORED as NOT_SCORED,
    Codes as Codes,
    as_array as as_array,
    check_spelling as check_spelling,
    code_type as code_type,
    encode_labels as encode_labels,
    encode_predictions as encode_predictions,
    recode as recode,
    sorted_classes as sorted_classes,
)
from .matching import by_voter as by_voter
from .pairs import (
    Floats as Floats,
    PairCounts as PairCounts,
    Statistics as Statistics,
    times as times,
)
from .table import Votes as Votes, check_predictions as check_predictions
from .tally import (
    check_weights as check_weights,
    class_weights as class_weights,
    confusion_of as confusion_of,
    equal_vote as equal_vote,
    hard_vote as hard_vote,
    leaders as leaders,
    scored_confusion as scored_confusion,
)
