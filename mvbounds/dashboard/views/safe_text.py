"""Show users' text literally where Streamlit would read it as Markdown."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from mvbounds.checks.finding import Finding, serious
from mvbounds.exceptions import InputError
from mvbounds.reporting.plain_warnings import without_flags

# Streamlit finds links, emoji and arrows after it has undone escapes. Only code is left alone.
_ONLY_SAFE_AS_CODE = re.compile(r"://|www\.|\S@\S|:[\w+/-]+:|^(<->|->|<-|--|>=|<=|~=)$", re.I)
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")


def escape_markdown(text: object) -> str:
    """Markdown that reads as exactly this text, on one line."""
    return " ".join(map(_word, str(text).split()))


def error(message: object) -> None:
    st.error(escape_markdown(without_flags(str(message))), icon=":material/error:")


@contextmanager
def errors_in_place() -> Iterator[None]:
    """Show bad input's error here, and go on with the rest of the page."""
    try:
        yield
    except InputError as cause:
        error(cause)


def warning(message: object) -> None:
    st.warning(escape_markdown(message), icon=":material/warning:")


def findings(found: Iterable[Finding], start: str = "") -> None:
    """Show those that are more than a note."""
    for finding in serious(found):
        warning(start + finding.facts)


def bullets(lines: Iterable[object]) -> None:
    st.markdown("\n".join(f"- {escape_markdown(line)}" for line in lines))


def _word(word: str) -> str:
    if not _ONLY_SAFE_AS_CODE.search(word):
        return _PUNCTUATION.sub(_escaped, word)
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"


def _escaped(match: re.Match[str]) -> str:
    """Commas, percent signs and the like are left readable where they can start nothing."""
    mark, inside = match[1], match.end() < len(match.string)
    harmless = mark in ",%;?'\"/" or (mark in ".-" and match.start() > 0 and inside)
    return mark if harmless else "\\" + mark
