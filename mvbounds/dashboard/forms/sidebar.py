"""The one sidebar. Its keys, labels and defaults are part of every shared link: keep them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.state import sources
from mvbounds.dashboard.state.choices import CONTROLS, DATA_LABELS, FEATURES, Choices
from mvbounds.dashboard.views.glossary import GLOSSARY, explain
from mvbounds.datasets.catalog import DATASETS, Entry
from mvbounds.theory.bounds.catalog import BOUNDS, MAIN_BOUNDS
from mvbounds.training.kinds import VOTER_KINDS

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}

_OTHER_BOUNDS = ", ".join(bound.label for i, bound in BOUNDS.items() if i not in MAIN_BOUNDS)
_MOST_VOTERS = 1000


class _Controls:
    """Draws controls, and collects their values."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.disabled = False

    def add(self, widget: Callable[..., Any], key: str, *arguments: Any, **more: Any) -> Any:
        label, default = CONTROLS[key]
        more = {"disabled": self.disabled} | more
        if widget is not st.selectbox:  # whose first option is its default
            more["value"] = default
        self.values[key] = widget(label, *arguments, key=key, **IN_URL, **more)
        return self.values[key]


def draw() -> Choices:
    controls = _Controls()
    with st.sidebar:
        data = controls.add(st.selectbox, "data", DATA_LABELS, format_func=DATA_LABELS.__getitem__)
        entry, is_votes = DATASETS.get(data), data in (sources.VOTES, *sources.EXAMPLES)
        if entry:
            st.caption(entry.summary)
        elif is_votes:
            st.caption("These voters are already trained, so only δ and the prior apply.")
        if entry and entry.generate:
            _synthetic(controls, entry)
        controls.disabled = is_votes
        _ensemble(controls)
        more = f"Adds {_OTHER_BOUNDS}, and more weightings."
        controls.add(st.toggle, "all", help=more, disabled=False)
        with st.expander("More settings", icon=":material/tune:"):
            _details(controls, data == sources.TABLE and uploads.kept("test_rows") is not None)
        with st.container(key="unseen-pin"):  # a control, so that links and Back carry the pin
            st.text_input("Pinned settings", key="pin", max_chars=1000, **IN_URL)
    return Choices(controls.values)


def _synthetic(controls: _Controls, entry: Entry) -> None:
    if entry.group_column:
        controls.add(st.toggle, "groups", help=explain("Groups"))
    # A control keeps its value across data sets, so another default needs another key.
    size = "visits" if entry.group_column else "rows"
    controls.add(st.number_input, size, 10, 1_000_000, step=1000)
    flipped = "The chance that a label is flipped. At 0.5 the labels are pure noise."
    controls.add(st.slider, "noise", 0.0, 0.5, help=flipped)


def _ensemble(controls: _Controls) -> None:
    def take_typed() -> None:
        st.session_state["voters"] = st.session_state["typed_voters"]

    with st.container(gap=None):
        voters = controls.add(st.slider, "voters", 1, _MOST_VOTERS, help=explain("Voter"))
        st.session_state["typed_voters"] = voters
        st.number_input(
            "Type a size",
            1,
            _MOST_VOTERS,
            key="typed_voters",
            on_change=take_typed,
            disabled=controls.disabled,
            label_visibility="collapsed",
            icon=":material/keyboard:",
        )
    controls.add(
        st.selectbox,
        "kind",
        VOTER_KINDS,
        format_func=lambda kind: VOTER_KINDS[kind].label,
        help="\n\n".join(f"**{kind.label}.** {kind.summary}" for kind in VOTER_KINDS.values()),
    )


def _details(controls: _Controls, has_test_rows: bool) -> None:
    add = controls.add
    add(st.number_input, "delta", step=0.01, format="%g", help=GLOSSARY["δ"], disabled=False)
    add(st.number_input, "seed", 0, 2**31, help="Decides the split and the voters.")
    add(st.slider, "bag", 0.05, 1.0, step=0.05, help=explain("Bag", "Out-of-bag"))
    needs = "Without it, the bag fraction must be below 1, unless there is a validation share."
    add(st.toggle, "replace", help=needs)
    add(st.number_input, "depth", 1, 200, placeholder="Unlimited")
    add(st.selectbox, "features", FEATURES, help="By default √d, or all for bagged trees.")
    is_given = controls.disabled or has_test_rows
    add(st.slider, "test", 0.0, 0.5, step=0.05, help=explain("Test error"), disabled=is_given)
    add(st.slider, "validation", 0.0, 0.9, help=explain("Validation set"))
    rest = "The other training rows lose their labels. Only DIS, for two classes, can use them."
    add(st.slider, "labelled", 0.01, 1.0, help=rest)
    prior = {"placeholder": "Uniform", "help": explain("Prior"), "disabled": False}
    add(st.text_input, "prior", max_chars=200, **prior)
    st.selectbox(
        "Charts download as",
        ("PNG", "SVG"),
        key="image",
        help="The camera at the top right of each chart saves it.",
        persist_state="session",
    )
