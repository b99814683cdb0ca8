"""Learn: the paper in six short steps. Each has a link of its own, such as /learn?step=3."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.lesson import STEPS
from mvbounds.dashboard.lesson.layout import scroll_to_title
from mvbounds.dashboard.widgets import pick

shell.enter()
names = list(STEPS)
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    heading = st.container(horizontal=True, width="content", gap=None)
    name = pick("Step", {name: name for name in names}, "step", label_visibility="collapsed")
title, draw = STEPS[name]
with heading:
    st.title(f"{name}. {title}" if name.isdigit() else title, anchor=False, width="content")
    scroll_to_title(name)
draw()

position = names.index(name)
with st.container(horizontal=True):
    if position > 0:
        st.button("Back", on_click=st.session_state.update, args=({"step": names[position - 1]},))
    for following in names[position + 1 : position + 2]:
        st.button(
            f"Next: {STEPS[following][0]}",
            type="primary",
            on_click=st.session_state.update,
            args=({"step": following},),
        )
