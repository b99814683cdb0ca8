"""How numbers and names read in a sentence. A guarantee is rounded up, never to nearest."""

import math
import unicodedata
import zlib
from collections.abc import Collection, Iterable
from decimal import ROUND_CEILING, Context, Decimal
from itertools import islice
from typing import Any

_LONGEST_NAME = 80
_LONGEST_SHOWN = 200


def percent(share: float) -> str:
    """A measured share, to three significant digits."""
    return f"{Context(prec=3).create_decimal(repr(float(share))).scaleb(2).normalize():f}%"


def at_most(bound: float) -> str:
    """A bound as a percentage, rounded up so that the printed figure holds too."""
    rounded = Context(prec=3, rounding=ROUND_CEILING).create_decimal(repr(float(bound)))
    return f"{rounded.scaleb(2).normalize():f}%"


def bound_words(bound: float) -> str:
    """`at_most`, or "vacuous" for a bound that says nothing."""
    return at_most(bound) if bound < 1 else "vacuous"


def confidence(delta: float) -> str:
    """1 − δ as a percentage, which never rounds up to 100%."""
    if delta < 1e-9:
        return "over 99.9999999%"
    risk = Context(prec=3, rounding=ROUND_CEILING).create_decimal(repr(float(delta)))
    return f"{(Decimal(1) - risk).scaleb(2).normalize():f}%"


def guarantee(
    bound: float, delta: float, examples: str = "new examples", predictor: str = "vote"
) -> str:
    """The one sentence that a user can quote."""
    return (
        f"With {confidence(delta)} confidence, this {predictor} errs on at most {at_most(bound)} "
        f"of {examples}."
    )


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 row', '2,000 rows'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def roughly(count: int) -> str:
    """A projected count, rounded up to two significant digits."""
    return f"{int(Context(prec=2, rounding=ROUND_CEILING).create_decimal(count)):,}"


def duration(seconds: float) -> str:
    """A rough length of time."""
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    return counted(round(seconds / 60), "minute")


def quoted(name: object) -> str:
    """A user's name or value in quotation marks, less its middle if it would swamp the message."""
    if len(shown := str(name)) > _LONGEST_NAME:
        shown = f"{shown[: _LONGEST_NAME * 5 // 8]}…{shown[-_LONGEST_NAME * 3 // 8 :]}"
    shown = " ".join(shown.splitlines())
    return f"“{''.join(c if c.isprintable() or c.isspace() else '�' for c in shown)}”"


def shortened(name: object) -> str:
    """A user's name or value for a figure, a table or a control. Long ones still differ."""
    if len(whole := str(name)) <= _LONGEST_SHOWN:
        return whole
    checksum = zlib.crc32(whole.encode(errors="replace"))
    return f"{whole[: _LONGEST_NAME // 2]}…{whole[-_LONGEST_NAME // 4 :]} ({checksum:08x})"


def listing(names: Iterable[object], most: int = 5) -> str:
    """The first few names, quoted, and a count of the rest."""
    names = names if isinstance(names, Collection) else list(names)
    shown = ", ".join(map(quoted, islice(names, most)))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def loose_spelling(label: object) -> str:
    """A key that is equal for labels that differ only in case, spacing or number format."""
    key = "".join(unicodedata.normalize("NFKC", str(label)).casefold().split())
    try:
        return repr(float(key.replace(",", ".")))
    except ValueError:
        return key


def json_value(label: object) -> object:
    """A class as JSON can hold it: as it is, or else as text."""
    is_plain = isinstance(label, str | int | None) or (
        isinstance(label, float) and math.isfinite(label)
    )
    return label if is_plain else str(label)


def column_name(name: object) -> str:
    """A column's name as one text, even if it has several levels."""
    return str(tuple(map(str, name)) if isinstance(name, tuple) else name)


def with_text_names(frame: Any) -> Any:
    return frame.set_axis(list(map(column_name, frame.columns)), axis=1)
