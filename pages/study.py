"""Study: the paper's figures, from repeated runs."""

import os

import pandas as pd
import streamlit as st

from mvbounds.dashboard import jobs, safe_text, shell, uploads
from mvbounds.dashboard.study_form import new_study
from mvbounds.dashboard.widgets import chart, download, download_csv, pick
from mvbounds.exports import study_to_latex
from mvbounds.paths import STORED_STUDY, STUDY_VARIABLE
from mvbounds.plots import studies as plots
from mvbounds.reporting import (
    describe_study,
    study_bounds,
    study_captions as captions,
    study_frames as views,
    study_table,
)
from mvbounds.reporting.study_tables import study_weightings
from mvbounds.studies import read_results, study_warnings

SOURCES = {"stored": "The stored study", "new": "A new study", "file": "A results file"}


def stored_study() -> pd.DataFrame:
    """The study that ships, or the one that the operator named."""
    path = os.environ.get(STUDY_VARIABLE) or STORED_STUDY
    name = ("study", str(path))
    return jobs.compute(jobs.PUBLIC, name, lambda _: read_results(path), "Reading the study")


def uploaded_study() -> pd.DataFrame | None:
    if not (upload := uploads.uploader("study", "A results file written by `mvbounds study`")):
        return None
    name = ("study", upload.identity)
    return jobs.compute(
        jobs.visitor(), name, lambda _: read_results(upload.open()), "Reading the study"
    )


def against_uniform(table: pd.DataFrame, weightings: list[str]) -> None:
    ratios = views.ratios_frame(table, [*weightings, "cross_fit"])
    if ratios["ratio"].isna().all():
        st.info(safe_text.escape_markdown(captions.ratios(ratios)))
        return
    title = "Test error against uniform weights"
    chart(title, plots.ratio_boxes(ratios), captions.ratios(ratios), ratios, ("Test error",))


def bounds_at(table: pd.DataFrame, weighting: str) -> None:
    bounds = study_bounds(table, choices.show_all)
    points = views.points_frame(table, weighting, bounds)
    if points.empty:
        st.info("The file holds none of the bounds to show at these weights.")
        return
    means = views.means_frame(table, weighting, bounds)
    with st.grid(2, min_column_width=380):
        chart(
            "Each bound against test error",
            plots.bound_points(points, "test_error", "Test error"),
            captions.points(points, table["delta"].iloc[0]),
            points,
            terms=("Bound", "True error"),
        )
        chart(
            "Mean bounds and test error",
            plots.mean_bars(means),
            captions.means(means),
            means,
            ("FO", "C-bound", "TND"),
        )


def against_published(table: pd.DataFrame) -> None:
    comparison = views.comparison_frame(table)
    if comparison.empty:
        st.caption(
            "Published means apply only to Letter, Pendigits, SatImage and "
            "Shuttle, under the default settings."
        )
        return
    chart(
        "Our means against the published ones",
        plots.ours_against_published(comparison),
        captions.comparison(comparison),
        comparison,
    )
    st.caption("Published means: Masegosa, Lorenzen, Igel and Seldin, NeurIPS 2020, 50 runs.")


def figures(table: pd.DataFrame) -> None:
    labels = study_weightings(table, choices.show_all)
    against_uniform(table, list(labels))
    options = {i: safe_text.escape_markdown(label) for i, label in labels.items()}
    bounds_at(table, pick("Weights", options, "weighting", "tnd" if "tnd" in options else None))
    against_published(table)
    with st.expander("The means as a table"):
        st.dataframe(study_table(table), hide_index=True)
    with st.container(horizontal=True):
        download_csv("The results file", table, "study.csv")
        download("The means for LaTeX", lambda: study_to_latex(table), "study.tex")


choices = shell.enter()
st.title("Many runs, not one")
source = pick("Show", SOURCES, "study", label_visibility="collapsed")
if source == "new":
    table = new_study(choices)
else:
    table = stored_study() if source == "stored" else uploaded_study()

if table is not None and len(table):
    stored = "Stored, not computed now: the sidebar does not change its runs. "
    st.caption(safe_text.escape_markdown(stored * (source == "stored") + describe_study(table)))
    doubts = study_warnings(table)
    with st.container(height=320 if len(doubts) > 4 else "content", border=False):
        for doubt in doubts:
            safe_text.warning(doubt)
    figures(table)
elif table is not None:
    st.info("This study has no finished run.")
