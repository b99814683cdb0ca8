"""What to do about a guarantee that is of no use, in the words of the page's own controls."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.state.choices import CONTROLS, Choices
from mvbounds.dashboard.state.results import View
from mvbounds.runs.certified_vote import CertifiedVote

_FAR_LOOSER = 1.5  # times the hold-out bound


def ways_out(view: View, vote: CertifiedVote) -> None:
    """If the guarantee is vacuous or no better than the baseline, name the settings to change."""
    if not view.result.data or not _is_useless(vote):
        return
    if view.result.data.text_names and not vote.certificate.scope.is_blend:  # Tighten is the remedy
        return
    choices = shell.enter()
    if changes := [*_changes(choices), *(_changes_to_the_table(vote) if choices.is_own else ())]:
        st.markdown(f"**Things to try.** {' '.join(changes)}")


def better_guarantee(view: View, vote: CertifiedVote) -> None:
    """Lead from a weighting's loose bound to Tighten: for own data, and out of a dead end."""
    is_own = shell.enter().is_own
    if view.is_withheld(test_rows=True):
        return
    if view.is_withheld():
        _to_tighten("The test rows passed the checks, so Tighten gets a guarantee from them.")
        return
    if view.result.data and view.result.data.text_names:
        _to_tighten("These voters read no free text. Tighten tries the blended vote, which does.")
        return
    if not is_own and not _is_useless(vote):
        return
    if (held_out := vote.holdout_bound) is not None:
        is_loose = (vote.certificate.guarantee.value or 1) > _FAR_LOOSER * held_out and (
            is_own or held_out < (vote.certificate.scope.baseline_error or 1)
        )
        better = "Tighten counts the whole vote's mistakes, and gets a far lower bound."
    else:
        is_loose = view.result.data is not None
        better = "Tighten also tries the cross-fit vote, whose bound is often far lower."
    if is_loose:
        _to_tighten(f"This bound is loose, because it judges the vote by its voters. {better}")


def _to_tighten(why: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="better-guarantee"):
        st.markdown(why, width="content")
        shell.link("tighten", "Go to Tighten")


def _is_useless(vote: CertifiedVote) -> bool:
    certificate = vote.certificate
    if certificate.is_on_a_curve or certificate.scope.withheld:  # its own words have the remedy
        return False
    bound = certificate.guarantee
    return bound.status == "vacuous" or certificate.scope.is_beaten(bound)


def _changes(choices: Choices) -> list[str]:
    """One sentence for each control whose value holds the voters back."""
    more = "under **More settings**"
    changes = {
        "Raise **Rows**, since a bound pays for having few.": (
            choices.applies("rows") and choices["rows"] < CONTROLS["rows"][1]
        ),
        "Lower **Label noise**, since no vote can predict a flipped label.": (
            choices.applies("noise") and choices["noise"] > CONTROLS["noise"][1]
        ),
        "Set **Kind of voter** to Random-forest trees, since a stump makes only one split.": (
            choices["kind"] == "stumps"
        ),
        f"Clear **Tree depth**, {more}, or compare depths on Sweeps.": (
            choices["kind"] != "stumps" and choices["depth"] is not None
        ),
        f"Raise **Labelled share**, {more}, since voters that train on more rows err less.": (
            choices["labelled"] < 1
        ),
        "Raise **Ensemble size**, since nobody outvotes a lone voter's mistakes.": (
            choices["voters"] == 1
        ),
    }
    return [change for change, applies in changes.items() if applies]


def _changes_to_the_table(vote: CertifiedVote) -> list[str]:
    """Only if even the count of the vote's own mistakes does not beat the baseline."""
    baseline = vote.certificate.scope.baseline_error
    if baseline is None or vote.test_error is None or vote.holdout_bound is None:
        return []
    if vote.certificate.scope.withheld_on(test_rows=True):  # then their count tells nothing
        return []
    if vote.test_error >= baseline:
        return ["Check **Target** and **Features** on the Data page: the baseline errs no more."]
    is_close = vote.certificate.counts_own_mistakes or vote.holdout_bound >= baseline
    units = f"{vote.certificate.scope.unit}s"
    return [f"Bring more {units}: these are too few to prove the vote's lead."] if is_close else []
