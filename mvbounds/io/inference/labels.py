"""Read a label column: classes keep their spelling, and doubtful ones are pointed out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import is_text
from mvbounds.io.formats.tokens import GAPS, MISSING, NO_NUMBER, is_quantity
from mvbounds.io.inference import numbers
from mvbounds.io.inference.cells import Cells
from mvbounds.io.writing import guard
from mvbounds.text import counted, listing, loose_spelling, quoted

_RARE_ROWS = 5
_MOST_FRACTIONAL_CLASSES = 20  # ratings in half stars are classes; more such values are a measure
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def as_text(column: pd.Series) -> pd.Series:
    """Any column as text, with "" for a missing cell and no ".0" on whole numbers."""
    if is_text(column):
        return column
    codes, values = pd.factorize(column)
    spelled = [
        repr(float(v)).removesuffix(".0") if isinstance(v, float) else str(v) for v in values
    ]
    return pd.Series(np.array([*spelled, ""], dtype=object)[codes], dtype="str")


def typed_classes(spellings: Iterable[str]) -> list[Any]:
    """Integers if that changes no spelling, so that 2 sorts before 10. Otherwise the text."""
    spellings = list(spellings)
    if all(_PLAIN_INTEGER.fullmatch(spelling) for spelling in spellings):
        return list(map(int, spellings))
    return spellings


def read_labels(
    column: pd.Series, missing_labels: Collection[str] | None, notes: list[str]
) -> pd.Series:
    """The labels of the rows that have one, indexed by row."""
    name, cells = str(column.name), Cells(as_text(column))
    declared = not is_text(column)  # the format itself says which cells are missing
    if missing_labels is None:
        missing_labels = () if declared else _markers(set(cells.values))
    missing = cells.values.isin({"", *missing_labels}).to_numpy()
    if missing.all():
        raise InputError(f"The target {quoted(name)} holds no labels. Choose another target.")
    if missing.any():
        marks = sorted(set(cells.values[missing]) - {""})
        notes.append(
            f"Left out {counted(int(cells.counts[missing].sum()), 'row')} without a label"
            + (f" (reading {listing(marks)} as no label)." if marks else ".")
        )
    counts = pd.Series(cells.counts[~missing]).groupby(cells.values[~missing].array).sum()
    _refuse_measurements(name, counts)
    limits.check_classes(len(counts))
    merged = cells.values[~missing][cells.values[~missing].duplicated()]
    if len(merged):
        notes.append(
            f"Some labels differ only in the spacing around them or in how accents are stored, "
            f"and were read as one class: {listing(merged.unique())}."
        )
    notes.extend(_doubts(counts, declared))
    position = counts.index.get_indexer(cells.values.where(~missing))
    classes = pd.Categorical.from_codes(position, typed_classes(counts.index))
    labels = cells.spread(pd.Series(classes)).rename(name)
    return labels.dropna() if missing.any() else labels


def known_labels(
    column: pd.Series, classes: Iterable[Any], missing_labels: Collection[str] | None
) -> pd.Series:
    """Each row's label as text, or missing. What training kept as a class is no missing label."""
    cells, known = Cells(as_text(column)), list(map(str, classes))
    missing = cells.among(GAPS) & ~cells.values.isin(known)
    if missing_labels is not None:
        missing = cells.values.isin({"", *missing_labels})
    return cells.spread(unguarded(cells.values, known).mask(missing)).rename(column.name)


def unguarded(values: pd.Series, known: Collection[str]) -> pd.Series:
    """Known values without the apostrophe that a file of predictions puts before a formula."""
    guarded = {guard(value): value for value in known}
    plain = {text: guarded[text] for text in guarded.keys() - set(known)}
    return values.map(lambda text: plain.get(text, text)) if plain else values


def _markers(spellings: set[str]) -> set[str]:
    """The spellings that mean "no label". Among words, NA is kept: it may be North America."""
    markers = {s for s in spellings if s.lower() in MISSING}
    gaps = {s for s in spellings if s.lower() in NO_NUMBER}
    if len(numeric := spellings - markers - gaps) > 1 and all(map(is_quantity, numeric)):
        return markers | gaps
    markers |= spellings & {"."}
    others = spellings - markers
    if len(others) < 2 or any(not re.search(r"\w", other) for other in others):
        return {marker for marker in markers if marker.startswith("#")}
    return {marker for marker in markers if marker[:1] in "?#<\\."}


def _refuse_measurements(name: str, counts: pd.Series) -> None:
    mostly_unique = len(counts) > counts.sum() / 2
    many = len(counts) > _MOST_FRACTIONAL_CLASSES
    if not many and not mostly_unique:
        return
    spellings = pd.Series(counts.index, dtype="str")
    values = np.fmax(*(numbers.parse(numbers.bare(spellings), mark) for mark in ".,"))
    fractional = any((numbers.parse(spellings, mark) % 1 > 0).any() for mark in ".,")
    if np.isfinite(values).mean() > 0.9 and (fractional or (many and counts.median() < _RARE_ROWS)):
        raise InputError(
            f"The target {quoted(name)} is continuous: it has {len(counts):,} distinct numbers in "
            f"{counts.sum():,} rows. The bounds are for classification. Choose another target, or "
            "bin this one into classes."
        )
    if many and mostly_unique:
        raise InputError(
            f"The target {quoted(name)} has {len(counts):,} distinct values in {counts.sum():,} "
            "rows, like an identifier. Choose a target whose classes repeat."
        )


def lookalike_notes(labels: Iterable[str]) -> Iterable[str]:
    lookalikes = defaultdict(list)
    for label in labels:
        lookalikes[loose_spelling(label.removesuffix(".") or label)].append(label)
    for group in [group for group in lookalikes.values() if len(group) > 1][:10]:
        yield (
            f"The labels {listing(group)} differ only in case, spacing, number format or a final "
            "period. They were kept as separate classes."
        )


def _doubts(counts: pd.Series, declared: bool) -> Iterable[str]:
    yield from lookalike_notes(counts.index)
    if not declared and (
        markers := [s for s in counts.index if s.lower() in MISSING | {"none", "."}]
    ):
        yield (
            f"Kept {listing(markers)} as a class. If it means “no label”, name it among the "
            "missing labels."
        )
    if rare := list(counts.index[counts < _RARE_ROWS]):
        yield f"Rare classes, with fewer than {_RARE_ROWS} rows, were kept: {listing(rare)}."
