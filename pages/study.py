"""Study: the paper's figures, from repeated runs."""

import pandas as pd
import streamlit as st

from mvbounds.dashboard import safe_text, shell, sources, study_runner, uploads
from mvbounds.dashboard.study_runner import LiveStudy
from mvbounds.dashboard.widgets import chart, download_csv, pick, pick_weighting
from mvbounds.datasets import DATASETS
from mvbounds.plots import studies as plots
from mvbounds.reporting import (
    describe_study,
    study_captions as captions,
    study_frames as views,
    study_table,
)
from mvbounds.studies import Plan, study_warnings
from mvbounds.text import counted, duration
from mvbounds.theory import BOUNDS, MAIN_BOUNDS, MAIN_WEIGHTINGS, WEIGHTINGS

SOURCES = {"stored": "The stored study", "new": "A new study", "file": "A results file"}


def new_study() -> pd.DataFrame | None:
    live: LiveStudy | None = st.session_state.get("_study")
    if live and live.running:
        st.button("Stop and keep the finished runs", on_click=live.stop, icon=":material/stop:")
        live.advance()
        st.rerun()
    labels = {name: entry.label for name, entry in DATASETS.items()}
    if uploads.kept(sources.TABLE):
        labels[sources.TABLE] = sources.OWN_SOURCES[sources.TABLE]
    with st.container(border=True):
        names = st.multiselect(
            "Data sets",
            labels,
            ["pendigits", "satimage"],
            labels.__getitem__,
            "study_data",
            persist_state="session",
        )
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            repeats = st.number_input(
                "Repeats", 1, 200, 5, key="study_repeats", width=160, persist_state="session"
            )
            cross_fit = st.toggle(
                "Add the cross-fit vote", key="study_cross_fit", persist_state="session"
            )
        plan = Plan(choices.settings, choices.delta, cross_fit)
        groups = {choices.data: choices.synthetic.get("groups")}
        chosen = [
            sources.uploaded_table()
            if n == sources.TABLE
            else sources.bundled(n, groups=groups.get(n))
            for n in names
        ]
        seconds = study_runner.estimate_seconds(plan, chosen, repeats)
        st.caption(
            f"{counted(repeats * len(chosen), 'run')} with the sidebar's "
            f"settings: roughly {duration(seconds)}."
        )
        if st.button("Run the study", type="primary", disabled=not chosen):
            st.session_state["_study"] = LiveStudy(plan, chosen, repeats)
            st.rerun()
    if live is None:
        return None
    for message in live.failures[:5]:
        safe_text.warning(message)
    if live.attempted < live.total:
        st.info(f"Stopped after {live.attempted} of {counted(live.total, 'run')}.")
    return live.table()


def figures(table: pd.DataFrame) -> None:
    present = [weighting for weighting in WEIGHTINGS if weighting in set(table["weighting"])]
    weightings = [w for w in present if choices.show_all or w in MAIN_WEIGHTINGS]
    bounds = list(BOUNDS if choices.show_all else MAIN_BOUNDS)
    ratios = views.ratios_frame(table, [*weightings, "cross_fit"])
    chart(
        "Test error against uniform weights",
        plots.ratio_boxes(ratios),
        captions.ratios(ratios),
        ratios,
        ("Test error",),
    )

    weighting = pick_weighting(weightings)
    with st.grid(2, min_column_width=380):
        points = views.points_frame(table, weighting, bounds)
        chart(
            "Each bound against test error",
            plots.bound_points(points, "test_error", "Test error"),
            captions.points(points, table["delta"].iloc[0]),
            points,
            terms=("Bound", "True error"),
        )
        means = views.means_frame(table, weighting, bounds)
        chart(
            "Mean bounds and test error",
            plots.mean_bars(means),
            captions.means(means),
            means,
            ("FO", "C-bound", "TND"),
        )

    comparison = views.comparison_frame(table)
    if comparison.empty:
        st.caption(
            "Published means apply only to Letter, Pendigits, SatImage and "
            "Shuttle, under the default settings."
        )
    else:
        chart(
            "Our means against the published ones",
            plots.ours_against_published(comparison),
            captions.comparison(comparison),
            comparison,
        )
        st.caption("Published means: Masegosa, Lorenzen, Igel and Seldin, NeurIPS 2020, 50 runs.")
    with st.expander("The means as a table"):
        st.dataframe(study_table(table), hide_index=True)
    download_csv("The results file", table, "study.csv")


choices = shell.enter()
st.title("Many runs, not one")
source = pick("Show", SOURCES, "study", label_visibility="collapsed")
if source == "stored":
    table = study_runner.stored_study()
elif source == "new":
    table = new_study()
else:
    upload = uploads.uploader("study", "A results file written by `mvbounds study`")
    table = upload and study_runner.uploaded_study(upload)

if table is not None and len(table):
    stored = (
        "Stored, not computed now: the sidebar does not change it. " if source == "stored" else ""
    )
    st.caption(safe_text.escape_markdown(stored + describe_study(table)))
    doubts = study_warnings(table)
    with st.container(height=320 if len(doubts) > 4 else "content", border=False):
        for doubt in doubts:
            safe_text.warning(doubt)
    figures(table)
elif table is not None:
    st.info("This study has no finished run.")
