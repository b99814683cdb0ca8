"""A visitor's studies: kept in the session, and named in every page's link to outlast a reload.

The link holds their settings and never their runs. Runs on bundled data come back from the shared
cache. Runs on an upload cannot, so the browser asks before it leaves them.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import streamlit as st

from mvbounds.dashboard.internals.presence import presence
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.running.admission import admit, check_work
from mvbounds.dashboard.running.study_runner import LiveStudy, Run
from mvbounds.dashboard.state import address, sources
from mvbounds.dashboard.state.sources import ChosenData
from mvbounds.dashboard.state.study_order import LABELS, Order
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.runs.cost import core_seconds, cost_of

MOST_KEPT = 6
_KEPT, _LOSSES, _HAS_ARRIVED = "_studies", "_study_losses", "_studies_arrived"
_RUNNING = ";running"  # ends the link's text while the latest study runs
# Seconds on one core that a run spends on its weights and its rows, fitted to the bundled sets.
_PER_RUN, _PER_VOTER = 0.2, 0.002

_GONE = "The study's runs on an uploaded table are gone. A reload or a link does not keep them."
_LOST_TABLE = (
    f"{_GONE} Upload the table on the Data page, and run the study again. If you downloaded the "
    "results, open them under “A results file”."
)
_STOPPED = "A reload stops a study. The Study page has its finished runs, and can continue it."
_ASK_BEFORE_LEAVING = """<span id="private-study"></span><script>
window.onbeforeunload = (event) => {
  if (document.getElementById("private-study")) event.preventDefault();
};
</script>"""


@dataclass(frozen=True, eq=False)
class Request:
    """An order, and the study that carries it out."""

    order: Order
    study: LiveStudy

    @classmethod
    def of(cls, order: Order, chosen: list[ChosenData]) -> "Request":
        """It begins with the runs that are there already, and refuses too much work."""
        plan, data = order.plan(), [data_of(source) for source in chosen]
        if len({one.name for one in data}) < len(data):
            raise InputError("Your table has the name of a bundled data set. Rename the file.")
        check_work(order.repeats * sum(run_seconds(order, one) for one in data))
        for one in data:
            admit(cost_of(one, plan.settings, pools=order.cross_fit))
        runs = [Run(s.owner, s.key, plan, i) for i in range(order.repeats) for s in chosen]
        return cls(order, LiveStudy.of(runs, jobs.cache(), [one.study for one in kept()]))

    def start(self, beside: bool = False) -> None:
        data = {source.key: data_of(source) for source in self.order.load()}
        if any(run.source not in data for run in self.study.missing):
            raise InputError("Your table has changed since this study began. Run a new study.")
        keep(self, beside)  # first, so that no study runs without its Stop button
        st.session_state.pop(_LOSSES, None)
        self.study.start(data, jobs.pool(), jobs.cache(), presence())
        st.rerun()


def data_of(source: ChosenData) -> Dataset:
    assert source.data
    return source.data


def run_seconds(order: Order, data: Dataset, cores: int = 1) -> float:
    """An estimate for one run."""
    settings = order.choices.settings
    training = core_seconds(data, settings) * (1 + order.cross_fit)
    return training / cores + _PER_RUN + _PER_VOTER * settings.n_voters


def kept() -> list[Request]:
    """The visitor's studies. Only the last one can be running."""
    return list(st.session_state.get(_KEPT, []))


def keep(latest: Request, beside: bool = False) -> None:
    """Put a study in the last one's place, or after it. Any whose runs it has all taken goes."""
    studies = kept()
    for one in studies:
        if one is not latest:
            one.study.stop()  # as after a double click
    others, runs = studies if beside else studies[:-1], set(latest.study.runs)
    st.session_state[_KEPT] = [*(o for o in others if o.study.finished.keys() - runs), latest]
    _name_in_link()


def drop_earlier() -> None:
    st.session_state[_KEPT] = kept()[-1:]


def _name_in_link() -> None:
    """Studies are work and no mere setting, so the link follows them, and Back takes none away."""
    studies = kept()
    ending = _RUNNING if studies and studies[-1].study.running else ""
    address.change(studies=";".join(one.order.to_text() for one in studies) + ending or None)


def carry(is_study_page: bool) -> None:
    """Every page calls this, out of sight, to keep the studies in its link."""
    if _KEPT in st.session_state:
        _name_in_link()
    text = address.word("studies")
    if text and not is_study_page and _HAS_ARRIVED not in st.session_state:
        with suppress(InputError):  # the Study page says what is wrong with the link
            _lead_back(text)
    st.session_state[_HAS_ARRIVED] = True
    if any(one.order.is_private for one in kept()):
        st.html(_ASK_BEFORE_LEAVING, unsafe_allow_javascript=True)


def _entries(text: str) -> list[str]:
    return [entry for entry in text.removesuffix(_RUNNING).split(";") if entry][-MOST_KEPT:]


def _lead_back(text: str) -> None:
    """After a reload elsewhere, say what it cost, and set the study's controls as they were."""
    orders = [Order.from_text(entry) for entry in _entries(text)]
    for last in orders[-1:]:
        address.change(
            "study",
            study="A new study",
            study_data=[LABELS[name] for name in last.names],
            study_repeats=str(last.repeats),
            study_cross_fit=str(last.cross_fit),
        )
    if any(order.is_private for order in orders):
        st.toast(_GONE, icon=":material/warning:", duration="long")
    elif text.endswith(_RUNNING):
        st.toast(_STOPPED, icon=":material/pause:", duration="long")


def restore() -> list[str]:
    """Take up the link's studies, once in a session. It gives what could not be brought back."""
    if _KEPT not in st.session_state:
        studies, losses = [], []
        for entry in _entries(address.word("studies")):
            try:
                order = Order.from_text(entry)
                if order.is_private:
                    losses.append(_LOST_TABLE)
                    order = replace(order, names=[n for n in order.names if n != sources.TABLE])
                if order.names:
                    studies.append(Request.of(order, order.load()))
            except InputError as error:
                losses.append(f"A study in the link cannot be shown. {error}")
        if not all(one.study.finished for one in studies[:-1]):
            losses.append("The server no longer holds an earlier study's runs. Run it again.")
        earlier = [one for one in studies[:-1] if one.study.finished]
        st.session_state.update({_KEPT: earlier + studies[-1:], _LOSSES: losses})
    return list(dict.fromkeys(st.session_state.get(_LOSSES, [])))
