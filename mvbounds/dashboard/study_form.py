"""The controls of a new study: what to run, and Run, Stop and Continue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import joblib
import pandas as pd
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mvbounds.dashboard import jobs, safe_text, shell, sources
from mvbounds.dashboard.admission import admit, check_work
from mvbounds.dashboard.plugin import own_bounds
from mvbounds.dashboard.sidebar import IN_URL, Choices
from mvbounds.dashboard.sources import ChosenData
from mvbounds.dashboard.study_runner import LiveStudy, Run
from mvbounds.datasets import DATASETS, Dataset
from mvbounds.exceptions import InputError
from mvbounds.runs import core_seconds
from mvbounds.studies import Plan
from mvbounds.text import counted, duration

_KEPT, _AGREED = "_study", "_study_agreed"
_LABELS = {name: entry.label for name, entry in DATASETS.items()}
_LABELS[sources.TABLE] = sources.OWN_SOURCES[sources.TABLE]
_FAILURES_SHOWN = 3
# Seconds on one core that a run spends on its weights and its rows, fitted to the bundled sets.
_PER_RUN, _PER_VOTER = 0.2, 0.002


@dataclass(frozen=True)
class _Request:
    """A study, and how to get its data sets when it starts or goes on."""

    study: LiveStudy
    loaders: list[Callable[[], ChosenData]]

    def start(self) -> None:
        data = {source.key: _data(source) for source in (load() for load in self.loaders)}
        if any(run.source not in data for run in self.study.missing):
            raise InputError("Your table has changed since this study began. Run a new study.")
        context = get_script_run_ctx()
        assert context
        is_present = partial(runtime.get_instance().is_active_session, context.session_id)
        if (earlier := st.session_state.get(_KEPT)) and earlier is not self:
            earlier.study.stop()  # as after a double click
        st.session_state[_KEPT] = self  # first, so that no study runs without its Stop button
        self.study.start(data, jobs.pool(), jobs.cache(), is_present)
        st.rerun()


def new_study(choices: Choices) -> pd.DataFrame | None:
    """Draw the controls, and give the table of the visitor's finished runs, if there are any."""
    kept: _Request | None = st.session_state.get(_KEPT)
    is_running = kept is not None and kept.study.running
    with st.container(border=True):
        names, repeats, cross_fit = _controls(is_running)
        if kept and is_running:
            _watch(kept.study)
        asked = None
        try:  # a fault in the controls must not hide the kept runs
            if names:
                asked = _request(choices, names, repeats, cross_fit, kept)
            else:
                st.caption("Choose at least one data set.")
        except sources.FileNeeded as need:
            st.info(str(need), icon=":material/upload_file:")
            shell.link("data", "Go to the Data page")
        except InputError as error:
            safe_text.error(error)
        if asked and kept and asked.study.runs == kept.study.runs:
            kept.study.finished |= asked.study.finished  # another visitor may have done more
        elif (
            asked
            and asked.study.finished
            and _takes_over(asked.study, kept.study if kept else None)
        ):
            kept = st.session_state[_KEPT] = asked
        try:
            _buttons(asked, kept)
        except InputError as error:
            safe_text.error(error)
    if kept is None:
        return None
    _say_where_it_stands(kept.study, asked is not None and asked.study.runs == kept.study.runs)
    return kept.study.table() if kept.study.finished else None


def _controls(disabled: bool) -> tuple[list[str], int, bool]:
    shared = {"disabled": disabled, **IN_URL}
    names = st.multiselect(
        "Data sets", _LABELS, ["pendigits", "satimage"], _LABELS.__getitem__, "study_data", **shared
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        repeats = st.number_input("Repeats", 1, 200, 5, key="study_repeats", width=160, **shared)
        cross_fit = st.toggle("Add the cross-fit vote", key="study_cross_fit", **shared)
    return names, repeats, cross_fit


def _request(
    choices: Choices, names: list[str], repeats: int, cross_fit: bool, kept: _Request | None
) -> _Request:
    """The study that the controls describe, under a line on its work. It refuses too much work."""
    settings = choices.settings
    prior = choices.prior(settings.n_voters)
    plan = Plan(settings, choices.delta, cross_fit, prior, own_bounds())
    loaders = [_loader(name, choices) for name in names]
    chosen = [load() for load in loaders]
    if len({_data(source).name for source in chosen}) < len(chosen):
        raise InputError("Your table has the name of a bundled data set. Rename the file.")
    seconds = {s.key: core_seconds(_data(s), settings) * (1 + cross_fit) for s in chosen}
    weighing = _PER_RUN + _PER_VOTER * settings.n_voters
    check_work(repeats * (sum(seconds.values()) + weighing * len(chosen)))
    for source in chosen:
        admit(_data(source), settings, cross_fit=cross_fit)
    runs = [Run(s.owner, s.key, plan, repeat) for repeat in range(repeats) for s in chosen]
    study = LiveStudy.of(runs, jobs.cache(), kept.study if kept else None)

    cores = joblib.cpu_count()
    left = duration(sum(seconds[run.source] / cores + weighing for run in study.missing))
    work = f"roughly {left}" if study.missing else "nothing is left to do"
    if study.missing and study.finished:
        work += f" for the {len(study.missing):,} still to do"
    notes = [f"{counted(len(runs), 'run')} with the sidebar's settings: {work}."]
    if not choices.synthetic and any(DATASETS[n].generate for n in names if n in DATASETS):
        notes.append("To set rows and label noise, choose a synthetic set in the sidebar.")
    if any(_data(source).test for source in chosen):
        notes.append("Every run on your table is tested on the test rows that you gave.")
    if any(source.unlabelled is not None for source in chosen):
        notes.append("A study does not use your unlabelled rows.")
    st.caption(" ".join(notes))
    return _Request(study, loaders)


def _loader(name: str, choices: Choices) -> Callable[[], ChosenData]:
    """The sidebar's rows and label noise apply to every synthetic set."""
    if name == sources.TABLE:
        return sources.uploaded_table
    options = dict(choices.synthetic) if DATASETS[name].generate else {}
    if not DATASETS[name].group_column:
        options.pop("groups", None)
    return partial(sources.bundled, name, **options)


def _takes_over(asked: LiveStudy, kept: LiveStudy | None) -> bool:
    """Whether to show runs that are there without a click, as after a reload. None is lost."""
    return not kept or kept.finished.keys() <= asked.finished.keys()


def _buttons(asked: _Request | None, kept: _Request | None) -> None:
    """Continue loses no run, and Run asks first if it would."""
    if asked and kept and kept.study.finished and asked.study.runs == kept.study.runs:
        if kept.study.missing and st.button("Continue", type="primary"):
            kept.start()
        return
    with st.container(horizontal=True):
        is_clicked = st.button("Run the study", type="primary", disabled=not asked)
        is_partial = kept and kept.study.finished and kept.study.missing
        if kept and is_partial and st.button("Continue the kept study"):
            kept.start()
    if not asked:
        return
    lost = kept.study.finished.keys() - set(asked.study.runs) if kept else set()
    if st.session_state.pop(_AGREED, None) == asked.study.runs or (is_clicked and not lost):
        asked.start()
    if is_clicked:
        safe_text.warning(
            f"This drops {counted(len(lost), 'kept run')}. You can first download the results "
            "file, at the foot of the page."
        )
        with st.container(horizontal=True):
            answer = {_AGREED: asked.study.runs}
            st.button("Replace the kept study", on_click=st.session_state.update, args=(answer,))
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


def _data(source: ChosenData) -> Dataset:
    assert source.data
    return source.data
