"""Which of the rows that score a fitted model are counted, and what the count is then about."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mvbounds.checks.finding import key_name
from mvbounds.checks.held_out import examine_held_out
from mvbounds.checks.rows import Rows
from mvbounds.checks.telling_identifiers import used_identifiers
from mvbounds.datasets.groups import group_name, number_groups
from mvbounds.theory.votes.scope import Scope
from mvbounds.training.units import Units


def counted_rows(
    X: Any, y: Any, groups: Any, is_wrong: NDArray[np.bool_], predict: Callable[[Any], Any]
) -> tuple[NDArray[np.intp], Scope]:
    """One row of each group. `groups` is a Series, False, or None to let the checks decide."""
    rows, is_named = Rows.of(X, y), groups is not None and groups is not False
    seen = rows.without(rows.identifiers)
    if is_named:
        found = examine_held_out(seen.with_groups(groups), number_groups(groups), is_wrong)
    else:
        found = examine_held_out(seen, groups, is_wrong)
    keys = [groups.name] if is_named else [f.column for f in found.findings if f.is_grouping]
    target = getattr(y, "name", None)
    scope = Scope(
        None if target is None else str(target),
        key_name(found.findings) or (group_name(groups) if is_named else None),
        declared_independent=groups is False,
    )
    findings = [*found.findings, *used_identifiers(rows, X, predict, keys)]
    return Units.of(len(rows), found.groups).scored_row, scope.with_findings(findings)
