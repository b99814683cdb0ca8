"""The controls of a new study: what to run, and Run, Stop and Continue."""

import joblib
import pandas as pd
import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.running.study_runner import LiveStudy
from mvbounds.dashboard.state import kept_studies, sources
from mvbounds.dashboard.state.choices import CONTROLS, Choices
from mvbounds.dashboard.state.kept_studies import Request, data_of, run_seconds
from mvbounds.dashboard.state.study_order import LABELS, MOST_REPEATS, Order
from mvbounds.dashboard.views import safe_text
from mvbounds.datasets.catalog import DATASETS
from mvbounds.exceptions import InputError
from mvbounds.text import counted, duration

_AGREED = "_study_agreed"
_FAILURES_SHOWN = 3
_DOWNLOAD_FIRST = "You can first download the results file, at the foot of the page."


def new_studies(choices: Choices) -> list[pd.DataFrame]:
    """Draw the controls, and give a table for each of the visitor's studies that has runs."""
    losses, notices = kept_studies.restore(), st.container()
    for loss in losses:
        with notices:
            safe_text.warning(loss)
    kept = next(reversed(kept_studies.kept()), None)
    is_running = kept is not None and kept.study.running
    with st.container(border=True):
        order = _controls(choices, is_running)
        if kept and is_running:
            _watch(kept.study)
        asked = None
        try:  # a fault in the controls must not hide the kept runs
            if order.names:
                asked = _request(order)
            else:
                st.caption("Choose at least one data set.")
        except sources.FileNeeded as need:
            shell.ask_for_file(need)
        except InputError as error:
            safe_text.error(error)
        same = next((one for one in kept_studies.kept() if _is_same(asked, one)), None)
        if asked and same:
            same.study.finished |= asked.study.finished  # another visitor may have done more
        elif asked and asked.study.finished and _takes_over(asked, kept):
            kept_studies.keep(asked)
            kept = same = asked
        with safe_text.errors_in_place():
            _buttons(asked, kept, same)
    if kept:
        _say_where_it_stands((same or kept).study, matches_controls=bool(same))
    return [one.study.table() for one in kept_studies.kept() if one.study.finished]


def _controls(choices: Choices, disabled: bool) -> Order:
    first = [choices.data if choices.data in LABELS else CONTROLS["data"][1]]
    names = controls.several("Data sets", LABELS, "study_data", first, disabled=disabled)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        repeats = controls.number(
            "Repeats", "study_repeats", 1, MOST_REPEATS, 5, width=160, disabled=disabled
        )
        cross_fit = controls.toggle("Add the cross-fit vote", "study_cross_fit", disabled=disabled)
    return Order(choices, names, repeats, cross_fit)


def _request(order: Order) -> Request:
    """The study that the controls describe, under a line on its work."""
    request = Request.of(order, chosen := order.load())
    study, cores = request.study, joblib.cpu_count()
    seconds = {source.key: run_seconds(order, data_of(source), cores) for source in chosen}
    left = duration(sum(seconds[run.source] for run in study.missing))
    work = f"roughly {left}" if study.missing else "nothing is left to do"
    if study.missing and study.finished:
        work += f" for the {len(study.missing):,} still to do"
    notes = [f"{counted(len(study.runs), 'run')} with the sidebar's settings: {work}."]
    if not study.missing and len(kept_studies.kept()) < 2:
        notes.append(
            "To compare, change a setting there, such as “Bag fraction” under “More settings”, "
            "and run again."
        )
    is_synthetic = any(DATASETS[name].generate for name in order.names if name in DATASETS)
    if is_synthetic and not order.choices.synthetic:
        notes.append("To set rows and label noise, choose a synthetic set in the sidebar.")
    if any(data_of(source).test for source in chosen):
        notes.append("Every run on your table is tested on the test rows that you gave.")
    if any(source.unlabelled is not None for source in chosen):
        notes.append("A study does not use your unlabelled rows.")
    if order.is_private:
        notes.append("A reload loses the runs on your table, so download the results file first.")
    st.caption(" ".join(notes))
    return request


def _is_same(asked: Request | None, kept: Request) -> bool:
    return asked is not None and asked.study.runs == kept.study.runs


def _takes_over(asked: Request, kept: Request | None) -> bool:
    """Whether to show runs that are there without a click. No run is lost, done or still to do."""
    return not kept or set(kept.study.runs) <= set(asked.study.runs)


def _buttons(asked: Request | None, kept: Request | None, same: Request | None) -> None:
    """Continue loses no run, and the others ask first. `same` is the kept one that is asked for."""
    is_clicked, studies = False, kept_studies.kept()
    with st.container(horizontal=True):
        if same and same.study.finished:
            if same.study.missing and st.button("Continue", type="primary"):
                same.start(beside=True)
        else:
            is_clicked = st.button("Run the study", type="primary", disabled=not asked)
        is_partial = kept and kept.study.missing and kept is not same
        if kept and is_partial and st.button("Continue the kept study"):
            kept.start()
        is_tidying = len(studies) > 1 and st.button("Keep only the latest study")
    if is_tidying:
        _ask_to_drop(studies)
    if not asked:
        return
    lost = kept.study.finished.keys() - set(asked.study.runs) if kept else set()
    agreed, beside = st.session_state.pop(_AGREED, (None, False))
    if agreed == asked.study.runs:
        asked.start(beside)
    if is_clicked and not lost:
        asked.start()
    if is_clicked:
        _ask(asked, len(lost), has_room=len(studies) < kept_studies.MOST_KEPT)


def _ask_to_drop(studies: list[Request]) -> None:
    *earlier, latest = (one.study.finished.keys() for one in studies)
    lost = counted(len(set().union(*earlier) - latest), "kept run")
    st.info(f"This drops {lost}. {_DOWNLOAD_FIRST}")
    with st.container(horizontal=True):
        st.button("Drop the earlier runs", on_click=kept_studies.drop_earlier)
        st.button("Cancel")


def _ask(asked: Request, lost: int, has_room: bool) -> None:
    def answer(beside: bool) -> None:
        st.session_state[_AGREED] = asked.study.runs, beside

    offer = "The new study can stand beside the kept one, or replace it."
    st.info(
        f"{offer if has_room else 'There is no room for another study.'} Replacing drops "
        f"{counted(lost, 'kept run')}. {_DOWNLOAD_FIRST}"
    )
    with st.container(horizontal=True):
        if has_room:
            st.button("Set them side by side", on_click=answer, args=(True,))
        st.button("Replace the kept study", on_click=answer, args=(False,))
        st.button("Cancel")


def _watch(study: LiveStudy) -> None:
    """Show the progress until the study rests. Each redraw lets a click interrupt the wait."""
    st.button("Stop and keep the finished runs", on_click=study.stop, icon=":material/stop:")
    st.caption("The study goes on while you look at other pages, and stops if you close the tab.")
    bar, total = jobs.waiting_frame(st.empty()).empty(), len(study.runs)
    while study.running:
        ended = len(study.finished) + len(study.failures)
        bar.progress(ended / total, f"Run {min(ended + 1, total)} of {total}. {study.status}")
        study.wait()
    st.rerun()


def _say_where_it_stands(study: LiveStudy, matches_controls: bool) -> None:
    for message in study.failures[:_FAILURES_SHOWN]:
        safe_text.warning(message)
    if (more := len(study.failures) - _FAILURES_SHOWN) > 0:
        safe_text.warning(f"{counted(more, 'more run')} failed.")
    notes = []
    if len(study.missing) > len(study.failures):
        share = f"{len(study.finished):,} of {counted(len(study.runs), 'run')}"
        notes.append(f"Stopped after {share}." if study.was_started else f"Done so far: {share}.")
    if study.finished and not matches_controls:
        notes.append("Below is the kept study, which is not the one that the controls now ask for.")
    if notes:
        st.info(" ".join(notes))
