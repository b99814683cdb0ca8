"""Find identifiers that stay among the features, and whose order gives the label away."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.checks.finding import Consequence, Finding
from mvbounds.checks.identifiers import names_units
from mvbounds.checks.rows import Integers, Rows, value_codes
from mvbounds.checks.shared_keys import agrees_beyond_chance

_NEIGHBOURS = 6
_TRIED_ROWS = 500


def telling_identifiers(
    rows: Rows, consequence: Consequence, keys: Sequence[Any] = ()
) -> list[Finding]:
    """Such as the numbers of a table that was sorted by its label. Text has no order to learn.

    `keys` are the columns that name groups.
    """
    of_groups = (key for key in keys if key in rows.names and names_units(key, rows.column(key)))
    return [
        Finding("identifier", consequence, name, names=(name,))
        for name in dict.fromkeys([*rows.identifiers, *of_groups])
        if rows.is_number[rows.names.index(name)] and _tells(rows.column(name), rows.labels)
    ]


def used_identifiers(
    rows: Rows, X: Any, predict: Callable[[Any], Any], keys: Sequence[Any]
) -> list[Finding]:
    """Those on which a fitted model's answers depend. They cannot be left out any more."""
    findings = telling_identifiers(rows, "withheld", keys)
    if not findings or rows.sums:
        return findings
    tried = np.random.default_rng(0).permutation(len(rows))[:_TRIED_ROWS]
    sample = X.iloc[tried] if isinstance(X, pd.DataFrame) else np.asarray(X)[tried]

    def is_used(position: int) -> bool:
        changed = sample.copy()
        cells = changed.iloc if isinstance(changed, pd.DataFrame) else changed
        cells[:, position] = np.roll(np.asarray(cells[:, position]), 1)
        return not np.array_equal(predict(changed), predict(sample))

    return [f for f in findings if is_used(rows.names.index(str(f.column)))]


def _tells(column: pd.Series, labels: Integers) -> bool:
    ranks, first = np.unique(value_codes(column), return_index=True)
    return agrees_beyond_chance(ranks // _NEIGHBOURS, labels[first], None)
