"""What a vote looks at, for Decide and for the report. Measuring it grows the voters again."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from mvbounds.dashboard.forms.chosen_vote import ChosenVote
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.running.admission import room_for
from mvbounds.dashboard.running.cache import Key
from mvbounds.dashboard.running.turns import LARGE_SECONDS
from mvbounds.dashboard.views import safe_text
from mvbounds.dashboard.views.widgets import chart, download_button
from mvbounds.exceptions import LimitError
from mvbounds.exports.report_run import report_html
from mvbounds.plots.columns import column_losses
from mvbounds.progress import Progress
from mvbounds.reporting.statements import columns
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.runs.counted_rows import column_use, shuffling_of
from mvbounds.theory.votes.column_use import ColumnUse

_TITLE, _MOST_LISTED = "What it looks at", 40


def show(chosen: ChosenVote) -> ColumnUse | None:
    """Draw the card. Votes that came without a table have no columns."""
    if not (vote := chosen.vote).regrower:
        return None
    work, title = partial(_measure, vote), "Finding what it looks at"
    use = jobs.compute(*_key(chosen), work, title, is_large=_is_large(vote))
    listed, leaning = columns.listed(use, _MOST_LISTED), columns.mattering(use)
    if len(use.names) == 1 or not columns.foremost(use):
        st.card(_TITLE).markdown(safe_text.escape_markdown(f"{leaning} {listed}"))
        return use
    numbers = pd.DataFrame(use.losses.items(), columns=["column", "ranking_lost"])
    card = chart(_TITLE, column_losses(use), leaning, numbers)
    card.markdown(safe_text.escape_markdown(listed))
    card.caption(columns.how_measured(use))
    return use


def download_report(chosen: ChosenVote) -> None:
    """It is made in the pool once it is asked for, with what Decide has measured already."""
    view, vote, store = chosen.view, chosen.vote, jobs.cache()

    def make(progress: Progress) -> str:
        use = None
        if vote.regrower:
            use = store.get(key := _key(chosen)) or store.first(key, _measure(vote, progress))
        return report_html(view.result, chosen.method, view.weightings, view.bounds, use)

    download_button("report.html", jobs.in_pool(make, is_large=_is_large(vote)), "report.html")


def _is_large(vote: CertifiedVote) -> bool:
    return vote.regrower is not None and vote.regrower.cost().seconds > LARGE_SECONDS


def _key(chosen: ChosenVote) -> Key:
    """All that decides the scores. A rule and its target do not."""
    source, regrower = chosen.view.source, chosen.vote.regrower
    assert regrower
    weights = chosen.vote.certificate.weights.tobytes()
    return source.owner, ("column use", source.key, type(regrower), regrower.settings, weights)


def _measure(vote: CertifiedVote, progress: Progress) -> ColumnUse:
    """Past the server's limits, the columns are only listed."""
    assert vote.regrower
    shuffling = shuffling_of(vote)
    with suppress(LimitError), room_for(vote.regrower.cost(shuffling.asked_rows)) as threads:
        return column_use(vote, threads, progress)
    return shuffling.described()
