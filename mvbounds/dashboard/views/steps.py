"""The way from a visitor's own file to a model, in a bar that stays at the foot of the window."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from mvbounds.checks.finding import Finding, serious
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms.chosen_vote import ChosenVote
from mvbounds.dashboard.state import address
from mvbounds.dashboard.state.sources import OWN_SOURCES
from mvbounds.dashboard.views.headline import export_button
from mvbounds.runs.methods.decisions import Defer
from mvbounds.runs.methods.method import Method
from mvbounds.text import counted

_STEPS = shell.MENU["Your model"]


def before_going_on() -> None:
    """The heading of the Data page's warnings, to which the bar points."""
    st.container(key="warnings").subheader("Before you go on", anchor="warnings")


def after_data(source: str, findings: Sequence[Finding]) -> None:
    """Lead to the guarantee that is worth quoting, which Export then offers as well."""

    def choose() -> None:
        address.change(data=OWN_SOURCES[source], method=None)

    warnings = len(serious(findings))
    is_withheld = all(any(f.withholds(test_rows) for f in findings) for test_rows in (False, True))
    label = "Go on without a guarantee" if is_withheld else "Next: see its guarantee"
    with bar("data"):
        if warnings:
            notice = f"[First read the {counted(warnings, 'warning')}](#warnings)"
            st.markdown(f":orange[:material/warning:] **{notice}**", width="content")
        if _next(label, choose, is_primary=not warnings):
            shell.go_to("tighten")


def after_tighten(chosen: ChosenVote) -> None:
    if Defer.why_not(chosen.view.result) or chosen.view.is_withheld(test_rows=True):
        to_export("tighten", chosen.method, primary=True)
        return
    with bar("tighten"):
        export_button(chosen.method)
        if _next("Next: decide"):
            shell.go_to("decide")


def to_export(page: str, method: Method, *, primary: bool) -> None:
    """A last step. Without a guarantee the vote still predicts, but that step is not `primary`."""
    with bar(page):
        export_button(method, primary=primary)


@contextmanager
def bar(page: str) -> Iterator[None]:
    """Says where the visitor is. What is drawn inside is their next step."""
    names = (shell.PAGES[step] for step in _STEPS)
    trail = " → ".join(f"**{n}**" if n == shell.PAGES[page] else f":gray[{n}]" for n in names)
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="steps"):
        st.markdown(trail, width="content")
        st.space("stretch")
        yield


def _next(label: str, on_click: Callable[[], None] | None = None, is_primary: bool = True) -> bool:
    look: Literal["primary", "secondary"] = "primary" if is_primary else "secondary"
    return st.button(label, on_click=on_click, type=look, icon=":material/arrow_forward:")
