from .counting import (
    Case as Case,
    allowed_violations as allowed_violations,
    count_violations as count_violations,
)
from .end_to_end import GROUPS_WITHHELD as GROUPS_WITHHELD, TABLE_CASES as TABLE_CASES
from .grid_world import LEARNERS as LEARNERS, World as World, grid_case as grid_case
from .method_cases import METHOD_CASES as METHOD_CASES
from .of_a_rule import audit as audit
from .tight_cases import TIGHT_CASES as TIGHT_CASES
