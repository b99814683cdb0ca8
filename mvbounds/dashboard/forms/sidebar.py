"""The one sidebar. Its keys, labels and defaults are part of every shared link: keep them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.state import address, sources
from mvbounds.dashboard.state.choices import CONTROLS, DATA_LABELS, FEATURES, Choices
from mvbounds.dashboard.views.glossary import GLOSSARY, explain
from mvbounds.datasets.catalog import DATASETS, Entry
from mvbounds.theory.bounds.catalog import BOUNDS, MAIN_BOUNDS
from mvbounds.training.kinds import VOTER_KINDS

_OTHER_BOUNDS = ", ".join(bound.label for i, bound in BOUNDS.items() if i not in MAIN_BOUNDS)
_MOST_VOTERS = 1000


class _Sidebar:
    """Draws controls, and collects their values."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.disabled = False

    def add(self, control: Callable[..., Any], key: str, **more: Any) -> Any:
        label, default = CONTROLS[key]
        more = {"disabled": self.disabled} | more
        self.values[key] = control(label, key=key, default=default, **more)
        return self.values[key]


def draw() -> Choices:
    bar = _Sidebar()
    with st.sidebar:
        data = bar.add(controls.select, "data", options=DATA_LABELS)
        entry, is_votes = DATASETS.get(data), data in (sources.VOTES, *sources.EXAMPLES)
        if entry:
            st.caption(entry.summary)
        elif is_votes:
            st.caption("These voters are already trained, so only δ and the prior apply.")
        if entry and entry.generate:
            _synthetic(bar, entry)
        bar.disabled = is_votes
        _ensemble(bar)
        more = f"Adds {_OTHER_BOUNDS}, and more weightings."
        bar.add(controls.toggle, "all", help=more, disabled=False)
        with st.expander("More settings", icon=":material/tune:"):
            _details(bar, data == sources.TABLE and uploads.kept("test_rows") is not None)
    return Choices(bar.values)


def _synthetic(bar: _Sidebar, entry: Entry) -> None:
    if entry.group_column:
        bar.add(controls.toggle, "groups", help=explain("Groups"))
    size = "visits" if entry.group_column else "rows"
    bar.add(controls.number, size, low=10, high=1_000_000, step=1000)
    flipped = "The chance that a label is flipped. At 0.5 the labels are pure noise."
    bar.add(controls.slider, "noise", low=0.0, high=0.5, help=flipped)


def _ensemble(bar: _Sidebar) -> None:
    def take_typed() -> None:
        if typed := st.session_state["typed_voters"]:  # an emptied box changes nothing
            address.change(voters=str(typed))

    with st.container(gap=None):
        voters = bar.add(controls.slider, "voters", low=1, high=_MOST_VOTERS, help=explain("Voter"))
        if st.session_state.get("typed_voters") != voters:
            st.session_state["typed_voters"] = voters
        st.number_input(
            "Type a size",
            1,
            _MOST_VOTERS,
            None,
            key="typed_voters",
            on_change=take_typed,
            disabled=bar.disabled,
            label_visibility="collapsed",
            icon=":material/keyboard:",
        )
    bar.add(
        controls.select,
        "kind",
        options={i: kind.label for i, kind in VOTER_KINDS.items()},
        help="\n\n".join(f"**{kind.label}.** {kind.summary}" for kind in VOTER_KINDS.values()),
    )


def _details(bar: _Sidebar, has_test_rows: bool) -> None:
    add, number, slider = bar.add, controls.number, controls.slider
    any_delta = {"low": None, "high": None, "step": 0.01, "format": "%g"}
    add(number, "delta", help=GLOSSARY["δ"], disabled=False, **any_delta)
    add(number, "seed", low=0, high=2**31, help="Decides the split and the voters.")
    add(slider, "bag", low=0.05, high=1.0, step=0.05, help=explain("Bag", "Out-of-bag"))
    needs = "Without it, the bag fraction must be below 1, unless there is a validation share."
    add(controls.toggle, "replace", help=needs)
    add(number, "depth", low=1, high=200, placeholder="Unlimited")
    usual = "By default √d, or all for bagged trees."
    add(controls.select, "features", options={name: name for name in FEATURES}, help=usual)
    is_given = bar.disabled or has_test_rows
    add(slider, "test", low=0.0, high=0.5, step=0.05, help=explain("Test error"), disabled=is_given)
    add(slider, "validation", low=0.0, high=0.9, help=explain("Validation set"))
    rest = "The other training rows lose their labels. Only DIS, for two classes, can use them."
    add(slider, "labelled", low=0.01, high=1.0, help=rest)
    prior = {"placeholder": "Uniform", "help": explain("Prior"), "disabled": False}
    add(controls.text, "prior", max_chars=200, **prior)
    camera = "The camera at the top right of each chart saves it."
    controls.select("Charts download as", {"png": "PNG", "svg": "SVG"}, "image", help=camera)
