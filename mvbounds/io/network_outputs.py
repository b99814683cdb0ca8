"""Networks' saved outputs, as .npy or .npz, turned into the columns of a votes table."""

import io
import os
import re
import zipfile
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats.content import read_bytes
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.tokens import is_quantity
from mvbounds.io.inference.labels import as_text, typed_classes
from mvbounds.io.votes_slips import TRUTH_NAMES
from mvbounds.text import listing, quoted
from mvbounds.theory.votes.outputs import Outputs

_NPY = b"\x93NUMPY"
_FLOAT = re.compile(r"-?[0-9]+(\.0+|(\.[0-9]+)?[eE][-+][0-9]{2})")
_LABEL_NAMES = TRUTH_NAMES | {"labels", "targets", "y_true", "y_val", "y_test", "val_labels"}


def is_arrays(content: bytes) -> bool:
    if not content.startswith(b"PK\x03\x04") or not zipfile.is_zipfile(io.BytesIO(content)):
        return content.startswith(_NPY)
    return all(name.endswith(".npy") for name in zipfile.ZipFile(io.BytesIO(content)).namelist())


def outputs_sheet(content: bytes, target: str | None, labels: Any) -> Sheet:
    """A label column, and each voter's class. `labels` are given if the file has none."""
    arrays = _load(content)
    classes, names = arrays.pop("classes", None), arrays.pop("names", None)
    found = [
        name for name in arrays if (name == target if target else name.lower() in _LABEL_NAMES)
    ]
    if len(found) != (labels is None):
        raise InputError(
            f"The arrays {listing(arrays)} need exactly one set of labels. Save them in the .npz "
            "as “labels”, or give them in a file of their own. Its option is labels=, or --labels."
        )
    truth = arrays.pop(found[0]) if found else _labels(labels, arrays)
    outputs = Outputs.of(arrays, truth, classes)
    voters = outputs.voters
    if names is not None and names.shape != (len(voters),):
        raise InputError(f"“names” must have one name for each of the {len(voters):,} voters.")
    columns = [pd.Series(column) for column in (outputs.truth, *voters.values())]
    title = found[0] if found else "label"
    sheet = Sheet.of([title, *map(str, voters if names is None else names)], columns, outputs.notes)
    return replace(sheet, label=next(iter(sheet.columns)))


def _load(content: bytes) -> dict[str, NDArray[Any]]:
    try:
        if content.startswith(_NPY):
            return {"outputs": _plain(np.load(io.BytesIO(content), allow_pickle=False))}
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            limits.check_file_size(sum(entry.file_size for entry in archive.zip.infolist()))
            return {name: _plain(array) for name, array in archive.items()}
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(
            f"Cannot read the arrays: {quoted(error)}. Save plain arrays of numbers or text, since "
            "pickled objects are never loaded."
        ) from error


def _plain(array: NDArray[Any]) -> NDArray[Any]:
    """Text for bytes, and numbers in this machine's byte order."""
    if array.dtype.kind not in "biufSU":
        raise ValueError(f"one has the type {array.dtype}")
    if array.dtype.kind == "S":
        return np.char.decode(array)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _labels(given: Any, arrays: dict[str, NDArray[Any]]) -> NDArray[Any]:
    """From an array, a .npy file, or a table with one column or one that is named like labels."""
    if not isinstance(given, str | os.PathLike) and not hasattr(given, "read"):
        return np.asarray(given)
    if (content := read_bytes(given)).startswith(_NPY):
        return _load(content)["outputs"]
    columns = _label_columns(content)
    named = [cells for cells in columns if cells[0].lower() in _LABEL_NAMES]
    if len(columns) > 1 and len(named) != 1:
        raise InputError("The file of labels needs a single column, or one that is headed “label”.")
    cells = (named or columns)[0]
    lengths = {size for array in arrays.values() for size in array.shape[:2]}
    is_word_above_numbers = not is_quantity(cells[0]) and all(map(is_quantity, set(cells[1:])))
    is_one_too_many = len(cells) - 1 in lengths and len(cells) not in lengths
    if named or is_word_above_numbers or is_one_too_many:  # so it has a header
        cells = cells[1:]
    if "" in cells:
        raise InputError("The file of labels has an empty cell. Give every row its label.")
    codes, spellings = pd.factorize(np.array(cells, object))
    limits.check_file_size(len(codes) * max(map(len, spellings), default=0))  # each is that wide
    return np.array(typed_classes(map(_without_point, spellings)))[codes]


def _label_columns(content: bytes) -> list[list[str]]:
    """Each column's cells, from the very first row on."""
    sheet = read_sheet(io.BytesIO(content), ReadOptions(header=False))
    if sheet.separator == " ":  # as in “golden retriever”
        whole = read_sheet(io.BytesIO(content), ReadOptions(separator="\t", header=False))
        first = next(iter(whole.columns.values())).iloc[0].lower().split()
        sheet = sheet if len(first) > 1 and _LABEL_NAMES.intersection(first) else whole
    above: list[list[str]] = [[] for _ in sheet.columns]
    if sheet.placement and sheet.placement.start:  # pandas leaves its index without a name
        sheet = read_sheet(io.BytesIO(content), ReadOptions(header=True))
        above = [[name] for name in sheet.columns]
    cells = (as_text(column).str.strip().tolist() for column in sheet.columns.values())
    return [top + rest for top, rest in zip(above, cells, strict=True)]


def _without_point(cell: str) -> str:
    """`numpy.savetxt` writes the class 1 as 1.000000000000000000e+00."""
    is_whole = _FLOAT.fullmatch(cell) and float(cell).is_integer()
    return str(int(float(cell))) if is_whole else cell
