"""The lesson's last page: the moral, the way on, and the glossary."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.glossary import GLOSSARY, explain

_ONWARD = {
    "bounds": "Bounds: read the guarantee for a real forest",
    "errors": "Errors: see which trees err together",
    "weights": "Weights: see where FO and TND put the weight",
    "study": "Study: the same effect over many runs",
    "tighten": "Tighten: get a guarantee small enough to quote",
    "data": "Data: try it on your own table",
}


def where_next() -> None:
    st.container(key="statement", border=True).markdown(
        "A vote is good when its voters err apart. FO cannot see that, so minimising it gives the "
        "vote to a few voters. TND measures it, so minimising it keeps the vote."
    )
    with st.grid(2, min_column_width=330, gap="xsmall"):
        for stem, label in _ONWARD.items():
            shell.link(stem, label)
    st.subheader("Glossary", anchor=False)
    with st.grid(2, min_column_width=330):
        for term in GLOSSARY:
            st.markdown(explain(term))
