"""What to do about a guarantee that is of no use, in the words of the page's own controls."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.state.choices import CONTROLS, Choices
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views.safe_text import escape_markdown
from mvbounds.runs.certified_vote import CertifiedVote
from mvbounds.text import percent
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.weighted import WeightedProof

_FAR_LOOSER = 1.5  # times the hold-out bound
_MOSTLY = 0.7  # of a guarantee. A floor that high is due to the voters, and not to the count.
_MORE = "under **More settings**"


def ways_out(view: View, vote: CertifiedVote) -> None:
    """Name the settings to change, if they starve the voters or leave the guarantee of no use."""
    if changes := _things_to_try(view, vote):
        st.markdown(f"**Things to try.** {' '.join(changes)}")


def without_headline(view: View, vote: CertifiedVote) -> None:
    """For a page that draws a bound and does not state it: the remedy, and then the cause."""
    certificate, bound = vote.certificate, vote.certificate.guarantee
    said = _things_to_try(view, vote)
    if not said and bound.status == "vacuous" and not certificate.scope.withheld:
        said = [escape_markdown(bound.reason)]
    if not said:
        return
    if _is_useless(vote):
        state = "vacuous" if bound.status == "vacuous" else "no better than the baseline"
        said.append(f"As it stands, {escape_markdown(bound.label)} is {state}.")
        if isinstance(certificate, WeightedProof) and certificate.moments.rows:
            errs = percent(view.result.votes.losses.mean())
            said.append(f"The average voter errs on {errs} of the {certificate.scope.unit}s.")
    st.markdown(f"**Things to try.** {' '.join(said)}")


def better_guarantee(view: View, vote: CertifiedVote) -> None:
    """Lead from a weighting's loose bound to Tighten: for own data, and out of a dead end."""
    is_own = shell.enter().is_own
    if view.is_withheld(test_rows=True):
        return
    if view.is_withheld():
        _to_tighten("Tighten gets a guarantee from the test rows, which passed the checks.")
        return
    if view.result.data and view.result.data.text_names:
        _to_tighten(
            "Tighten tries the blended vote, which reads words. These voters read no free text."
        )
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
        _to_tighten(f"{better} This bound is loose, because it judges the vote by its voters.")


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


def _things_to_try(view: View, vote: CertifiedVote) -> list[str]:
    certificate, data = vote.certificate, view.result.data
    if not data or certificate.is_on_a_curve or certificate.scope.withheld:
        return []
    choices = shell.enter()
    changes = _changes_to_the_split(view, vote, choices)
    # With free text that the vote does not read, Tighten is the remedy.
    if _is_useless(vote) and (not data.text_names or certificate.scope.is_blend):
        changes += _changes(choices) + (_changes_to_the_table(vote) if choices.is_own else [])
    return changes


def _changes_to_the_split(view: View, vote: CertifiedVote, choices: Choices) -> list[str]:
    """Training and scoring share the rows. Say so where one of the two gets almost none."""
    certificate, held_back, bag = vote.certificate, choices["validation"], choices["bag"]
    if certificate.scope.is_blend or isinstance(certificate, CrossFitProof):  # they split anew
        return []
    rows, units = view.result.training_rows, f"{certificate.scope.unit}s"
    scored = certificate.scored_rows
    errs_much = scored > 0 and certificate.floor >= _MOSTLY * (certificate.guarantee.value or 1)
    counts_few = isinstance(certificate, WeightedProof) and _is_useless(vote)
    usually = "They usually err less with more, though the bound then counts fewer."
    can_learn = choices["kind"] != "stumps"  # a stump is no better for more rows
    changes = {
        f"Lower **Validation share** to 0.5, {_MORE}, since the voters now train on only "
        f"{rows - view.result.votes.n_rows:,} of the {rows:,} training {units}. {usually}": (
            can_learn and (errs_much or counts_few) and held_back > 0.75
        ),
        f"Raise **Bag fraction** to 0.5, {_MORE}, since the voters now train on only "
        f"{percent(bag)} of the {units} each. {usually}": can_learn and errs_much and bag < 0.25,
        f"Raise **Validation share** to 0.3, {_MORE}, since the bound now counts only "
        f"{scored:,} of the {units}.": counts_few and not errs_much and 0 < held_back < 0.2,
        f"Lower **Bag fraction** to 0.5, {_MORE}, since few {units} are now left to score the "
        "voters.": counts_few and not held_back and not choices["replace"] and bag > 0.75,
    }
    return [change for change, applies in changes.items() if applies]


def _changes(choices: Choices) -> list[str]:
    """One sentence for each control whose value holds the voters back."""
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
        f"Clear **Tree depth**, {_MORE}, or compare depths on Sweeps.": (
            choices["kind"] != "stumps" and choices["depth"] is not None
        ),
        f"Raise **Labelled share**, {_MORE}, since voters that train on more rows err less.": (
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
        return ["Check the label and the columns on the Data page: the baseline errs no more."]
    is_close = vote.certificate.counts_own_mistakes or vote.holdout_bound >= baseline
    units = f"{vote.certificate.scope.unit}s"
    return [f"Bring more {units}: these are too few to prove the vote's lead."] if is_close else []
