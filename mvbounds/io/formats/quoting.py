"""How a text table quotes its cells: as CSV does, or as R and Weka do."""

import re
from dataclasses import dataclass
from itertools import islice

_SAMPLE_BYTES = 2**16
_SAMPLE_LINES = 20
_BARE_IN_R = re.compile(rb"NA|NaN|Inf|TRUE|FALSE|[eE]")


@dataclass(frozen=True)
class Dialect:
    """The separator, the quotation mark, and whether a backslash escapes that mark."""

    separator: str
    quote: str = '"'
    is_escaped: bool = False

    @classmethod
    def of(cls, text: bytes, separator: str) -> "Dialect":
        """Plain CSV, unless the text is well formed only in another way."""
        edge = re.escape(separator.encode()[-1:]) + rb"\n" + rb"\t" * (separator == " ")
        quote = "'" if _has_single_quotes(text, edge) else '"'
        return cls(separator, quote, _has_escapes(text, edge, quote.encode()))

    def doubled(self, line: str) -> str:
        """The line with each escaped quotation mark as CSV writes it."""
        return line.replace("\\" + self.quote, 2 * self.quote) if self.is_escaped else line


def quotes_every_word(text: bytes, start: int) -> bool:
    """Whether the rows from `start` on quote their words as R does, which leaves NA bare."""
    sample = text[start : text.find(b"\n", start + _SAMPLE_BYTES) + 1 or None]
    parts = sample.replace(b'\\"', b"").split(b'"')
    return len(parts) > 1 and not re.search(
        rb"[A-Za-z]", _BARE_IN_R.sub(b"", b" ".join(parts[::2]))
    )


def _has_single_quotes(text: bytes, edge: bytes) -> bool:
    """Every cell that starts with an apostrophe ends with one, and none has double quotes."""
    if b"'" not in text or re.search(rb'"(?:(?<![^%b]")|(?<=[%b] "))' % (edge, edge), text):
        return False
    opening = rb"'(?:(?<![^%b]')|(?<=[%b] '))" % (edge, edge)
    closed = rb"((?:[^'\\\n]|\\.|'')*+' *(?![^%b]))?" % edge
    endings = re.findall(opening + closed, text)
    return bool(endings) and all(endings)


def _has_escapes(text: bytes, edge: bytes, quote: bytes) -> bool:
    """A backslash before a quotation mark may also be the end of a path."""
    escape = b"\\" + quote
    if b"\\" not in text or (first := text.find(escape)) < 0:
        return False
    top = text[
        text.rfind(b"\n", 0, first) + 1 : text.find(b"\n", first + _SAMPLE_BYTES) + 1 or None
    ]
    lines = list(islice((line for line in top.split(b"\n") if escape in line), _SAMPLE_LINES))
    cell = rb"(?> *Q(?:[^Q]|QQ)*+Q|[^Q%b]*)".replace(b"Q", quote) % edge
    well_formed = re.compile(rb"%b(?:[%b]%b)*+ *" % (cell, edge, cell)).fullmatch
    return not all(map(well_formed, lines)) and all(
        well_formed(line.replace(escape, 2 * quote)) for line in lines
    )
