"""LIBSVM's sparse `label index:value …` lines, through scikit-learn."""

import io
import re

import pandas as pd

from mvbounds import limits
from mvbounds.io.formats.sheet import ReadOptions, Sheet

_NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LABEL = re.compile(rb"(?m)^[ \t]*([^\s#]+)")
_LINE = re.compile(rb"\s*%b(?:\s+qid:\d+)?(?:\s+\d+:(?:%b|nan))*+\s*" % (_NUMBER, _NUMBER))


def is_libsvm(text: bytes) -> bool:
    top = text[: text.find(b"\n", 2**16) + 1 or len(text)]
    lines = [line.partition(b"#")[0] for line in top.split(b"\n", 20)[:20]]
    return any(b":" in line for line in lines) and all(
        _LINE.fullmatch(line) for line in lines if line.strip()
    )


def read_libsvm(text: bytes, options: ReadOptions) -> Sheet:
    from sklearn.datasets import load_svmlight_file  # slow to import

    rows = text.rstrip().count(b"\n") + 1
    limits.check_table_size(rows, 1)
    limits.CELLS.check(text.count(b":"), "The number of values", "Use a smaller table")
    if enormous := re.search(rb"(?m)^[^#\n]*?\s(\d{9,30}):", text):  # would overflow the parser
        limits.check_table_size(rows, int(enormous[1]))
    matrix, _ = load_svmlight_file(io.BytesIO(text), zero_based=True)
    first = 0 if 0 in matrix.indices else 1
    limits.check_table_size(matrix.shape[0], matrix.shape[1] - first + 1)
    dense = matrix[:, first:].toarray(order="F")
    labels = pd.Series([label.decode() for label in _LABEL.findall(text)], dtype="str")
    names = [f"x{index}" for index in range(first, matrix.shape[1])]
    columns = [pd.Series(column) for column in dense.T]
    return Sheet.of([*names, "label"], [*columns, labels], [], absent_is_zero=True)
