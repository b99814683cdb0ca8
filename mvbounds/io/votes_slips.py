"""Checks for mistakes in a votes table that would give a meaningless guarantee."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import Sheet
from mvbounds.io.formats.tokens import GAPS, LABEL_NAMES, is_quantity
from mvbounds.io.inference.cells import Cells
from mvbounds.text import listing, loose_spelling, quoted
from mvbounds.theory.votes.table import Votes

TRUTH_NAMES = LABEL_NAMES | {"true", "actual", "gold"}

_BLANK_SHARE = 0.25


def refuse_transposed(sheet: Sheet) -> None:
    first_name, first = next(iter(sheet.columns.items()))
    if len(sheet.columns) <= max(3, sheet.n_rows):
        return
    names = {str(cell).strip().lower() for cell in first}
    # Labels across the top repeat, and `Sheet` has numbered the repeats.
    header = Counter(name.rsplit(" (", 1)[0] for name in sheet.columns)
    label_row = bool(LABEL_NAMES & names - {"y"}) or len(header) <= len(sheet.columns) / 2
    if len(names) == sheet.n_rows and label_row:
        raise InputError(
            f"The table looks transposed: the column {quoted(first_name)} seems to name voters. "
            "Give one row per example, with a label column and one column per voter."
        )


def refuse_shifted(voters: dict[str, Cells], labels: Cells) -> None:
    """Refuse voters that count the classes from 0 where the labels count from 1, or the reverse."""

    def numbers(column: Cells) -> np.ndarray:
        return pd.to_numeric(column.values, errors="coerce").to_numpy(float)[column.codes]

    truth = numbers(labels)
    for shift, start in ((1, "0"), (-1, "1")) if np.isfinite(truth).any() else ():
        edge = np.nanmin(truth) - 1 if shift == 1 else np.nanmax(truth) + 1
        said = {name: numbers(column) for name, column in voters.items()}
        if shifted := [
            n
            for n, v in said.items()
            if (v == edge).any() and (v + shift == truth).sum() > 2 * (v == truth).sum() + 5
        ]:
            raise InputError(
                f"The voters {listing(shifted)} seem to count the classes from {start}, unlike the "
                "labels. Number both the same way."
            )


def refuse_non_classes(voters: dict[str, Cells], known: set[str]) -> None:
    """Refuse a column of probabilities, or of anything else that is not the labels' classes."""
    for name, column in voters.items():
        strangers = [value for value in column.values if value and value not in known]
        scores = [v for v in strangers[:100] if is_quantity(v) and loose_spelling(v)[-2:] != ".0"]
        if scores:
            raise InputError(
                f"The column {quoted(name)} looks like probabilities or scores, such as "
                f"{quoted(scores[0])}. A vote needs classes: give each voter's most likely class."
            )
        words = [value for value in strangers if value.lower() not in GAPS]
        unrelated = not {*map(loose_spelling, column.values)} & {*map(loose_spelling, known)}
        if unrelated and column.counts[column.values.isin(words)].sum() > 1:
            raise InputError(
                f"The column {quoted(name)} is spelled unlike the labels: it holds "
                f"{listing(words, 3)}, but the labels are {listing(sorted(known))}. Write "
                "both the same way, or remove the column if it is not a voter."
            )


def check_markers(labels: Cells, voters: dict[str, Cells]) -> list[str]:
    """Note a class such as NA, and refuse it if voters seem to use it for empty cells too."""
    markers = sorted({label for label in labels.values if label and label.lower() in GAPS})
    if not markers:
        return []
    note = f"Kept {listing(markers)} as a class. If it means “no label”, leave those cells empty."
    if any((column.values == "").any() for column in (labels, *voters.values())):
        return [note]  # voters that leave cells empty have no other sign for them

    def is_marker(column: Cells) -> np.ndarray:
        return column.values.isin(markers).to_numpy()[column.codes]

    other_rows = ~is_marker(labels)
    predicted = sum(is_marker(column)[other_rows].sum() for column in voters.values())
    if predicted > _BLANK_SHARE * other_rows.sum() * len(voters):
        raise InputError(
            f"{listing(markers)} is ambiguous: it is among the labels, but voters also give it on "
            "many other rows, as if it stood for an empty cell. Leave such cells empty (in R: "
            'na = ""), or rename the class.'
        )
    return [note]


def refuse_label_copies(votes: Votes, target: str) -> None:
    """Refuse a second label column, as a join leaves: it would pass for a perfect voter."""
    names = TRUTH_NAMES | {target.lower()}
    for name, codes in zip(votes.names, votes.codes.T, strict=True):
        stem = re.sub(r"( \(\d+\)|\.\d+|_[xy])$", "", name.lower())
        if stem in names and (codes == votes.label_codes)[codes >= 0].all():
            raise InputError(
                f"The column {quoted(name)} is a copy of the labels, and would pass for a perfect "
                "voter. Remove it."
            )
