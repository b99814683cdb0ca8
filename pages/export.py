"""Export: take the certified vote away."""

from functools import partial

import streamlit as st

from mvbounds.dashboard import chosen_vote, results, shell, sources
from mvbounds.dashboard.file_form import FileForm, show_notes
from mvbounds.dashboard.uploads import uploader
from mvbounds.dashboard.widgets import download, download_csv, pick_weighting, trains
from mvbounds.exports import certificate_json, rebuild_script, report_html
from mvbounds.io import votes_csv
from mvbounds.reporting import weights_frame

shell.enter()
st.title("Take the vote away")
view = shell.current_view()
result, test_votes = view.result, view.result.test_votes
weighting = pick_weighting(view.weightings)
chosen_vote.headline(result.vote(weighting))

script = rebuild_script(result, weighting, view.source.origin)
weightings, bounds = view.weightings, view.bounds
with st.grid(3, min_column_width=230):
    with st.card("Report"):
        st.markdown("The guarantee, charts and settings in one file that works offline.")
        download(
            "report.html", lambda: report_html(result, weighting, weightings, bounds), "report.html"
        )
    with st.card("Certificate"):
        st.markdown("Bounds, weights, settings, the data's hash and the versions.")
        download(
            "certificate.json", lambda: certificate_json(result, weighting), "certificate.json"
        )
    with st.card("Script"):
        st.markdown("Python that rebuilds this very model and these numbers.")
        download("rebuild.py", lambda: script, "rebuild.py")
    with st.card("Weights"):
        st.markdown("Each voter's weight, its loss, and the rows that scored it.")
        table = weights_frame(result, [weighting]).rename(columns={weighting: "weight"})
        download_csv("weights.csv", table, "weights.csv")
    with st.card("Votes"):
        st.markdown("Each voter's prediction on the rows that it never saw.")
        download("votes.csv", partial(votes_csv, result.votes), "votes.csv")
    if test_votes:
        with st.card("Test votes"):
            st.markdown("Each voter's prediction on the test rows.")
            download("test-votes.csv", partial(votes_csv, test_votes), "test-votes.csv")
with st.expander("Read the script"):
    st.code(script, "python", wrap_lines=True)

st.subheader("Predict new rows", anchor=False)
if trains(view) and (upload := uploader("predict", "A table with the same feature columns")):
    assert result.data
    options = FileForm(upload, "predict").options()
    rows, notes = sources.rows_of(upload, result.data, options)
    predicted = results.predictions_of(view, weighting, rows, (upload.identity, options))
    show_notes(notes)
    st.dataframe(predicted.head(50), hide_index=True, height=250)
    download_csv("predictions.csv", predicted, "predictions.csv", type="primary")
