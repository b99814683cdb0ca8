"""LIBSVM's sparse `label index:value …` lines."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from mvbounds import limits
from mvbounds.exceptions import InputError
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.sparse_cells import WEIGHTS_LEFT_OUT, SparseCells, sheet_of
from mvbounds.io.formats.tokens import is_quantity
from mvbounds.text import loose_spelling, quoted

_PAIR = r"[0-9]+:[^\s:,;]+"
_LINE = re.compile(
    r"(?:(?P<label>[^\s:,;]+(?::[0-9.]+(?=\s))??|[0-9]+(?:,[0-9]+)+)(?:\s+|$)"
    r"(?P<weight>(?:cost:)?[0-9.]+\s+(?=\S))?)??(?:qid:[0-9]+\s*)?"
    rf"(?P<pairs>(?:{_PAIR}\s*)*+)"
)
_LOOSE_PAIR = re.compile(r"([0-9]{1,18}):[-+]?(?:[0-9]+,)?[0-9.]+(?:[eE][-+]?[0-9]+)?")
_TIME = re.compile(r"[0-9]{1,2}:[0-9]{2}(?:[.,][0-9]+)?")
_SEVERAL_LABELS = "it has several labels, but a vote needs one label a row"


def _lines(text: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.BytesIO(text), start=1):
        if content := line.partition(b"#")[0].decode(errors="replace").strip():
            yield number, content


def is_libsvm(text: bytes, has_header: bool = False) -> bool:
    """The first line fits and so do most of the next, or most end in pairs whatever else is wrong.

    The lines that do not fit are named when it is read.
    """
    top = text[: text.find(b"\n", 2**16) + 1 or len(text)]
    lines = [line for _, line in islice(_lines(top), 20)]
    found = [_LINE.fullmatch(line) for line in lines]
    fitting = [match for match in found if match]
    is_mostly = bool(found and found[0]) and 2 * len(fitting) > len(found)
    if is_mostly and any(match["pairs"] for match in fitting):
        return True
    return not has_header and sum(map(_ends_in_pairs, lines)) > 0.8 * len(lines)


def _ends_in_pairs(line: str) -> bool:
    """Two pairs with rising indexes, which are not both times of day."""
    words = line.rsplit(None, 2)[1:]
    pairs = [match for word in words if (match := _LOOSE_PAIR.fullmatch(word))]
    is_rising = len(pairs) == 2 and int(pairs[0][1]) < int(pairs[1][1])
    return is_rising and not all(map(_TIME.fullmatch, words))


def _fault(line: str) -> str:
    """Why a line does not fit."""
    if "," in re.split(r"(?:^|\s)[0-9]+:", line)[0]:
        return _SEVERAL_LABELS
    if re.search(r":[-+]?[0-9]*,[0-9]", line):
        return "it has a decimal comma, where LIBSVM writes a point"
    return "it is not a label followed by index:value pairs"


def read_libsvm(text: bytes, options: ReadOptions) -> Sheet:
    limits.check_sparse_size(text.rstrip().count(b"\n") + 1, 1, text.count(b":"))
    cells, labels, is_weighted = SparseCells(), [], False
    for number, line in _lines(text):
        match = _LINE.fullmatch(line)
        label, _, weight = ((match and match["label"]) or "").partition(":")
        try:
            if not match:
                raise ValueError(_fault(line))
            if "," in label:
                raise ValueError(_SEVERAL_LABELS)
            words = match["pairs"].replace(":", " ").split()
            indexes = list(map(int, words[::2]))
            if len(set(indexes)) < len(indexes):
                raise ValueError("an index stands twice, as it may after a start of label:weight")
            cells.add_row(indexes, map(float, words[1::2]))
        except (ValueError, OverflowError) as error:
            raise InputError(
                f"Cannot read line {number:,} of the LIBSVM file, {quoted(line)}: {error}."
            ) from error
        labels.append(label)
        is_weighted |= bool(weight or match["weight"])
    first, last = int(0 not in cells.indexes), max(cells.indexes, default=0)
    matrix = cells.matrix(last - first + 1, first)
    names = [f"x{index}" for index in range(first, last + 1)]
    column = {"label": pd.Series(_one_spelling(labels), dtype="str", name="label")}
    return sheet_of(
        matrix,
        names,
        column,
        [WEIGHTS_LEFT_OUT] if is_weighted else [],
        absent_is_zero=True,
        label="label",
    )


def _one_spelling(labels: list[str]) -> list[str]:
    """A label is a number here, so +1 is 1. Each keeps the shortest spelling that the file has."""
    spellings = defaultdict(list)
    for label in dict.fromkeys(labels):
        spellings[loose_spelling(label) if is_quantity(label) else label].append(label)
    shortest = {label: min(alike, key=len) for alike in spellings.values() for label in alike}
    return [shortest[label] for label in labels]
