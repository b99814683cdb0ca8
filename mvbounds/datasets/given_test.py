"""Test rows that come apart from the table, in place of a part of it."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets.shared_values import most_clustered
from mvbounds.exceptions import InputError
from mvbounds.text import counted, listing, loose_spelling, quoted
from mvbounds.theory.scope import Scope
from mvbounds.theory.votes.codes import Codes


@dataclass(frozen=True, eq=False)
class GivenTest:
    """Rows as voters take them, and labels as positions in `classes`: the table's, then others."""

    matrix: Any
    label_codes: Codes
    classes: NDArray[Any]
    groups: str | None = None  # the name of the groups of which each row stands for one
    # The columns whose values repeat in these rows alone and that no warning names yet, as codes.
    keys: dict[str, NDArray[np.intp]] = field(default_factory=dict)
    suspects: dict[str, str] = field(
        default_factory=dict
    )  # for a warning, the column that it names

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Older pickles lack the later fields."""
        vars(self).update({"keys": {}, "suspects": {}} | state)

    def scope_of(self, scope: Scope, mistakes: NDArray[np.bool_]) -> Scope:
        """What a count of these mistakes, one flag a row, is about."""
        if self.groups is not None:
            scope = replace(scope, groups=self.groups)
        return scope.with_warnings(self.mistake_warnings(mistakes))

    def mistake_warnings(self, mistakes: NDArray[np.bool_]) -> dict[str, str]:
        """A warning, with its column, if the mistakes come in clusters."""
        return cluster_warnings(self.keys, mistakes, "the vote's mistakes")


def cluster_warnings(keys: dict[str, NDArray[np.intp]], outcomes: Any, what: str) -> dict[str, str]:
    """A warning, with its column, if rows that share a key are alike in `outcomes`."""
    if not (found := most_clustered(keys, outcomes)):
        return {}
    name, worth = found
    finding = (
        f"Test rows: {what} cluster by {quoted(name)}, so the {counted(len(outcomes), 'row')} "
        f"tell about as much as {worth:,} independent ones."
    )
    return {asking_about(name, finding): name}


def asking_about(name: str, finding: str) -> str:
    """A finding about the test rows, with the question that settles it and the remedies."""
    return (
        f"{finding} Will new rows come from new values of {quoted(name)}? If so, the hold-out "
        f'bound can be false. Name it as the groups: groups="{name}" in Python, or --groups. If '
        "not, say that the rows are independent: groups=False or --no-groups."
    )


def places_among(labels: list[Any], classes: NDArray[Any]) -> NDArray[np.intp]:
    """Each label's position in `classes`, or −1. 1.0 is "1", and True is "TRUE"."""
    spellings = pd.Series(map(loose_spelling, classes)).drop_duplicates(keep=False)
    loose = dict(zip(spellings, spellings.index, strict=True))
    exact = {str(label): place for place, label in enumerate(classes)}
    if classes.dtype.kind in "biuf":  # True is 1 here
        exact |= {str(x): int(np.argmax(classes == x)) for x in labels if x in classes.tolist()}
    places = np.array(
        [exact.get(str(x), loose.get(loose_spelling(x), -1)) for x in labels], np.intp
    )
    if not (places >= 0).any():
        raise InputError(
            f"No row is labelled with one of the model's classes, {listing(classes)}. The "
            f"labels are: {listing(labels) or 'all missing'}."
        )
    return places
