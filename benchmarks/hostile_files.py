"""Small files that unpack to gigabytes: the hosted limits refuse each in little memory."""

import io
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import mvbounds
from benchmarks.measure import Figure, in_fresh_process
from mvbounds.exports.predictions import predictions_file
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.theory.votes.decision_rule import MAJORITY

_ROWS, _CELL_BYTES = 2_000, 500_000


def figures() -> Iterator[Figure]:
    plain = pa.table({"size": [1.5, 0.5], "label": ["a", "b"]})
    _, usual = in_fresh_process(is_refused, predict, _saved(plain))
    prefixed = {"use_dictionary": False, "column_encoding": {"cell": "DELTA_BYTE_ARRAY"}}
    text = "x" * _CELL_BYTES
    cases = {
        "npz of 4 × 6,000,000": (mvbounds.read_votes, _arrays()),
        "Parquet, one text repeated": (mvbounds.read_table, _repeated(text)),
        "predict, raw bytes repeated": (predict, _repeated(text.encode())),
        "predict, a list repeated": (predict, _repeated([text])),
        "predict, a shared prefix": (predict, _repeated(text, **prefixed)),
    }
    for name, (read, content) in cases.items():
        refused, peak = in_fresh_process(is_refused, read, content)
        outcome = "refused" if refused else "NOT refused"
        detail = f"{len(content) / 1e3:.0f} kB, {outcome}, {peak:.2f} GB against {usual:.2f} GB"
        yield Figure(
            f"Memory / a tiny file's: {name}", peak / usual if refused else np.inf, detail, 1.5
        )


def is_refused(read: Callable[[io.BytesIO], object], content: bytes) -> bool:
    os.environ["MVBOUNDS_PROFILE"] = "hosted"
    try:
        read(io.BytesIO(content))
    except mvbounds.LimitError:
        return True
    return False


def predict(file: io.BytesIO) -> object:
    layout = ColumnLayout(("size",), ("number",))
    return predictions_file(
        file, layout, ["a", "b"], MAJORITY, lambda rows: MAJORITY.decide(np.ones((len(rows), 2)))
    )


def _arrays() -> bytes:
    zeros = np.zeros((4, 6_000_000), np.int8)
    np.savez_compressed(out := io.BytesIO(), labels=zeros[0], outputs=zeros[1:])
    return out.getvalue()


def _repeated(cell: Any, **options: Any) -> bytes:
    """Every row holds the cell, which the file stores once."""
    cells = pa.chunked_array([pa.array([cell] * 20)] * (_ROWS // 20))
    return _saved(pa.table({"size": np.arange(_ROWS) % 2, "cell": cells}), **options)


def _saved(table: pa.Table, **options: Any) -> bytes:
    pq.write_table(table, out := io.BytesIO(), compression="zstd", **options)
    return out.getvalue()
