"""Decide: which cases may the vote answer alone, or how much of one class can it catch?"""

from functools import partial

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import chosen_rule, chosen_vote
from mvbounds.dashboard.views import column_use, headline, safe_text, steps
from mvbounds.dashboard.views.tables import show_table
from mvbounds.dashboard.views.widgets import chart
from mvbounds.plots.decisions import thousand_cases, trade_off
from mvbounds.reporting import decisions
from mvbounds.reporting.statements.columns import giveaway
from mvbounds.runs.methods.decisions import Defer, Flag

choices = shell.enter()
st.title("Turn the vote into a decision")
view = shell.current_view(split=False)
if view.is_withheld(test_rows=True):
    shell.say_withheld("No rule can meet a target")
    if choices.is_own:
        steps.to_export("decide", view.result.method("tnd"), primary=False)
    st.stop()
if Defer.why_not(view.result):
    st.info(
        "A rule needs held-out rows, on which the whole vote is counted. Add test votes on the "
        "Data page."
    )
    shell.link("data", "Go to the Data page")
    st.stop()

view = chosen_rule.ready(view)
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    method = chosen_rule.pick_rule(view)
vote = (chosen := chosen_vote.of(view, method)).vote
certificate = chosen_rule.certificate_of(vote)
buttons = headline.plainly(view, vote)
if choices.is_own:
    steps.to_export("decide", method, primary=True)
else:
    with buttons:
        headline.export_button(method, primary=True)
about_a_column = st.container()  # filled last, since it waits for a job

with st.grid(2, min_column_width=380):
    chart(
        "The trade-off",
        trade_off(certificate),
        "Click a point to take its limit as the target. That costs no confidence, since all the "
        "limits hold at once.",
        certificate.curve(),
        terms=("Threshold", "Limit of a rule"),
        on_point=partial(chosen_rule.take_point, method.id),
    )
    card = chart(
        "1,000 new cases",
        thousand_cases(certificate),
        decisions.estimates_per_thousand(certificate),
        decisions.outcomes_table(certificate),
    )
    card.markdown(safe_text.escape_markdown(decisions.limits_per_thousand(certificate)))
with st.expander("Every threshold"):
    show_table(decisions.curve_table(certificate))
if isinstance(method, Flag):
    st.caption("The limits hold for one class. Trying many and keeping the best costs confidence.")
if (use := column_use.show(chosen)) and use.giveaways:
    with about_a_column:
        safe_text.warning(giveaway(use))
