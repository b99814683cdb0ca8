"""Tables that never hide a column without a sign."""

import re
from html import escape

import pandas as pd
import streamlit as st

from mvbounds.text import shortened

_MOST_CELLS, _MOST_COLUMNS = 10_000, 100
_PADDING = 2  # in characters, as style.css gives each cell
_FIGURE = re.compile(r"[\d.]{1,12} ± .{1,30}")  # a cell that stays on one line

# A container query takes no variable, so each table brings this rule with its own width.
_AS_CARDS = """
  thead { display: none; }
  tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(var(--card), 1fr)); }
  tr > * { border: none; padding-block: 0.15rem; text-align: start; overflow-wrap: anywhere; }
  tr { border-bottom: var(--line); padding-block: 0.4rem; align-items: end; }
  th { grid-column: 1 / -1; }
  th::before { content: attr(data-heading) ": "; font-weight: normal; }
  td::before { content: attr(data-heading); display: block; font-size: 0.75rem; opacity: 0.75; }
"""


def show_table(frame: pd.DataFrame) -> None:
    """Draw a frame of formatted text. Where it is too wide, each row becomes a card."""
    headings = [str(name) for name in frame.columns]
    rows = [[str(cell) for cell in row] for row in frame.itertuples(index=False)]
    needed = sum(_longest_word(column) + _PADDING for column in zip(headings, *rows, strict=True))
    cards = f"@container (max-width: {needed}ch) {{ .mv-table .needs-{needed} {{{_AS_CARDS}}} }}"
    figures = [cell for row in rows for cell in row if _FIGURE.fullmatch(cell)]
    card = f"--card: max(6rem, {max(map(len, figures), default=0) + _PADDING}ch)"
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(_row(headings, row) for row in rows)
    st.html(
        f'<div class="mv-table" tabindex="0"><style>{cards}</style>'
        f'<table class="needs-{needed}" style="{card}">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def show_rows(frame: pd.DataFrame) -> None:
    """Draw a user's own rows, which may be of any width and length, in a grid that scrolls."""
    top = frame.iloc[:, :_MOST_COLUMNS].rename(columns=shortened)
    top = top.head(_MOST_CELLS // max(1, len(top.columns)))
    for name in top.select_dtypes(["object", "str", "category"]):
        top[name] = top[name].astype(object).map(shortened, "ignore")
    with st.container(gap="xxsmall"):
        st.dataframe(top, hide_index=True, height=min(250, 38 + 35 * len(top)))
        if len(top) < len(frame):
            st.caption(f"These are the first {len(top):,} of {len(frame):,} rows.")
        if len(frame.columns) > _MOST_COLUMNS:
            st.caption(f"These are the first {_MOST_COLUMNS} of {len(frame.columns):,} columns.")
        elif len(frame.columns) > 2:
            st.caption(f"Scroll sideways if you do not see all {len(frame.columns):,} columns.")


def _longest_word(texts: tuple[str, ...]) -> int:
    """A figure counts as one word."""
    words = (w for text in texts for w in ([text] if _FIGURE.fullmatch(text) else text.split()))
    return max(map(len, words), default=0)


def _row(headings: list[str], cells: list[str]) -> str:
    rest = "".join(
        f'<td data-heading="{escape(heading)}"{" data-figure" if _FIGURE.fullmatch(cell) else ""}>'
        f"{escape(cell)}</td>"
        for heading, cell in zip(headings[1:], cells[1:], strict=True)
    )
    return (
        f'<tr><th scope="row" data-heading="{escape(headings[0])}">{escape(cells[0])}</th>'
        f"{rest}</tr>"
    )
