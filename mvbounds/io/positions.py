"""Align new rows whose columns have only places: LIBSVM, or a file without a header."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from mvbounds.datasets.sparse_rows import as_sparse
from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import Sheet, numbered_names
from mvbounds.text import counted, listing, quoted

_INDEXED = re.compile("x[0-9]+")


def check_indexes(sheet: Sheet, names: Sequence[str], table: Sequence[str], file: str) -> list[str]:
    """Refuse LIBSVM rows that count their columns otherwise than training, and note the rest.

    `names` are the features, and `table` all the columns that they were chosen from.
    """
    if not all(_INDEXED.fullmatch(name) for name in names):
        raise InputError(
            f"The rows in {quoted(file)} are LIBSVM, whose columns have only an index, but the "
            f"table's have names: {listing(names)}. Give both files in one format."
        )
    theirs = [name for name in (*sheet.sparse_names, *sheet.columns) if name != sheet.label]
    ours = {*names, *filter(_INDEXED.fullmatch, table)}
    last, features = max(int(name[1:]) for name in ours), set(names)
    extra = [name for name in theirs if name not in features]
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
    indexes = listing(name[1:] for name in used)
    notes = [f"Left out the indexes {indexes}, which are no features."] if used else []
    if "x0" in ours and not from_zero:
        notes.append(
            "The index 0 never occurs. If the file counts from 1, every column is shifted."
        )
    if beyond := [name[1:] for name in names if int(name[1:]) > int(theirs[-1][1:])]:
        notes.append(f"The indexes {listing(beyond)} never occur, and were read as zeros.")
    return notes


def sparse_rows(sheet: Sheet, names: Sequence[str], file: str) -> sparse.csr_matrix:
    """The named columns as a sparse matrix."""
    dense = [name for name in names if name in sheet.columns] if sheet.sparse is None else []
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


def names_by_position(
    count: int, features: Sequence[str], table: Sequence[str], target: str | None, file: str
) -> list[str]:
    """What the `count` columns of a file without a header were called in the table's file."""
    chosen = set(features)
    in_order = [name for name in table if name in chosen]
    if count == len(features):
        if len(in_order) == count and in_order != list(features):
            raise InputError(
                f"The rows in {quoted(file)} have no header, and the features were chosen in "
                "another order than the table has them, so their order is in doubt. Add a header "
                f"with the names {listing(features)}."
            )
        return list(features)
    if len(in_order) == len(features):
        if count == len(table):
            return list(table)
        if count == len(table) - 1 and target in table and is_numbered(table):
            return [name for name in table if name != target]
    whole = f"the table's {len(table):,} columns, or " if len(table) > len(features) else ""
    raise InputError(
        f"The rows in {quoted(file)} have {counted(count, 'column')} and no header. Give them "
        f"{whole}the {counted(len(features), 'feature')} alone, or a header with the names "
        f"{listing(features)}."
    )


def is_numbered(names: Sequence[str]) -> bool:
    """Whether these are the names of a file without a header."""
    return bool(names) and list(names) == numbered_names(len(names))
