"""Align new rows whose columns have only places: LIBSVM, or a file without a header."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from mvbounds.datasets import as_sparse
from mvbounds.exceptions import InputError
from mvbounds.io.formats import Sheet, numbered_names
from mvbounds.text import listing, quoted


def check_indexes(sheet: Sheet, names: Sequence[str], file: str) -> list[str]:
    """Refuse LIBSVM rows that count their columns otherwise than training, and note the rest."""
    if not all(re.fullmatch("x[0-9]+", name) for name in names):
        raise InputError(
            f"The rows in {quoted(file)} are LIBSVM, whose columns have only an index, but the "
            f"table's have names: {listing(names)}. Give both files in one format."
        )
    theirs = [name for name in (*sheet.sparse_names, *sheet.columns) if name != sheet.label]
    ours, last = set(names), max(int(name[1:]) for name in names)
    extra = [name for name in theirs if name not in ours]
    from_zero = "x0" in theirs
    if (from_zero and "x0" not in ours and f"x{last}" not in theirs) or (
        "x0" in ours and not from_zero and theirs[-1] == f"x{last + 1}"
    ):
        raise InputError(
            f"The rows in {quoted(file)} count their indexes from {int(not from_zero)}, but the "
            f"table counts from {int(from_zero)}. Write both with the same index base."
        )
    if sheet.sparse is None:
        used = [name for name in extra if sheet.columns[name].any()]
    else:
        filled = {sheet.sparse_names[position] for position in np.unique(sheet.sparse.indices)}
        used = [name for name in extra if name in filled]
    notes = [f"Left out the indexes {listing(n[1:] for n in used)}, which are no features."] * bool(
        used
    )
    if "x0" in ours and not from_zero:
        notes.append(
            "The index 0 never occurs. If the file counts from 1, every column is shifted."
        )
    return notes


def sparse_rows(sheet: Sheet, names: Sequence[str], file: str) -> sparse.csr_matrix:
    """The named columns as a sparse matrix."""
    dense = [name for name in sheet.columns if name in set(names)] if sheet.sparse is None else []
    theirs = pd.Index(sheet.sparse_names or dense)
    places = theirs.get_indexer(names)
    if (places < 0).any() and not sheet.absent_is_zero:
        absent = np.array(names)[places < 0]
        raise InputError(f"The rows in {quoted(file)} lack the columns {listing(absent)}.")
    matrix = sheet.sparse
    if matrix is None:
        matrix = as_sparse(pd.DataFrame({n: sheet.columns[n] for n in dense}, range(sheet.n_rows)))
    padded = sparse.hstack([matrix, sparse.csr_matrix((sheet.n_rows, 1))], format="csr")
    return padded[:, places]


def with_trainings_numbers(
    given: list[str], width: int, target: str | None, file: str
) -> list[str]:
    """The names that these columns had in a training file of `width` columns without a header."""
    names = numbered_names(width)
    if len(given) == width:
        return names
    if len(given) == width - 1 and target in names:
        return [name for name in names if name != target]
    raise InputError(
        f"The rows in {quoted(file)} have {len(given):,} columns and no header, but the table has "
        f"{width:,}. Give them the same columns, with or without the label, or the features alone."
    )
