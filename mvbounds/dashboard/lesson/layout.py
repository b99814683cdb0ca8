"""The shape that every step has: words and controls on the left, the picture on the right."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def step(words: str, formula: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Write the step's words and formula, and return the places for controls and the picture."""
    left, right = st.columns([2, 3], gap="medium")
    left.markdown(words)
    left.latex(formula)
    return left.container(gap="xsmall"), right


def question(ask: str, answer: str) -> None:
    st.markdown(f"**Try it.** {ask}")
    st.expander("Show the answer", type="compact").markdown(answer)
