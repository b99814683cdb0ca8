"""What the Export page hands over: the model, predictions, and the files behind them."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard.forms.chosen_vote import ChosenVote
from mvbounds.dashboard.forms.file_form import FileForm, show_notes
from mvbounds.dashboard.internals.uploads import kept, uploader
from mvbounds.dashboard.state import sources
from mvbounds.dashboard.views import safe_text, takeaways
from mvbounds.dashboard.views.tables import show_rows
from mvbounds.dashboard.views.widgets import download, download_csv
from mvbounds.exceptions import InputError
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.exports.script import rebuild_script
from mvbounds.io.votes_tables import can_be_written
from mvbounds.limits import MIB
from mvbounds.reporting import methods
from mvbounds.reporting.statements.columns import vocabulary
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.runs.methods.tightest import TIGHTEST
from mvbounds.text import counted


def model(chosen: ChosenVote) -> None:
    """Growing a model is heavy, so it waits for a click, and another vote needs another click."""
    data, certificate = chosen.view.result.data, chosen.vote.certificate
    if not data:
        st.markdown("Your own voters are the model. The certificate says how to combine them.")
        _download_certificate(chosen)
        return
    st.markdown("The vote and its guarantee, for `mvbounds.load_model`.")
    if certificate.scope.is_blend and data.text_names:
        st.caption(safe_text.escape_markdown(vocabulary(data.text_names)))
    try:
        certificate.check_target()
        if st.session_state.get("_model_of") == (this := (chosen.view.key, chosen.method)):
            saved = takeaways.model_file(chosen)
            label = f"model.skops ({takeaways.mib(len(saved) / MIB)})"
            download(label, saved, "model.skops", type="primary")
        else:
            ask = partial(st.session_state.update, _model_of=this)
            st.button("Make the model file", on_click=ask, icon=":material/build:")
    except InputError as error:
        st.session_state.pop("_model_of", None)
        safe_text.error(error)


def predictions(chosen: ChosenVote, below: DeltaGenerator) -> None:
    """The card takes the file and gives it back. Its rows go `below`, at the page's whole width."""
    if not kept("predict"):
        st.markdown("Your own file of new cases, with each one's answer.")
    upload = uploader("predict", "A table with the same feature columns", is_compact=True)
    if not upload:
        return
    rows, form = below.container(), FileForm(upload, "predict")
    with below:
        form.sheet()
    with sources.naming(upload, "above"):
        predicted, findings = takeaways.predictions(chosen, upload, form.reading.options)
    safe_text.findings(findings)
    name = f"predictions{predicted.suffix}"
    download(name, predicted.content, name, type="primary")
    with rows:
        if chosen.vote.certificate.rule.may_defer:
            st.markdown(
                f"The rule leaves {predicted.deferred:,} of "
                f"{counted(len(predicted.preview), 'row')} to a person. Such a row has no "
                "prediction, and is marked for review."
            )
        show_rows(predicted.preview)
        show_notes(predicted.notes)


def other_files(chosen: ChosenVote) -> None:
    view, method, vote = chosen.view, chosen.method, chosen.vote
    result = view.result
    script = rebuild_script(result, method, view.source.origin)
    if result.data:
        with _row("Bounds, weights, settings, the data's hash and the versions."):
            _download_certificate(chosen)
    if not vote.certificate.scope.is_blend:
        apart = " The certificate has the rule's threshold." if method.id in DECISIONS else ""
        with _row(f"Each voter's share of this vote.{apart}"):
            download_csv("weights.csv", methods.weights_of(result, vote), "weights.csv")
    if vote.certificate.names == result.votes.names and can_be_written(result.votes):
        with _row("Each voter's prediction on the rows that it never saw."):
            takeaways.download_votes(result.votes, "votes.csv")
        if result.test_votes and can_be_written(result.test_votes):
            with _row("Each voter's prediction on the test rows."):
                takeaways.download_votes(result.test_votes, "test-votes.csv")
    with _row("This Python script, which rebuilds the very same model and numbers."):
        download("rebuild.py", script, "rebuild.py")
    st.code(script, "python", wrap_lines=True)
    if method is TIGHTEST and not view.is_withheld():
        st.caption(methods.papers_bounds(result))


def _download_certificate(chosen: ChosenVote) -> None:
    content = partial(certificate_json, chosen.view.result, chosen.method)
    download("certificate.json", content, "certificate.json")


def _row(words: str) -> DeltaGenerator:
    """Gives the place for a button, with the words beside it."""
    row = st.container(horizontal=True, vertical_alignment="center")
    place = row.container(width=200)
    row.markdown(words, width="content")
    return place
