"""The pieces that pages are built from."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.results import View
from mvbounds.dashboard.safe_text import escape_markdown
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.io import to_csv
from mvbounds.theory import WEIGHTINGS

_PLOTLY = {"displayModeBar": False, "responsive": True}


def chart(
    title: str,
    figures: go.Figure | Sequence[go.Figure],
    finding: str,
    numbers: pd.DataFrame | Callable[[], pd.DataFrame],
    terms: Sequence[str] = (),
) -> None:
    """A card with a line on what to notice, one or more figures, and their numbers to download."""
    name = re.sub(r"\W+", "-", title.lower(), flags=re.ASCII).strip("-")
    card = st.card(title, help=explain(*terms) or None, height="content")
    with card.header_extras:
        download_csv("CSV", numbers, f"{name}.csv", type="tertiary", help="Download the numbers")
    card.markdown(escape_markdown(finding))
    several = [figures] if isinstance(figures, go.Figure) else figures
    place = card.grid(min(len(several), 3), min_column_width=250) if len(several) > 1 else card
    for position, figure in enumerate(several):
        place.plotly_chart(figure, key=f"chart-{name}-{position}", config=_PLOTLY, alt=title)


def download_csv(
    label: str, numbers: pd.DataFrame | Callable[[], pd.DataFrame], file_name: str, **look: Any
) -> None:
    download(label, lambda: to_csv(numbers() if callable(numbers) else numbers), file_name, **look)


def download(label: str, make: Callable[[], str | bytes], file_name: str, **look: Any) -> None:
    """The file is made only when it is clicked."""
    icon, key = ":material/download:", f"download-{file_name}"
    st.download_button(label, make, file_name, key=key, on_click="ignore", icon=icon, **look)


def pick(label: str, options: dict[Any, str], key: str, default: Any = None, **more: Any) -> Any:
    """One of a few options, kept in the URL."""
    return st.segmented_control(
        label,
        options,
        default=next(iter(options)) if default is None else default,
        required=True,
        format_func=options.__getitem__,
        key=key,
        wrap=True,
        **IN_URL,
        **more,
    )


def pick_weighting(weightings: Sequence[str], **more: Any) -> str:
    """The weighting, which every page shares."""
    options = {weighting: WEIGHTINGS[weighting].label for weighting in weightings}
    summaries = "\n\n".join(f"**{WEIGHTINGS[w].label}.** {WEIGHTINGS[w].summary}" for w in options)
    return str(pick("Weights", options, "weighting", "tnd", help=summaries, **more))


def metric(term: str, value: str, label: str | None = None) -> None:
    """A figure with its glossary entry as the tooltip."""
    st.metric(label or term, value, help=explain(term))


def trains(view: View) -> bool:
    """Whether the voters can be trained again. If not, the page says why."""
    if view.source.data is None:
        st.info("This needs a table to train on. A votes table holds predictions alone.")
    return view.source.data is not None
