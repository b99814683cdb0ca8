"""Export: take the certified vote away."""

from functools import partial

import streamlit as st

from mvbounds.dashboard import chosen_vote, safe_text, shell, sources, takeaways
from mvbounds.dashboard.file_form import FileForm, show_notes
from mvbounds.dashboard.uploads import uploader
from mvbounds.dashboard.widgets import download, download_csv, trains
from mvbounds.exceptions import InputError
from mvbounds.exports import certificate_json, rebuild_script, report_html
from mvbounds.io import votes_csv
from mvbounds.limits import MIB
from mvbounds.reporting import methods

shell.enter()
st.title("Take the vote away")
view = shell.current_view()
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    method, quote = chosen_vote.pick_any(view)
chosen = chosen_vote.of(view, method, quote)
result, vote = chosen.view.result, chosen.vote
with st.container(border=True, gap="xsmall"):
    chosen_vote.headline(vote)

script = rebuild_script(result, method, view.source.origin, quote=quote)
report = partial(report_html, result, method, view.weightings, view.bounds, quote=quote)
model_card = None
with st.grid(3, min_column_width=230):
    if result.data:
        model_card = st.card("Model")
        model_card.markdown("The voters and their certificate, for `mvbounds.load_model`.")
    with st.card("Report"):
        st.markdown("The guarantee, charts and settings in one file that works offline.")
        download("report.html", report, "report.html")
    with st.card("Certificate"):
        st.markdown("Bounds, weights, settings, the data's hash and the versions.")
        certificate = partial(certificate_json, result, method, quote=quote)
        download("certificate.json", certificate, "certificate.json")
    with st.card("Script"):
        st.markdown("Python that rebuilds this very model and these numbers.")
        download("rebuild.py", lambda: script, "rebuild.py")
    with st.card("Weights"):
        st.markdown("Each voter's share of this vote.")
        download_csv("weights.csv", methods.weights_of(result, vote), "weights.csv")
    if vote.certificate.names == result.votes.names:  # or these would be other voters' votes
        with st.card("Votes"):
            st.markdown("Each voter's prediction on the rows that it never saw.")
            download("votes.csv", partial(votes_csv, result.votes), "votes.csv")
        if result.test_votes:
            with st.card("Test votes"):
                st.markdown("Each voter's prediction on the test rows.")
                download("test-votes.csv", partial(votes_csv, result.test_votes), "test-votes.csv")
with st.expander("Read the script"):
    st.code(script, "python", wrap_lines=True)

if model_card:
    with model_card:
        # Growing a model is heavy, so it waits for a click, and another vote needs another click.
        this = (view.key, method, quote)
        if st.session_state.get("_model_of") != this:
            ask = partial(st.session_state.update, _model_of=this)
            st.button("Make the model file", on_click=ask, icon=":material/build:")
        else:
            try:
                saved = takeaways.model_file(chosen)
            except InputError as error:
                del st.session_state["_model_of"]
                safe_text.error(error)
            else:
                label = f"model.skops ({takeaways.mib(len(saved) / MIB)})"
                download(label, lambda: saved, "model.skops", type="primary")

st.subheader("Predict new rows", anchor=False)
if trains(view) and (upload := uploader("predict", "A table with the same feature columns")):
    form = FileForm(upload, "predict")
    form.sheet()
    with sources.naming(upload, "above"):
        predicted, doubts = takeaways.predictions(chosen, upload, form.reading.options)
    for doubt in doubts:
        safe_text.warning(doubt)
    show_notes(predicted.notes)
    st.dataframe(predicted.preview, hide_index=True, height=250)
    name = f"predictions{predicted.suffix}"
    download(name, lambda: predicted.content, name, type="primary")
