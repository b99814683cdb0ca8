"""The pieces that pages are built from."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.state import address
from mvbounds.dashboard.state.plugin import own_bounds
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.safe_text import escape_markdown
from mvbounds.io.writing import to_csv
from mvbounds.theory.weights.weightings import WEIGHTINGS, weightings_with


def chart(
    title: str,
    figures: go.Figure | Sequence[go.Figure],
    finding: str,
    numbers: pd.DataFrame | Callable[[], pd.DataFrame],
    terms: Sequence[str] = (),
    picture_first: bool = False,
    on_point: Callable[[Any], None] | None = None,
) -> DeltaGenerator:
    """A card with a line on what to notice, one or more figures, and their numbers to download.

    `on_point` gets the `customdata` of a point that is clicked.
    """
    name = re.sub(r"\W+", "-", title.lower(), flags=re.ASCII).strip("-")
    card = st.card(title, help=explain(*terms) or None, height="content")
    with card.header_extras:
        download_csv("CSV", numbers, f"{name}.csv", type="tertiary", help="Download the numbers")
    if not picture_first:
        card.markdown(escape_markdown(finding))
    several = [figures] if isinstance(figures, go.Figure) else figures
    place = card.grid(min(len(several), 3), min_column_width=250) if len(several) > 1 else card
    for position, figure in enumerate(several):
        figure.update_layout(dragmode=False)  # so that a swipe scrolls the page
        key = f"chart-{name}-{position}"
        if on_point:  # Streamlit then turns dragging on again
            figure.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)
        clicks = _clicks(key, on_point) if on_point else {}
        place.plotly_chart(figure, key=key, config=_config(name), alt=title, **clicks)
    if picture_first:
        card.markdown(escape_markdown(finding))
    return card


def _clicks(key: str, on_point: Callable[[Any], None]) -> dict[str, Any]:
    def pass_on() -> None:
        if points := st.session_state[key]["selection"]["points"]:
            on_point(points[-1]["customdata"])

    return {"on_select": pass_on, "selection_mode": "points"}


def _config(name: str) -> dict[str, Any]:
    """Plotly's toolbar has one button, which saves the chart in the sidebar's format."""
    image = {"format": address.word("image").lower() or "png", "filename": name, "scale": 2}
    toolbar = {"modeBarButtons": [["toImage"]], "displayModeBar": True, "displaylogo": False}
    return toolbar | {"toImageButtonOptions": image, "responsive": True, "doubleClick": False}


def download_csv(
    label: str, numbers: pd.DataFrame | Callable[[], pd.DataFrame], file_name: str, **look: Any
) -> None:
    download(label, lambda: to_csv(numbers() if callable(numbers) else numbers), file_name, **look)


def download(
    label: str, content: str | bytes | Callable[[], str | bytes], file_name: str, **look: Any
) -> None:
    """The file is sent only when it is clicked. A function makes it then."""
    make = jobs.in_turn(content) if callable(content) else lambda: content
    download_button(label, make, file_name, **look)


def download_button(label: str, make: Callable[[], Any], file_name: str, **look: Any) -> None:
    icon, key = ":material/download:", f"download-{file_name}"
    st.download_button(label, make, file_name, key=key, on_click="ignore", icon=icon, **look)


def pick_weighting(weightings: Sequence[str], **more: Any) -> str:
    """The weighting, which every page shares."""
    known, options = weightings_with(own_bounds()), _labels(weightings)
    shown = {
        w: label if w in WEIGHTINGS else escape_markdown(label) for w, label in options.items()
    }
    summaries = "\n\n".join(f"**{shown[w]}.** {escape_markdown(known[w].summary)}" for w in shown)
    return controls.pick(
        "Weights", options, "weighting", "tnd", shown=shown, help=summaries, **more
    )


def chosen_weighting(weightings: Sequence[str]) -> str:
    """What that control would show, for a place that does not draw it."""
    named = {label: w for w, label in _labels(weightings).items()}
    return named.get(address.word("weighting"), "tnd")


def _labels(weightings: Sequence[str]) -> dict[str, str]:
    known = weightings_with(own_bounds())
    return {w: known[w].label for w in weightings}


def metric(term: str, value: str, label: str | None = None) -> None:
    """A figure with its glossary entry as the tooltip."""
    st.metric(label or term, value, help=explain(term))


def trains(view: View) -> bool:
    """Whether the voters can be trained again. If not, the page says why."""
    if view.source.data is None:
        st.info("This needs a table to train on. A votes table holds predictions alone.")
    return view.source.data is not None
