"""Parquet, through Arrow. Sizes are checked before the table is built."""

from collections.abc import Container
from itertools import product
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mvbounds import limits
from mvbounds.exceptions import LimitError
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.text import listing

_FEWEST_ROWS, _MOST_ROWS = 2, 65_536  # of a batch that is unpacked only to be measured


def read_parquet(content: bytes, options: ReadOptions) -> Sheet:
    footer = pq.read_metadata(pa.BufferReader(content))
    limits.check_table_size(footer.num_rows, footer.num_columns)
    groups = map(footer.row_group, range(footer.num_row_groups))
    limits.check_file_size(sum(group.total_byte_size for group in groups))
    schema = footer.schema.to_arrow_schema()
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    saved_index = [name for name in index if str(name).startswith("__index_level_")]
    unusable = [field.name for field in schema if not _is_plain(field.type)]
    wanted = [name for name in dict.fromkeys(schema.names) if name not in unusable + saved_index]
    texts = [field.name for field in schema if _is_text(field.type)]
    _measure(content, footer, set(wanted))
    table = _opened(content).read(wanted)
    notes = []
    if saved_index:
        notes.append("Left out the saved row index.")
    if unusable:
        notes.append(f"Left out columns of lists, records or raw bytes: {listing(unusable)}.")
    columns = [
        _series(column, name in texts)
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    sheet = Sheet.of(table.column_names, columns, notes)
    names = zip(sheet.columns, table.column_names, strict=True)
    sheet.index_columns = tuple(name for name, stored in names if stored in index)
    return sheet


def whole_table(content: bytes) -> pa.Table:
    """Every column as it is stored, even those that `read_parquet` leaves out, measured first."""
    try:
        _measure(content, pq.read_metadata(pa.BufferReader(content)))
    except LimitError as error:
        raise LimitError(f"{error} Its columns of lists, records or raw bytes count too.") from None
    return _opened(content).read()


def _opened(content: bytes, **options: Any) -> pq.ParquetFile:
    # In nanoseconds, Spark's int96 dates would wrap around after the year 2262.
    return pq.ParquetFile(pa.BufferReader(content), coerce_int96_timestamp_unit="us", **options)


def _measure(content: bytes, footer: Any, names: Container[str] | None = None) -> None:
    """Refuse these columns, or all, if they pass a limit once each row holds its own cells."""
    leaves = {position: footer.schema.column(position) for position in range(footer.num_columns)}
    leaves = {i: leaf for i, leaf in leaves.items() if names is None or leaf.path in names}
    varying = [i for i, leaf in leaves.items() if leaf.physical_type == "BYTE_ARRAY"]
    plain, coded = _opened(content).reader, _opened(content, read_dictionary=varying).reader
    size = values = 0
    for group, (position, leaf) in product(range(footer.num_row_groups), leaves.items()):
        chunk = footer.row_group(group).column(position)
        values += chunk.num_values  # a list's items count
        limits.CELLS.check(values, "The table", "Use a smaller table")
        stored, encodings = chunk.total_uncompressed_size, " ".join(chunk.encodings)
        if position not in varying:
            size += leaf.length * chunk.num_values if leaf.physical_type.startswith("FIXED") else 0
        elif "DICTIONARY" not in encodings and "DELTA_BYTE_ARRAY" not in encodings:
            size += stored  # every cell is written out
        elif "DELTA" not in encodings and leaf.logical_type.type in ("STRING", "NONE"):
            # As a dictionary, a long text that fills a million rows is held once.
            size += _spelled_out_bytes(coded.read_row_group(group, [position]).column(0))
        elif leaf.max_repetition_level:  # one row may hold all the cells
            size += stored * chunk.num_values
        else:  # Arrow has no dictionary for these, but no cell is larger than all that is stored
            fitting = limits.FILE_MIB.value * limits.MIB / max(4 * stored, 1)  # Arrow copies it
            rows = int(min(max(fitting, _FEWEST_ROWS), _MOST_ROWS))
            for batch in plain.iter_batches(rows, [group], [position], False):
                limits.check_file_size(size := size + batch.nbytes)
        limits.check_file_size(size)


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return _is_text(kind) or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)


def _spelled_out_bytes(cells: Any) -> int:
    """The size of the texts and raw bytes in a column, once each row holds its own."""
    if isinstance(cells, pa.ChunkedArray):
        return sum(map(_spelled_out_bytes, cells.chunks))
    if pa.types.is_struct(cells.type):
        return sum(map(_spelled_out_bytes, cells.flatten()))
    if pa.types.is_nested(cells.type):
        return _spelled_out_bytes(cells.values)
    if not pa.types.is_dictionary(cells.type) or pa.types.is_primitive(cells.type.value_type):
        return 0
    return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0


def _series(column: pa.ChunkedArray, is_text: bool) -> pd.Series:
    if is_text or pa.types.is_time(column.type) or pa.types.is_boolean(column.type):
        spelled = column.cast(pa.large_string())
        if pa.types.is_boolean(column.type):
            spelled = pc.utf8_capitalize(spelled)
        return pd.Series(spelled.fill_null(""), dtype="str")
    if pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
    if pa.types.is_integer(column.type) and column.null_count:
        return column.to_pandas(types_mapper=pd.ArrowDtype)  # keeps the label 1 from being 1.0
    return column.to_pandas(date_as_object=False)
