"""How a text table quotes its cells: as CSV does, or as R and Weka do."""

import re
from dataclasses import dataclass
from itertools import islice

from mvbounds.exceptions import InputError
from mvbounds.text import quoted

_SAMPLE_BYTES = 2**16
_SAMPLE_LINES = 20
_BARE_IN_R = re.compile(rb"NA|NaN|Inf|TRUE|FALSE|[eE]")


@dataclass(frozen=True)
class Dialect:
    """The separator, the quotation mark, and whether a backslash escapes that mark."""

    separator: str
    quote: str = '"'
    is_escaped: bool = False
    has_quotes: bool = True  # False if the text holds no quotation mark at all

    @classmethod
    def of(cls, text: bytes, separator: str) -> "Dialect":
        """Plain CSV, unless the text is well formed only in another way."""
        edge = _cell_ends(separator).encode()
        quote = "'" if _has_single_quotes(text, edge) else '"'
        has_quotes = quote.encode() in text
        is_escaped = has_quotes and _has_escapes(text, edge, quote.encode())
        return cls(separator, quote, is_escaped, has_quotes)

    def doubled(self, line: str) -> str:
        """The line with each escaped quotation mark as CSV writes it."""
        return line.replace("\\" + self.quote, 2 * self.quote) if self.is_escaped else line

    def quoted_breaks(self, text: bytes) -> int:
        """How many line breaks stand inside quoted cells."""
        cell = rf"Q(?<![^{_cell_ends(self.separator)}]Q)(?:[^Q]++|QQ)*+Q".replace("Q", self.quote)
        return sum(found[0].count(b"\n") for found in re.finditer(cell.encode(), text))


def quotes_every_word(text: bytes, starts: list[int]) -> bool:
    """Whether the header and the rows, from these offsets, quote their words as R does."""
    late = text.rfind(b"\n", 0, max(text.find(b'"', starts[-1]), starts[-1])) + 1
    for top in {*starts, late}:  # the first words may come late
        sample = text[top : text.find(b"\n", top + _SAMPLE_BYTES) + 1 or None]
        bare = b" ".join(sample.replace(b'\\"', b"").split(b'"')[::2])
        if re.search(rb"[A-Za-z]", _BARE_IN_R.sub(b"", bare)):
            return False
    return True


def check_pairing(text: bytes, dialect: Dialect) -> None:
    """Refuse a quoted cell that is never ended, or by a mark which was not meant to end it.

    The latter goes on after that mark, and has a line break before it or a backslash on it.
    """
    content = dialect.doubled(text.decode())
    ends = _cell_ends(dialect.separator)
    closed, plain = r" *Q(?:[^Q]|QQ)*+Q", rf"(?! *Q)[^{ends}]*"
    on_one_line = rf" *Q(?:[^Q\n]|QQ)*+(?<!\\)Q[^{ends}]*"  # such as "Big" Apple
    cells = rf"(?:(?:{closed} *|{on_one_line}|{plain})(?:[{ends}]|\Z))*+"
    found = re.match(cells.replace("Q", dialect.quote), content)
    if not found or (start := found.end()) == len(content):
        return
    line, shown = content.count("\n", 0, start) + 1, quoted(content[start : start + 60])
    raise InputError(
        f"The quotation marks on line {line:,} do not pair up, from {shown}. Rows could "
        "be joined there, or cells garbled. Remove a stray mark, and write one inside a "
        "quoted cell twice."
    )


def _cell_ends(separator: str) -> str:
    """The characters that end a cell, to stand between a pattern's square brackets."""
    return re.escape(separator) + (r"\n\t" if separator == " " else r"\n")


def _has_single_quotes(text: bytes, edge: bytes) -> bool:
    """Every apostrophe belongs to a cell that stands between two, and none has double quotes."""
    if b"'" not in text or re.search(rb'"(?:(?<![^%b]")|(?<=[%b] "))' % (edge, edge), text):
        return False
    cell = rb"'(?:(?<![^%b]')|(?<=[%b] '))(?:[^'\\\n]|\\.|'')*+' *(?![^%b])" % (edge, edge, edge)
    return bool(re.fullmatch(rb"(?:[^']++|%b)*+" % cell, text))


def _has_escapes(text: bytes, edge: bytes, quote: bytes) -> bool:
    """A backslash before a quotation mark may also be the end of a path."""
    escape = b"\\" + quote
    if b"\\" not in text or (first := text.find(escape)) < 0:
        return False
    cell = rb"(?> *Q(?:[^Q]|QQ)*+Q|[^Q%b]*)".replace(b"Q", quote) % edge
    well_formed = re.compile(rb"%b(?:[%b]%b)*+ *" % (cell, edge, cell)).fullmatch
    if well_formed(text):
        return False
    if well_formed(text.replace(escape, 2 * quote)):
        return True
    # Something else is ill formed, such as a title, so the lines with a backslash decide.
    top = text[
        text.rfind(b"\n", 0, first) + 1 : text.find(b"\n", first + _SAMPLE_BYTES) + 1 or None
    ]
    lines = list(islice((line for line in top.split(b"\n") if escape in line), _SAMPLE_LINES))
    return not all(map(well_formed, lines)) and all(
        well_formed(line.replace(escape, 2 * quote)) for line in lines
    )
