"""Pieces of HTML, in which users' text stays text."""

from collections.abc import Iterable
from html import escape

import pandas as pd
import plotly.graph_objects as go


def tag(name: str, words: str, style: str = "") -> str:
    """An element that holds plain text, or nothing if there is no text."""
    return box(name, [escape(words, quote=False)], style) if words else ""


def box(name: str, parts: Iterable[str], style: str = "") -> str:
    """An element that holds other pieces of HTML."""
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{''.join(parts)}</{name}>"


def section(title: str, *parts: str) -> str:
    return box("section", [tag("h2", title), *parts])


def bullets(items: Iterable[str]) -> str:
    listed = [tag("li", item) for item in items]
    return box("ul", listed) if listed else ""


def table(cells: pd.DataFrame) -> str:
    head = box("tr", (box("th", [escape(str(name))]) for name in cells.columns))
    rows = (box("tr", (box("td", [escape(str(cell))]) for cell in row)) for row in cells.to_numpy())
    return box("table", [box("thead", [head]), box("tbody", rows)])


def chart(figure: go.Figure) -> str:
    """It needs Plotly's script, which the document holds once."""
    figure.update_layout(template="plotly_white")
    return str(
        figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
    )
