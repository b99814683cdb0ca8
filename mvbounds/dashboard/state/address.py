"""The page's address, which is the one record of what a visitor has chosen.

A control shows what the address says, and a click changes the address. So a reload or a link gives
the same screen. Parameter names and their words are part of shared links: keep them.
"""

from dataclasses import dataclass, field

import streamlit as st

from mvbounds.dashboard.internals import history

# These go along from page to page. Any other parameter belongs to the page on which it was set.
_SIDEBAR = "data rows visits groups noise voters kind all delta seed bag replace depth features"
_MORE = "test validation labelled prior image pin studies"
_VOTE = "weighting tightest method rule class max_error max_missed"
SHARED = frozenset(f"{_SIDEBAR} {_MORE} {_VOTE}".split())
# A new table starts without these, which were chosen for the last one.
OF_ONE_TABLE = ("method", "rule", "class", "max_error", "max_missed")

Words = dict[str, list[str]]


@dataclass
class _Address:
    """The session's copy. The browser's lags behind it by a message, and a menu link has none."""

    page: str
    shared: Words = field(default_factory=dict)
    own: dict[str, Words] = field(default_factory=dict)  # of each page, as it was left

    def part(self, key: str, page: str | None = None) -> Words:
        return self.shared if key in SHARED else self.own.setdefault(page or self.page, {})


def arrive(page: str) -> None:
    """Begin a run of this page. A link, a reload, Back and Forward bring their own address."""
    is_brought = "_address" not in st.session_state or history.is_back_or_forward()
    address = st.session_state.setdefault("_address", _Address(page))
    address.page = page
    if is_brought:
        address.shared, address.own[page] = {}, {}
        for key in st.query_params:
            address.part(key)[key] = st.query_params.get_all(key)
    st.query_params.from_dict(everything())


def everything() -> Words:
    address = _address()
    return address.shared | address.own.get(address.page, {})


def words(key: str) -> list[str]:
    """A parameter's words. A list of choices has several, and a default has none."""
    return _address().part(key).get(key, [])


def word(key: str) -> str:
    return "".join(words(key)[-1:])


def change(page: str | None = None, /, **parameters: str | list[str] | None) -> None:
    """Set parameters, spelled as in a link, or remove them with None. `page` may be another one."""
    before = everything()
    for key, new in parameters.items():
        part = _address().part(key, page)
        if new is None or new == []:
            part.pop(key, None)
        else:
            part[key] = [new] if isinstance(new, str) else new
    if everything() != before:
        st.query_params.from_dict(everything())


def _address() -> _Address:
    address: _Address = st.session_state["_address"]
    return address
