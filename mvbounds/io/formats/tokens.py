"""What a single cell of text can stand for."""

import re
from string import ascii_lowercase

# These mean "missing" in any feature column. The rest do so only among numbers or dates, since
# "none" or "-" is often a real category.
MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "nat", "<na>", "\\n"}
    | {"#n/a", "#na", "#nv", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}
)
# Stata and SAS write ".", ".a" to ".z", and Excel hashes for a number too wide for its column.
NO_NUMBER = frozenset(
    {".", "._", *(f".{letter}" for letter in ascii_lowercase), *("#" * n for n in range(2, 33))}
)
GAPS = MISSING | NO_NUMBER
MISSING_AMONG_NUMBERS = GAPS | {"none", "nil", "missing", "unknown"} | {"..", "-", "--", "–", "—"}

LABEL_NAMES = frozenset(
    {"label", "labels", "class", "classes", "target", "outcome"}
    | {"y", "y_true", "truth", "ground_truth", "true_label"}
)

UNIT = "[$£¥฿₠-₿%]"  # the range is Unicode's block of currency signs, with € and ₹
_NUMERIC = re.compile(
    rf"[-+−]?\s?{UNIT}?\s?[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s?{UNIT}?|[-+]?inf(inity)?"
    r"|\d[\d.,]*[.,]\d+-",
    re.I,
)
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAYS = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
    r"\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d{2})",
    rf"\d{{1,2}}[- ]{_MONTH}[- ,]+\d{{2,4}}",
    rf"{_MONTH} \d{{1,2}},? \d{{4}}",
)
DATE = rf"(?:{'|'.join(_DAYS)})(?:[ T]\d{{1,2}}:\d{{2}}.*)?"
_DATE = re.compile(DATE)
TOTAL = re.compile(
    r"((grand )?totals?( [^\W\d]+)*|sum|summe|gesamt|totale|totaal|average|mean):?", re.I
)


def is_total(cells: list[str]) -> bool:
    """Whether a row is a word such as “Total”, followed by nothing but numbers."""
    first, *rest = filter(None, cells)
    return bool(TOTAL.fullmatch(first)) and all(is_quantity(c) or is_missing(c) for c in rest)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_AMONG_NUMBERS


def is_quantity(cell: str) -> bool:
    """Whether a cell looks like a number or a date, in any usual spelling."""
    return len(cell) < 64 and bool(_NUMERIC.fullmatch(cell) or _DATE.fullmatch(cell))
