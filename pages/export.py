"""Export: take the certified vote away."""

from functools import partial

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_vote
from mvbounds.dashboard.forms.file_form import FileForm, show_notes
from mvbounds.dashboard.internals.uploads import uploader
from mvbounds.dashboard.state import sources
from mvbounds.dashboard.views import advice, column_use, safe_text, takeaways
from mvbounds.dashboard.views.tables import show_rows
from mvbounds.dashboard.views.widgets import download, download_csv, trains
from mvbounds.exceptions import InputError
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.exports.script import rebuild_script
from mvbounds.io.votes_tables import can_be_written
from mvbounds.limits import MIB
from mvbounds.reporting import methods
from mvbounds.reporting.statements.columns import vocabulary
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.tightest import TIGHTEST
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.text import counted

shell.enter()
st.title("Take the vote away")
view = shell.current_view(split=False)
chosen = chosen_vote.pick_any(view)
result, method, vote = chosen.view.result, chosen.method, chosen.vote
with st.container(border=True, gap="xsmall"):
    chosen_vote.headline(view, vote)
if isinstance(method, Weighted):
    advice.better_guarantee(view, vote)
elif method is TIGHTEST and not view.is_withheld():
    st.caption(methods.papers_bounds(result))

script = rebuild_script(result, method, view.source.origin)
model_card, is_blend = None, vote.certificate.scope.is_blend
apart = " The certificate has the rule's threshold." if method.id in DECISIONS else ""
with st.grid(3, min_column_width=230):
    if result.data:
        model_card = st.card("Model")
        model_card.markdown("The voters and their certificate, for `mvbounds.load_model`.")
        if is_blend and result.data.text_names:
            model_card.caption(safe_text.escape_markdown(vocabulary(result.data.text_names)))
    with st.card("Report"):
        st.markdown("The guarantee, charts and settings in one file that works offline.")
        column_use.download_report(chosen)
    with st.card("Certificate"):
        st.markdown("Bounds, weights, settings, the data's hash and the versions.")
        certificate = partial(certificate_json, result, method)
        download("certificate.json", certificate, "certificate.json")
    with st.card("Script"):
        st.markdown("Python that rebuilds this very model and these numbers.")
        download("rebuild.py", script, "rebuild.py")
    if not is_blend:
        with st.card("Weights"):
            st.markdown(f"Each voter's share of this vote.{apart}")
            download_csv("weights.csv", methods.weights_of(result, vote), "weights.csv")
    is_of_these_voters = vote.certificate.names == result.votes.names
    if is_of_these_voters and can_be_written(result.votes):
        with st.card("Votes"):
            st.markdown("Each voter's prediction on the rows that it never saw.")
            takeaways.download_votes(result.votes, "votes.csv")
        if result.test_votes and can_be_written(result.test_votes):
            with st.card("Test votes"):
                st.markdown("Each voter's prediction on the test rows.")
                takeaways.download_votes(result.test_votes, "test-votes.csv")
with st.expander("Read the script"):
    st.code(script, "python", wrap_lines=True)

if model_card and not vote.certificate.meets_target:
    with model_card, safe_text.errors_in_place():
        vote.certificate.check_target()
    st.stop()
if model_card:
    with model_card:
        # Growing a model is heavy, so it waits for a click, and another vote needs another click.
        this = (view.key, method)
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
                download(label, saved, "model.skops", type="primary")

st.subheader("Predict new rows", anchor=False)
if trains(view) and (upload := uploader("predict", "A table with the same feature columns")):
    form = FileForm(upload, "predict")
    form.sheet()
    with sources.naming(upload, "above"):
        predicted, findings = takeaways.predictions(chosen, upload, form.reading.options)
    safe_text.findings(findings)
    show_notes(predicted.notes)
    if vote.certificate.rule.may_defer:
        rows = counted(len(predicted.preview), "row")
        st.markdown(
            f"The rule leaves {predicted.deferred:,} of {rows} to a person. Such a row has no "
            "prediction, and is marked for review."
        )
    show_rows(predicted.preview)
    name = f"predictions{predicted.suffix}"
    download(name, predicted.content, name, type="primary")
