"""Learn: the paper in six steps, and one beyond it. Each has a link, such as /learn?step=3."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.lesson import STEPS, navigation
from mvbounds.dashboard.lesson.layout import STYLE

shell.enter()
st.html(STYLE)
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    heading = st.container(horizontal=True, width="content", gap=None)
    name = navigation.pick_step()
step, picture = STEPS[name], navigation.pick_picture(name)
with heading:
    title = f"{name}. {step.title}" if name.isdigit() else step.title
    st.title(title, anchor=False, width="content")
    navigation.scroll_to_title(name, picture)
step.pictures[picture]()
navigation.back_and_next(name, picture)
