"""The shape that the steps share: words and controls on the left, the picture on the right.

All of them fit a projector's 1280×720. On a phone they stack, and a control must still share the
screen with the picture that it moves. So none goes in a popover, which would cover the picture.
"""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard.state import address
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views.safe_text import escape_markdown
from mvbounds.dashboard.views.widgets import chart

EXTRA = "Extra"  # the optional step
NO_PAIRS = "Some of your voters share no scored row, so t is unknown. Choose a larger data set."
STYLE = Path(__file__).with_name("style.css")

# The caption goes below, where it neither parts the figure from its controls nor makes it jump.
picture_card = partial(chart, picture_first=True)


def step(*paragraphs: str, formula: str = "") -> tuple[DeltaGenerator, DeltaGenerator]:
    """Write the words and the formula, and return the places for controls and the picture.

    A term is in bold where it is explained, which is where it is first used.
    """
    left, right = st.columns([5, 6], gap="medium")
    words = left.container(gap="xsmall")
    words.markdown("\n\n".join(paragraphs))
    if formula:
        words.latex(formula)
    return left.container(gap="xsmall"), right


def has_bounds(view: View) -> bool:
    """Whether a picture may draw bounds of the sidebar's ensemble. If not, the step says so."""
    if view.is_withheld():
        st.info(
            "This picture draws bounds, which are withheld for this data. Choose another data set "
            "in the sidebar."
        )
    return not view.is_withheld()


def question(ask: str, answer: str) -> None:
    """Each step's answer has a key of its own, so that it starts closed."""
    with st.container(border=True, gap="xsmall"):
        st.markdown(f":material/lightbulb: **Try it.** {ask}")
        key = f"answer-{address.word('step')}"
        st.expander("Show the answer", type="compact", key=key).markdown(
            "\n\n".join(map(escape_markdown, answer.split("\n\n")))
        )
