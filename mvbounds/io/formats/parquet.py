"""Parquet, through Arrow. The sizes in the footer are checked before any data is unpacked."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mvbounds import limits
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.text import listing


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
    # As a dictionary, a long text that fills a million rows is held once until it is measured.
    texts = [field.name for field in schema if _is_text(field.type)]
    # In nanoseconds, Spark's int96 dates would wrap around after the year 2262.
    table = pq.ParquetFile(
        pa.BufferReader(content), read_dictionary=texts, coerce_int96_timestamp_unit="us"
    ).read(wanted)
    limits.check_file_size(sum(map(_spelled_out_bytes, table.columns)))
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


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return _is_text(kind) or pa.types.is_primitive(kind) or pa.types.is_decimal(kind)


def _spelled_out_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or not _is_text(column.type.value_type):
        return 0
    sizes = (pc.sum(pc.binary_length(c.dictionary).take(c.indices)).as_py() for c in column.chunks)
    return sum(size or 0 for size in sizes)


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
