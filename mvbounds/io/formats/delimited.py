"""CSV, TSV and their relatives. Arrow reads regular files, and the csv module the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from mvbounds import limits
from mvbounds.exceptions import InputError, LimitError
from mvbounds.io.formats.header import TOP_ROWS, Row, find_layout
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.text import counted, listing, quoted

# In order of preference: commas also stand inside numbers, and spaces inside anything.
_SEPARATORS = "\t;|, "
_NAMED_SEPARATOR = re.compile(rb"(?i)sep=.\n")  # as Excel understands it
_SAMPLE_BYTES = 2**16
_CHUNK_CELLS = 500_000


def read_delimited(text: bytes, options: ReadOptions) -> Sheet:
    separator = options.separator
    if _NAMED_SEPARATOR.match(text):
        separator, text = separator or chr(text[4]), text[6:]
    separator = separator or _detect_separator(text)
    top = list(islice(_records(text, separator), TOP_ROWS))
    layout = find_layout([row for _, row in top], options.header)
    if layout.start == len(top):
        raise InputError("The file has a header but no rows of data.")
    width, notes = len(layout.names), layout.notes
    line = top[layout.start][0]
    could_be_too_many = len(text) > limits.CELLS.value  # each cell takes at least a byte
    limits.check_table_size(text.count(b"\n") - line + 1 if could_be_too_many else 1, width)
    columns = _read_regular(text, separator, line, width)
    if columns is None:
        records = islice(_records(text, separator), layout.start, None)
        columns = text_columns(_fitting(records, width, separator, notes), width)
    if b'"' in text:
        _check_quotes(text, separator, columns, notes)
    return Sheet.of(
        layout.names,
        columns,
        notes,
        may_group_with_points=separator == ";",
        placement=layout.placed(separator),
    )


def text_columns(rows: Iterable[Row], width: int) -> list[pd.Series]:
    """Rows of equal length as columns, a chunk at a time to spare memory."""
    rows = iter(rows)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // width))):
        for parts, cells in zip(chunks, zip(*chunk, strict=True), strict=True):
            parts.append(pa.array(cells, pa.large_string()))
    return [pd.Series(pa.chunked_array(parts, pa.large_string()), dtype="str") for parts in chunks]


def records_as_written(text: bytes, separator: str) -> Iterator[tuple[str, Row]]:
    """Every row, blank ones too, as its own text and as cells."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in _lines(text[6:] if _NAMED_SEPARATOR.match(text) else text, separator):
            taken.append(line)
            yield line

    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            yield "".join(taken).removesuffix("\n"), row
            taken.clear()
    except csv.Error as error:
        raise InputError("A cell is too long to copy. Remove its column from the file.") from error


def _lines(text: bytes, separator: str) -> Iterable[str]:
    lines: Iterable[str] = io.TextIOWrapper(pa.BufferReader(text), "utf-8", "replace", newline="\n")
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    return _bounded(lines, separator)


def _records(text: bytes, separator: str) -> Iterator[tuple[int, Row]]:
    """Each row that is not blank, with the number of the line on which it starts."""
    reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"A cell on line {line:,} does not end: look for a quotation mark that is never closed."
        ) from error


def _bounded(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Refuse an endless line before the parser splits it."""
    for line in lines:
        if len(line) > 2**16:
            cells = line.split(separator.strip(" ") or None, int(limits.COLUMNS.value))
            limits.check_table_size(1, len(cells))
        yield line


def _detect_separator(text: bytes) -> str:
    """The separator that splits the most rows into one and the same number of cells."""
    scores = {separator: _regularity(text, separator) for separator in _SEPARATORS}
    lines = text[:_SAMPLE_BYTES].split(b"\n")[:TOP_ROWS]
    # Spaces also stand in dates and names, so they must fit more rows than commas do.
    has_rival = max(scores[mark] for mark in "\t;|") > 0.8 or scores[" "] > scores[","]
    if has_rival and sum(map(_has_only_decimal_commas, lines)) > len(lines) / 2:
        scores[","] = 0
    scores[" "] *= 0.4
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _regularity(text: bytes, separator: str) -> float:
    try:
        rows = [row for _, row in islice(_records(text, separator), TOP_ROWS)]
    except LimitError:
        raise
    except InputError:
        return 0
    widths = Counter(map(len, rows))
    return max((n for width, n in widths.items() if width > 1), default=0) / max(len(rows), 1)


def _has_only_decimal_commas(line: bytes) -> bool:
    """Whether each comma stands inside a number that other marks set off."""
    cells = re.split(rb"[\t;| ]+", line.strip())
    return len(cells) > 1 and all(
        re.fullmatch(rb"[-+]?[\d.]+,\d+%?", c) for c in cells if b"," in c
    )


def _read_regular(text: bytes, separator: str, line: int, width: int) -> list[pd.Series] | None:
    """The columns from `line` on. None for padded quotes and ragged rows, which Arrow lacks."""
    has_quotes = b'"' in text
    if separator == " " or not separator.isascii() or (has_quotes and b' "' in text):
        return None
    start = 0
    for _ in range(line - 1):
        start = text.find(b"\n", start) + 1
    kinds = dict.fromkeys(map(str, range(width)), pa.large_string())
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text)[start:],
            arrow_csv.ReadOptions(column_names=list(kinds), block_size=4 * limits.MIB),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            arrow_csv.ConvertOptions(column_types=kinds, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [pd.Series(column, dtype="str") for column in table.columns]


def _fitting(
    records: Iterable[tuple[int, Row]], width: int, separator: str, notes: list[str]
) -> Iterator[Row]:
    remarks = []
    for line, row in records:
        if len(row) >= width and not any(row[width:]):
            yield row[:width]
        elif len(row) == 1 and "\n" not in row[0]:
            remarks.append(row[0])
        else:
            raise InputError(
                f"Line {line:,} has {counted(len(row), 'cell')}, but the table has {width:,} "
                f"columns: {quoted(separator.join(row))}. Look there for a stray separator or "
                "quotation mark, or set the separator."
            )
    if remarks:
        notes.append(f"Skipped {counted(len(remarks), 'line')} of one cell: {listing(remarks, 3)}.")


def _check_quotes(text: bytes, separator: str, columns: list[pd.Series], notes: list[str]) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    last = columns[-1].iloc[-1] if len(columns[-1]) else ""
    if "\n" in last.strip() and not text.rstrip().endswith(b'"'):
        raise InputError(f"The quotation mark before {quoted(last)} is never closed.")
    if text.count(b"\n") <= len(columns[0]) + 1:
        return
    spanning = [cell for c in columns for cell in c[c.str.contains("\n", regex=False)]]
    for cell in spanning:
        inner = cell.split("\n")[1:-1]
        if inner and all(line.count(separator) == len(columns) - 1 for line in inner):
            raise InputError(
                f"A stray quotation mark before {quoted(cell)} swallows "
                f"{counted(len(inner) + 1, 'row')}. Remove it, or double it inside a quoted cell."
            )
    if spanning:
        breaks = counted(sum(cell.count("\n") for cell in spanning), "line break")
        notes.append(f"Kept {breaks} inside {counted(len(spanning), 'quoted cell')}.")
