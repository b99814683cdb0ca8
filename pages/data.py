"""Data: bring your own table, or predictions made anywhere."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import table_form, votes_form
from mvbounds.dashboard.views.widgets import pick

choices = shell.enter()
st.title("Bring your own data")
st.caption("A file stays in the server's memory, for your session alone. No link carries it.")
if pick("I have", {"table": "A table", "votes": "Predictions"}, "have") == "table":
    table_form.draw()
else:
    votes_form.draw(choices.delta)
