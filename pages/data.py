"""Data: bring your own table, or predictions made anywhere."""

from functools import partial

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls, table_form, votes_form
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.state import address
from mvbounds.dashboard.state.sources import OWN_SOURCES, TABLE, VOTES

choices = shell.enter()
with st.container(horizontal=True, vertical_alignment="center", key="opening"):
    words, switch = st.container(gap=None), st.container(width="content")
words.title("Bring your own data")
words.caption("A file stays in the server's memory, for your session alone. No link carries it.")
kinds = {TABLE: "A table", VOTES: "Predictions"}
with switch:
    have = controls.pick("I have", kinds, "have", VOTES if choices.data == VOTES else TABLE)
if uploads.kept(have) and choices.data != have:
    use = partial(address.change, data=OWN_SOURCES[have], have=None)
    if choices.is_own:  # the other pages use the file that this one shows
        use(**dict.fromkeys(address.OF_ONE_TABLE))
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"The other pages now show {choices.shown('data')}.", width="content")
        st.button("Use my file instead", on_click=use)
if have == TABLE:
    table_form.draw()
else:
    votes_form.draw(choices.delta)
