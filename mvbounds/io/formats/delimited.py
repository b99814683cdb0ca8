"""CSV, TSV and their relatives. Arrow reads regular files, and the csv module the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.arrays import ArrowStringArray
from pyarrow import csv as arrow_csv

from mvbounds import limits
from mvbounds.exceptions import InputError, LimitError
from mvbounds.io.formats.header import TOP_ROWS, Row, find_layout, refuse_second_header
from mvbounds.io.formats.quoting import Dialect, check_pairing, quotes_every_word
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.formats.tokens import is_missing, is_quantity
from mvbounds.text import counted, listing, quoted

# In order of preference: commas also stand inside numbers, and spaces inside anything.
_SEPARATORS = "\t;|, "
_NAMED_SEPARATOR = re.compile(rb"(?i)sep=.\n")  # as Excel understands it
_TEXT = pd.StringDtype("pyarrow", float("nan"))
_SAMPLE_BYTES = 2**16
_CHUNK_CELLS = 500_000
_TOP_CHARACTERS = 2**19
_FEWEST_TOP_ROWS = 24
_LONGEST_CELL = 2**24

csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))  # its own is too low for a book


def read_delimited(text: bytes, options: ReadOptions) -> Sheet:
    separator = options.separator
    if _NAMED_SEPARATOR.match(text):
        separator, text = separator or chr(text[4]), text[5:]  # the line still counts
    separator = separator or _unused_separator(text, options)
    dialect = Dialect.of(text, separator) if separator else _detect_dialect(text)
    top = _top(text, dialect)
    if top and "\n" in "".join(top[-1][1]):  # a mark that is never closed leaves no table to find
        check_pairing(text, dialect)
    layout = find_layout([row for _, row in top], options)
    if layout.start == len(top):
        raise InputError(
            "The file has a header but no rows of data. If its only row is data, say that there is "
            "no header (header)."
        )
    width, notes = len(layout.names), layout.notes
    line = top[layout.start][0]
    _check_size(text, dialect, line, width)
    if dialect.quote == "'":
        notes.append("Read single quotation marks around cells as quoting.")
    columns = _columns(text, dialect, line, width, notes)
    sheet = Sheet.of(
        layout.names,
        columns,
        notes,
        may_group_with_points=dialect.separator == ";",
        placement=layout.placed(dialect.separator),
        line_of=partial(_line_of, text, dialect, line, width),
    )
    if dialect.has_quotes:
        _check_quotes(text, dialect, line, sheet)
    refuse_second_header(sheet, layout)
    starts = [
        _offset(text, top[row][0]) for row in (layout.header, layout.start) if row is not None
    ]
    if dialect.has_quotes and b"NA" in text and quotes_every_word(text, starts):
        if b'"NA"' in text:  # such as North America, which is no gap
            columns = _columns(text.replace(b'"NA"', b'"-"'), dialect, line, width, [])
        names = list(sheet.columns)
        for i in _word_columns([row for _, row in top[layout.start :]], width):
            sheet.bare_na[names[i]] = (pd.Series(columns[i]).str.strip() == "NA").to_numpy()
    return sheet


def _columns(
    text: bytes, dialect: Dialect, line: int, width: int, notes: list[str]
) -> list[ArrowStringArray]:
    """The columns from `line` on."""
    if (columns := _read_regular(text, dialect, line, width)) is not None:
        return columns
    records = (record for record in _records(text, dialect) if record[0] >= line)
    return text_columns(_fitting(records, width, dialect.separator, notes), width)


def _line_of(text: bytes, dialect: Dialect, first: int, width: int, row: int) -> int:
    """The line on which a row of data starts. Only a message needs it, so it is looked up late."""
    lines = (n for n, cells in _records(text, dialect) if n >= first and len(cells) >= width)
    return next(islice(lines, row, None), first + row)


def _word_columns(rows: list[Row], width: int) -> set[int]:
    """The columns that are not all numbers in these rows."""
    columns = enumerate(zip(*(row[:width] for row in rows if len(row) >= width), strict=True))
    present = ((i, [cell for cell in set(cells) if not is_missing(cell)]) for i, cells in columns)
    return {i for i, cells in present if not cells or not all(map(is_quantity, cells))}


def text_columns(rows: Iterable[Row], width: int) -> list[ArrowStringArray]:
    """Rows of equal length as columns, a chunk at a time to spare memory."""
    rows = iter(rows)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while chunk := list(islice(rows, max(1, _CHUNK_CELLS // width))):
        for parts, cells in zip(chunks, zip(*chunk, strict=True), strict=True):
            parts.append(pa.array(cells, pa.large_string()))
    return [
        ArrowStringArray(pa.chunked_array(parts, pa.large_string()), dtype=_TEXT)
        for parts in chunks
    ]


def records_as_written(text: bytes, separator: str) -> Iterator[tuple[str, Row]]:
    """Every row, blank ones too, as its own text and as cells."""
    text = text[6:] if _NAMED_SEPARATOR.match(text) else text
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in _lines(text, separator):
            taken.append(line)
            yield line

    try:
        for row in _reader(lines(), Dialect.of(text, separator)):
            yield "".join(taken).removesuffix("\n"), row
            taken.clear()
    except csv.Error as error:
        raise InputError("A cell is too long to copy. Remove its column from the file.") from error


def _lines(text: bytes, separator: str) -> Iterable[str]:
    lines: Iterable[str] = io.TextIOWrapper(pa.BufferReader(text), "utf-8", "replace", newline="\n")
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    return _bounded(lines, separator)


def _reader(lines: Iterable[str], dialect: Dialect) -> Any:
    return csv.reader(
        map(dialect.doubled, lines) if dialect.is_escaped else lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        skipinitialspace=True,
    )


def _top(text: bytes, dialect: Dialect) -> list[tuple[int, Row]]:
    """The first records. The longer they are, the fewer it takes to see the layout."""
    top, size = [], 0
    for line, row in islice(_records(text, dialect), TOP_ROWS):
        top.append((line, row))
        size += min(len(row) + sum(map(len, row)), _TOP_CHARACTERS // _FEWEST_TOP_ROWS)
        if size > _TOP_CHARACTERS:
            break
    return top


def _check_size(text: bytes, dialect: Dialect, first: int, width: int) -> None:
    """Refuse too many rows before they are parsed. A line break inside a quoted cell ends none."""
    if len(text) <= limits.CELLS.value:  # each cell takes at least a byte
        return limits.check_table_size(1, width)
    rows = text.count(b"\n") - first + 1
    if rows * width > limits.CELLS.value:
        rows -= dialect.quoted_breaks(text)
    return limits.check_table_size(rows, width)


def _offset(text: bytes, line: int) -> int:
    start = 0
    for _ in range(line - 1):
        start = text.find(b"\n", start) + 1
    return start


def _records(text: bytes, dialect: Dialect) -> Iterator[tuple[int, Row]]:
    """Each row that is not blank, with the number of the line on which it starts."""
    reader = _reader(_lines(text, dialect.separator), dialect)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"A cell on line {line:,} has over {_LONGEST_CELL:,} characters. Look there for a "
            "quotation mark that is never closed."
        ) from error


def _bounded(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Refuse an endless line before the parser splits it."""
    for line in lines:
        if len(line) > 2**16:
            cells = line.split(separator.strip(" ") or None, int(limits.COLUMNS.value))
            limits.check_table_size(1, len(cells))
        yield line


def _unused_separator(text: bytes, options: ReadOptions) -> str | None:
    """One that splits no line, if the header is the one known name and so heads a single column."""
    heading, _, rest = text[:_SAMPLE_BYTES].decode(errors="ignore").partition("\n")
    name = heading.strip().casefold()
    if [known.casefold() for known in options.known_names] != [name]:
        return None
    if name in (cell.strip(' "') for cell in re.split(r"[\n\t;|,]", rest.casefold())):
        return None  # it was a title
    bare = re.sub(rb'(?m)^"(?:[^"]++|"")*+"$', b"", text)
    return next((mark for mark in ",;\t|" if mark.encode() not in bare), None)


def _detect_dialect(text: bytes) -> Dialect:
    """With the separator that splits the most rows into one and the same number of cells."""
    sample = text[: text.find(b"\n", _TOP_CHARACTERS) + 1 or None]
    scores = {mark: _regularity(text, Dialect.of(sample, mark)) for mark in _SEPARATORS}
    if _is_one_column_of_text(text[:_SAMPLE_BYTES], scores):
        return Dialect.of(text, ",")
    lines = [line for line in text[:_SAMPLE_BYTES].split(b"\n")[:TOP_ROWS] if b"," in line]
    # Spaces also stand in dates and names, so they must fit more rows than commas do.
    has_rival = max(scores[mark] for mark in "\t;|") > 0.8 or scores[" "] > scores[","]
    if has_rival and sum(map(_has_only_decimal_commas, lines)) > len(lines) / 2:
        scores[","] = 0
    scores[" "] *= 0.4
    return Dialect.of(text, max(scores, key=scores.__getitem__) if any(scores.values()) else ",")


def _is_one_column_of_text(sample: bytes, scores: dict[str, float]) -> bool:
    """Lines of words, which no separator splits alike, or spaces do all but their heading."""
    heading, _, rest = sample.decode(errors="ignore").partition("\n")
    words = rest.split()
    is_prose = len(words) > 2 * rest.count("\n") and 2 * sum(map(str.isalpha, words)) > len(words)
    fits = {mark for mark, score in scores.items() if score > 0.5}
    return is_prose and fits <= ({" "} if len(heading.split()) == 1 else set())


def _regularity(text: bytes, dialect: Dialect) -> float:
    try:
        rows = [row for _, row in _top(text, dialect)]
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


def _read_regular(
    text: bytes, dialect: Dialect, line: int, width: int
) -> list[ArrowStringArray] | None:
    """None for padded or escaped quotes and ragged rows, which Arrow lacks."""
    separator, quote, has_quotes = dialect.separator, dialect.quote, dialect.has_quotes
    is_padded = has_quotes and f" {quote}".encode() in text
    if separator == " " or not separator.isascii() or is_padded or dialect.is_escaped:
        return None
    kinds = dict.fromkeys(map(str, range(width)), pa.large_string())
    block = max(4 * limits.MIB, 2048 * width)  # each block costs a little for every column
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text)[_offset(text, line) :],
            arrow_csv.ReadOptions(column_names=list(kinds), block_size=block),
            arrow_csv.ParseOptions(
                delimiter=separator, quote_char=has_quotes and quote, newlines_in_values=has_quotes
            ),
            arrow_csv.ConvertOptions(column_types=kinds, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return [ArrowStringArray(column, dtype=_TEXT) for column in table.columns]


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


def _check_quotes(text: bytes, dialect: Dialect, line: int, sheet: Sheet) -> None:
    """Marks that pair up are read as CSV says. The note shows where one may have joined rows."""
    columns = list(sheet.columns.values())
    if text.count(b"\n", 0, -1) + 1 - (line - 1) <= sheet.n_rows:  # a line a row
        columns = columns[-1:]  # whose last cell may be open, and hold the last line's end
    broken = [c[c.str.contains("\n", regex=False)] for c in columns]
    broken = [cells for cells in broken if len(cells)]
    if broken or f"\\{dialect.quote}".encode() in text:
        check_pairing(text, dialect)
    if broken:
        first = min(broken, key=lambda cells: cells.index[0])
        breaks = counted(sum(int(cells.str.count("\n").sum()) for cells in broken), "line break")
        sheet.notes.append(
            f"Kept {breaks} inside {counted(sum(map(len, broken)), 'quoted cell')}, first on "
            f"{sheet.place(first.index[0])}: {quoted(first.iloc[0])}."
        )
