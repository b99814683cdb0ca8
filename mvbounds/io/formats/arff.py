"""Weka's ARFF, dense or sparse, through liac-arff."""

import re

import arff
import pandas as pd

from mvbounds import limits
from mvbounds.io.formats.sheet import ReadOptions, Sheet

_START = re.compile(rb"(?:[ \t]*(?:%.*)?\n)*+[ \t]*@relation\s", re.I)
_ATTRIBUTE = r"""^[ \t]*@attribute[ \t]+('.*?'|".*?"|\S+)[ \t]+"""


def is_arff(text: bytes) -> bool:
    return bool(_START.match(text))


def read_arff(text: bytes, options: ReadOptions) -> Sheet:
    head, *body = re.split(rb"(?im)^[ \t]*@data[ \t]*$", text, maxsplit=1)
    rows = b"".join(body).decode()
    # A sparse row is a few bytes however many columns it stands for.
    limits.check_table_size(rows.strip().count("\n") + 1, head.lower().count(b"@attribute"))
    # liac-arff has no dates, and cuts the fraction off a value that was declared an integer.
    declarations = head.decode().replace("\t", " ")
    for declared, read_as in (("date", "string"), ("integer|real", "numeric")):
        pattern = rf"(?im){_ATTRIBUTE}({declared})\b.*$"
        declarations = re.sub(pattern, rf"@attribute \1 {read_as}", declarations)
    table = arff.loads(f"{declarations}@data{rows}")
    columns = []
    for position, (_, kind) in enumerate(table["attributes"]):
        cells = [row[position] for row in table["data"]]
        if kind == "NUMERIC":
            columns.append(pd.Series(cells, dtype=float))
        elif kind == "STRING":
            columns.append(pd.Series([cell or "" for cell in cells], dtype="str"))
        else:
            columns.append(pd.Series(cells, dtype="category"))
    return Sheet.of([name for name, _ in table["attributes"]], columns, [])
