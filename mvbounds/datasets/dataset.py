"""`Dataset`: features, labels, and what was assumed to get them."""

import hashlib
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets.equal_rows import repeats
from mvbounds.datasets.features import Encoder
from mvbounds.datasets.groups import group_name, number_groups, separate_groups
from mvbounds.datasets.row_checks import row_warnings
from mvbounds.exceptions import InputError
from mvbounds.text import counted, quoted
from mvbounds.theory import Codes, Scope, encode_labels


@dataclass(frozen=True, eq=False)
class Dataset:
    """A labelled table. `notes` lists what was assumed, dropped or retyped to get it."""

    X: pd.DataFrame = field(repr=False)
    y: pd.Series = field(repr=False)
    name: str = "table"
    notes: list[str] = field(default_factory=list)
    # Further rows from the same source may then write 1.234 for a thousand and more.
    has_decimal_commas: bool = field(default=False, repr=False)
    _: KW_ONLY
    groups: Any = field(default=None, repr=False)  # a column's name or values; then a Series
    dropped_equal_rows: int = field(default=0, repr=False)
    # Warnings about a file's columns that are not features. They lapse once there are groups.
    group_hints: tuple[str, ...] = field(default=(), repr=False)
    recipe: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        features = pd.DataFrame(self.X).rename(columns=str).reset_index(drop=True)
        if np.ndim(self.y) != 1 or len(self.y) != len(features):
            raise InputError(f"y must hold one label for each of the {len(features):,} rows of X.")
        if self.groups is not None:
            if isinstance(self.groups, str) and self.groups == getattr(self.y, "name", None):
                raise InputError(f"The target {quoted(self.groups)} cannot be the groups too.")
            features, groups = separate_groups(features, self.groups, len(features))
            object.__setattr__(self, "groups", groups)
            _ = self.group_codes
        if not features.shape[1] or not features.columns.is_unique:
            raise InputError("X needs at least one column, and each column a name of its own.")
        labels = pd.Series(self.y, copy=False).reset_index(drop=True)
        object.__setattr__(self, "X", features)
        object.__setattr__(self, "y", labels.rename("label") if labels.name is None else labels)
        if len(self.classes) < 2:
            raise InputError(
                f"The target {quoted(self.y.name)} has only one class, {quoted(self.classes[0])}. "
                "A vote needs at least two: choose another target."
            )
        if isinstance(labels.dtype, pd.CategoricalDtype):  # quick to code above, but awkward to use
            plain = labels.cat.categories.array.take(labels.array.codes)
            object.__setattr__(self, "y", pd.Series(plain, name=self.y.name, copy=False))

    @cached_property
    def _coded_labels(self) -> tuple[NDArray[Any], Codes]:
        return encode_labels(self.y)

    @property
    def classes(self) -> NDArray[Any]:
        return self._coded_labels[0]

    @property
    def label_codes(self) -> Codes:
        return self._coded_labels[1]

    @cached_property
    def group_codes(self) -> NDArray[np.intp] | None:
        return None if self.groups is None else number_groups(self.groups)

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.of(self.X)

    @cached_property
    def matrix(self) -> NDArray[np.float32]:
        """The features as the numbers that voters see."""
        return self.encoder.transform(self.X)

    @cached_property
    def digest(self) -> str:
        """A SHA-256 of every value and name, whatever file they came from."""
        layout = (list(self.X.columns), self.encoder.categories, self.y.name, self.classes.tolist())
        digest = hashlib.sha256(repr(layout).encode())
        digest.update(np.where(np.isnan(self.matrix), np.float32("nan"), self.matrix + 0).data)
        digest.update(self.label_codes.astype("<i4").data)
        if self.group_codes is not None:
            digest.update(self.group_codes.astype("<i8").data)
        return digest.hexdigest()

    @cached_property
    def _repeats(self) -> NDArray[np.bool_]:
        return repeats([*(self.X[name] for name in self.X), self.label_codes])

    @property
    def equal_rows(self) -> int:
        """How many rows repeat an earlier row, label and all."""
        return int(self._repeats.sum())

    @cached_property
    def warnings(self) -> list[str]:
        """Signs that the rows break an assumption of the bounds."""
        hints = self.group_hints if self.groups is None else ()
        return [*row_warnings(self.X, self.y, self.group_codes), *hints]

    @property
    def scope(self) -> Scope:
        """What a guarantee on this data is about."""
        name, warnings = group_name(self.groups), tuple(self.warnings)
        return Scope(str(self.y.name), name, self.dropped_equal_rows, warnings)

    def with_groups(self, groups: Any) -> "Dataset":
        """The same rows in groups, given as a column's name or as one value a row."""
        if groups is None or (isinstance(groups, str) and groups == group_name(self.groups)):
            return self
        notes = [note for note in self.notes if note not in self.warnings]
        return replace(self, groups=groups, notes=notes)

    @property
    def notes_and_warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.notes, *self.warnings]))

    def without_equal_rows(self) -> "Dataset":
        """The first of each group of equal rows."""
        if not self.equal_rows:
            return self
        note = (
            f"Dropped {counted(self.equal_rows, 'row')} that repeat an earlier row. The bounds "
            "now speak of data without repeats."
        )
        keep = ~self._repeats
        return replace(
            self,
            X=self.X[keep],
            y=self.y[keep],
            notes=[*(old for old in self.notes if old not in self.warnings), note],
            groups=None if self.groups is None else self.groups[keep],
            dropped_equal_rows=self.dropped_equal_rows + self.equal_rows,
        )

    def to_dict(self) -> dict[str, Any]:
        """A description in plain values, ready for JSON."""
        return {
            "name": self.name,
            "rows": len(self.y),
            "features": self.X.shape[1],
            "classes": self.classes.tolist(),
            "target": str(self.y.name),
            "groups": group_name(self.groups),
            "dropped_equal_rows": self.dropped_equal_rows,
            "notes": self.notes_and_warnings,
            "sha256": self.digest,
        }
