"""Steps 1 to 3: what could be guaranteed if the voters' errors were known exactly."""

import pandas as pd
import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.lesson.layout import (
    EXTRA,
    NO_PAIRS,
    has_bounds,
    picture_card,
    question,
    step,
)
from mvbounds.dashboard.lesson.many_classes import real_vote
from mvbounds.dashboard.state import address
from mvbounds.dashboard.views.glossary import explain
from mvbounds.dashboard.views.widgets import pick_weighting
from mvbounds.lesson import answers, captions, figures, frames
from mvbounds.lesson.toy import ToyVoters
from mvbounds.theory.weights.weightings import WEIGHTINGS

_PRESETS = {"Identical": 1.0, "Independent": 0.0, "Disjoint": None}
_EXAMPLES = 60


def why_vote() -> None:
    left, picture = step(
        "An **example** is one case to decide, such as an email that may be spam. It fills one "
        "**row** of a table. A **voter** is a program that guesses the answer, and now and then "
        "errs. An **ensemble** is a team of voters, which answers by majority vote.",
        "Call **W** the share of the voters that are wrong on an example. The vote can err only "
        "when half of them or more are wrong *at once*, so what matters is how their mistakes "
        "overlap. The possible answers are **classes**. With two, as here, a wrong majority always "
        "wins. With more, it may split its votes and lose.",
        formula=r"\text{error of the vote} \le P\left(W \ge \tfrac12\right)",
    )
    with picture:
        preset = _overlap()
    with left:
        toy = _toy(preset)
    wrong = toy.wrong_weight()
    with picture:
        picture_card(
            "Who is wrong, and when",
            figures.mistakes_grid(toy.typical_mistakes(_EXAMPLES)),
            captions.vote(wrong),
            pd.DataFrame({"w": wrong.values, "chance": wrong.chances}),
            terms=("Voter",),
        )
    question(
        "Switch between Identical (the same mistakes), Independent (unrelated ones) and Disjoint "
        "(as little overlap as can be). Does any single voter get better?",
        answers.overlap(toy),
    )


def three_curves() -> None:
    left, picture = step(
        "A **bound** is a ceiling on the vote's error. Lower is **tighter**, and at 100% it is "
        "**vacuous**: true, but useless.",
        "The bars show how often each W occurs. The vote can err only where the red step is 1. "
        "So take any curve above the step: its average over the bars, **E**, is a bound. The line "
        "gives the first-order bound, **FO**, and the parabola the tandem bound, **TND**. Shifted "
        "to the best μ, it gives the **C-bound**. These are **oracle** bounds: they need the "
        "exact bars.",
        formula=r"\begin{gathered} \text{FO} = 2\,E[W] \qquad \text{TND} = 4\,E[W^2] \\"
        r"\text{C} = \min_\mu E[(W-\mu)^2] \,/\, (\tfrac12-\mu)^2 \end{gathered}",
    )
    with left:
        shift = controls.slider(
            "μ, where the shifted parabola touches zero", "mu", -0.5, 0.45, -0.25
        )
    with picture:
        source = controls.pick(
            "W comes from",
            {"toy": "Toy model", "forest": "Your ensemble"},
            "source",
            label_visibility="collapsed",
        )
    with left:
        real = None if source == "toy" else real_vote()
        wrong = real.wrong if real else _toy(_overlap()).wrong_weight() if source == "toy" else None
    with picture:
        if wrong:
            histogram = frames.histogram_frame(wrong)
            picture_card(
                "Curves over the bars",
                figures.curves_over_step(histogram, frames.curves_frame(shift)),
                captions.curves(wrong, shift)
                + (f" {captions.under_the_step(real)}" if real else ""),
                histogram,
                terms=("W", "Oracle bound"),
            )
    question(
        "What must the bars look like for TND to be tighter than FO? Change the toy voters, or "
        "switch to your ensemble: real voters, trained on the sidebar's data set (» opens it).",
        answers.line_or_parabola(wrong),
    )
    st.button(
        "Optional: a tighter bound for many classes",
        on_click=address.change,
        kwargs={"step": EXTRA},
        type="tertiary",
        icon=":material/alt_route:",
    )


def where_each_wins() -> None:
    left, picture = step(
        "Voters need not count equally: their **weights** are their shares of the vote. "
        "**Uniform** weights are all equal. **FO weights** and **TND weights** are chosen to make "
        "that bound small.",
        "Draw voters at random, by weight. The **Gibbs loss** g is the chance that one errs. The "
        "**tandem loss** t is the chance that two both do. FO is 2g and TND is 4t, so these two "
        "numbers place any vote on a map.",
        "Identical voters lie on the map's upper edge, t = g, and many independent ones on its "
        "lower edge, t = g². Each point is your ensemble, under one choice of weights.",
        formula=r"\text{TND} < \text{FO} \iff t < \tfrac12\, g",
    )
    with picture:
        zoom = controls.pick(
            "Map", {"close": "Close up", "whole": "Whole map"}, "map", label_visibility="collapsed"
        )
        if not has_bounds(view := shell.current_view(introduce=False)):
            return
    weightings = [weighting for weighting in view.weightings if weighting in WEIGHTINGS]
    with left:
        chosen = pick_weighting(weightings)
    if not view.result.weighted("uniform").moments.pair_rows:
        picture.info(NO_PAIRS)
        return
    points = frames.weightings_frame(view.result, [*weightings, "best"])
    frame = frames.winner_frame(frames.map_window(points, close=zoom == "close"))
    with picture:
        picture_card(
            "The tighter oracle bound",
            figures.winner_map(frame, points, chosen, gain=zoom == "whole"),
            captions.winner(points, chosen)
            + (" Green lines show by how many points it beats both." if zoom == "whole" else ""),
            pd.concat([points.reset_index(), frame.dropna()]),
            terms=("Gibbs loss g", "Tandem loss t", "Oracle bound", "C-bound"),
        )
    question(
        "Find the uniform weights, and then the FO weights. What happened to g and to t, and why?",
        answers.shift_on_map(view.result, points),
    )


def _overlap() -> str:
    names = {name: name for name in ("Correlated", *_PRESETS)}
    return str(controls.pick("Errors", names, "errors", label_visibility="collapsed"))


def _toy(preset: str) -> ToyVoters:
    with st.grid(3, min_column_width=90, gap="small"):
        count = controls.slider("Voters", "jury", 1, 51, 15, step=2)
        error = controls.slider("Each one's error", "error", 0.01, 0.6, 0.25)
        correlation = controls.slider(
            "Correlation",
            "correlation",
            0.0,
            1.0,
            0.15,
            help=explain("Error correlation"),
            disabled=preset in _PRESETS,
        )
    return ToyVoters(count, error, _PRESETS.get(preset, correlation))
