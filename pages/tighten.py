"""Tighten: how small a guarantee can I get on this data, and what does it cost?"""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_vote, controls
from mvbounds.dashboard.state import results
from mvbounds.dashboard.views import by_class, headline, previews, safe_text, steps
from mvbounds.dashboard.views.tables import show_table
from mvbounds.dashboard.views.widgets import chart
from mvbounds.plots.bounds import guarantees_against_error
from mvbounds.reporting import methods
from mvbounds.reporting.classes import rows_advice
from mvbounds.reporting.tables import unit_of
from mvbounds.runs.methods.tightest import TIGHTEST

choices = shell.enter()
st.title("How small can the guarantee get?")
view = shell.current_view(split=False, preview=previews.bounds)
if view.is_withheld() and view.is_withheld(test_rows=True):
    shell.say_withheld("There is nothing to tighten")
    if choices.is_own:
        steps.to_export("tighten", view.result.method("tnd"), primary=False)
    st.stop()
chosen = chosen_vote.of(view, TIGHTEST)
view, certificate = chosen.view, chosen.vote.certificate
result, unit = view.result, unit_of(view.result)

buttons = headline.plainly(view, chosen.vote)
if choices.is_own:
    steps.after_tighten(chosen)
else:
    with buttons:
        headline.export_button(chosen.method, primary=True)

if not result.data and not result.test_votes and not result.has_whole_rows:
    st.info(
        "These votes leave only TND to choose from. FO, on Bounds, is often lower. For the "
        "hold-out bound, add the same voters' test votes on the Data page."
    )

contenders = TIGHTEST.contenders(result)
others = [method for method in TIGHTEST.without_test_rows(result) if method not in contenders]
shows_all = bool(others) and controls.toggle(
    "Compare with the methods that need no test rows", "all_methods"
)
compared = [chosen_vote.of(view, method).vote for method in others if shows_all]
frame = methods.tighten_frame(result, compared)
chart(
    "Bound and test error by method",
    guarantees_against_error(frame, "Method"),
    methods.tighten_caption(frame, unit),
    frame,
    terms=(TIGHTEST.id, "tnd"),
)
show_table(methods.tighten_table(frame, unit))
with st.grid(2, min_column_width=250):
    for method in [*contenders, *(others if shows_all else ())]:
        if method.summary:
            st.card(method.label).markdown(method.summary)

with st.card("How much data?", height="content"):
    target = controls.number(
        "Target error, in percent", "target", 0.01, 99.0, 5.0, step=1.0, format="%g", width=220
    )
    advice = rows_advice(certificate, target / 100)
    st.markdown(safe_text.escape_markdown(advice))

by_class.show(certificate)

if result.data and not choices.settings.validation_share and not view.is_withheld():
    full, half = (
        results.result_of(view.source, bags, result.delta, choices.prior(bags.n_voters))
        for bags in methods.full_and_half_bags(choices.settings)
    )
    safe_text.findings(f for f in (*full.findings, *half.findings) if f not in result.findings)
    bags = methods.bags_frame(full, half, view.weightings, certificate.delta_parts)
    chart(
        "Would smaller bags help?",
        guarantees_against_error(bags, "Bags and weights"),
        methods.bags_caption(bags),
        bags,
        terms=("Bag", "Out-of-bag"),
    )
    st.caption(
        "Half bags leave more rows to score each voter, and far more for each pair. The price of "
        "finite data falls, but each voter learns from fewer rows."
    )
