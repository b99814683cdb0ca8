"""Learn: the paper in six steps, and one beyond it. Each has a link, such as /learn?step=3."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.lesson import STEPS, neighbours
from mvbounds.dashboard.lesson.layout import STYLE, go_to, scroll_to_title

shell.enter()
st.html(STYLE)
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    heading = st.container(horizontal=True, width="content", gap=None)
    name = controls.pick(
        "Step", {name: name for name in STEPS}, "step", label_visibility="collapsed"
    )
title, draw = STEPS[name]
with heading:
    st.title(f"{name}. {title}" if name.isdigit() else title, anchor=False, width="content")
    scroll_to_title(name)
draw()

previous, following = neighbours(name)
with st.container(horizontal=True):
    if previous:
        go_to(previous, "Back")
    if following:
        go_to(following, f"Next: {STEPS[following][0]}", type="primary")
