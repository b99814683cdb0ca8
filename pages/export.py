"""Export: take the certified vote away."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_rule, chosen_vote
from mvbounds.dashboard.views import advice, column_use, export_cards, headline, safe_text
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.weighted import Weighted

shell.enter()
st.title("Take the vote away")
view = shell.current_view(split=False)
chosen = chosen_vote.pick_any(view)
with headline.plainly(view, chosen.vote):
    if chosen.method.id in DECISIONS:
        chosen_rule.decide_button("See the trade-off", chosen.method.id, {})
if isinstance(chosen.method, Weighted):
    advice.better_guarantee(view, chosen.vote)

has_table = chosen.view.result.data is not None
predicts = has_table and chosen.vote.certificate.meets_target
with st.grid(3 if predicts else 2, min_column_width=230):
    model, report = st.card("Model"), st.card("Report")
    predictions = st.card("Predictions") if predicts else None
with report:
    st.markdown("One file to print. Its first page is for a committee.")
    column_use.download_report(chosen)
predicted = st.container()
with st.expander(f"The {'certificate, the ' * has_table}script and other files"):
    export_cards.other_files(chosen)
with model:  # these two may wait for a job, so they are filled last
    export_cards.model(chosen)
if predictions:
    with predictions, safe_text.errors_in_place():
        export_cards.predictions(chosen, below=predicted)
