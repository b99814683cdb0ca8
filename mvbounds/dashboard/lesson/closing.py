"""The lesson's last page: the moral, the way on, and the glossary."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.views.glossary import GLOSSARY, explain

_ONWARD = {
    "bounds": "Bounds: read a real guarantee",
    "errors": "Errors: see who errs together",
    "weights": "Weights: see where they go",
    "study": "Study: repeat it many times",
    "tighten": "Tighten: get a tighter bound",
    "data": "Data: try your own table",
}


def where_next() -> None:
    st.container(key="statement", border=True).markdown(
        "A vote is good when its voters err apart. FO cannot see that, so minimising it can hand "
        "the vote to a few voters. TND measures it, and so tends to keep the weight spread."
    )
    with st.grid(2, min_column_width=300, gap="xsmall"):
        for stem, label in _ONWARD.items():
            shell.link(stem, label)
    with st.expander("Glossary"), st.grid(2, min_column_width=300):
        for term in GLOSSARY:
            st.markdown(explain(term))
