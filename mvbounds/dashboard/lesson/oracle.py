"""Steps 1 to 3: what could be guaranteed if the voters' errors were known exactly."""

import pandas as pd
import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.lesson.layout import question, step
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart, pick, pick_weighting
from mvbounds.lesson import ToyVoters, WrongWeight, captions, figures as plots, frames as lesson
from mvbounds.text import percent

_DEFAULT = ToyVoters(15, 0.25, 0.15)
_PRESETS = {"Identical": 1.0, "Independent": 0.0, "Disjoint": None}
_EXAMPLES = 60


def why_vote() -> None:
    controls, picture = step(
        "Each voter errs now and then. Call **W** the share of the voters that are wrong on an "
        "example. The majority errs only when at least half of them are wrong *at once*, so what "
        "matters is how their mistakes overlap.",
        r"\text{error of the vote} = P\left(W \ge \tfrac12\right)",
    )
    with picture:
        preset = pick(
            "Errors",
            {name: name for name in ("Correlated", *_PRESETS)},
            "errors",
            label_visibility="collapsed",
        )
    with controls:
        count = st.slider("Voters", 1, 51, _DEFAULT.count, 2, key="jury", **IN_URL)
        error = st.slider("Each voter's error", 0.01, 0.6, _DEFAULT.error, key="error", **IN_URL)
        correlation = st.slider(
            "Correlation of their errors",
            0.0,
            1.0,
            _DEFAULT.correlation,
            key="correlation",
            help=explain("Error correlation"),
            disabled=preset in _PRESETS,
            **IN_URL,
        )
    toy = st.session_state["_toy"] = ToyVoters(count, error, _PRESETS.get(preset, correlation))
    wrong = toy.wrong_weight()
    with picture:
        chart(
            "Who is wrong, and when",
            plots.mistakes_grid(toy.typical_mistakes(_EXAMPLES)),
            captions.vote(wrong),
            pd.DataFrame({"w": wrong.values, "chance": wrong.chances}),
            terms=("W", "Voter"),
        )
    question(
        "Switch between Identical, Independent and Disjoint. Does any single voter get better?",
        "No: every row of the grid has about as many mistakes as before. Only the columns change. "
        "A guarantee that looks at voters one at a time cannot tell these three cases apart.",
    )


def three_curves() -> None:
    controls, picture = step(
        "The vote's error is at most the average of a **step** that jumps to 1 at W = ½. Any curve "
        "above the step has a larger average, and so gives a bound. The **line** gives the "
        "first-order bound, FO. The **parabola** gives the tandem bound, TND. Sliding the parabola "
        "to its best place μ gives the C-bound.",
        r"\begin{aligned} \text{FO} &= 2\,E[W] \qquad \text{TND} = 4\,E[W^2] \\"
        r"\text{C} &= \min_\mu E[(W-\mu)^2] \,/\, (\tfrac12-\mu)^2 \end{aligned}",
    )
    with controls:
        shift = st.slider(
            "μ, where the shifted parabola touches zero", -0.5, 0.45, -0.25, key="mu", **IN_URL
        )
        source = pick("W comes from", {"toy": "Toy model", "forest": "Your ensemble"}, "source")
    with picture:
        wrong = _forest_wrong_weight() if source == "forest" else _toy_wrong_weight()
        if wrong:
            histogram = lesson.histogram_frame(wrong)
            chart(
                "Curves over the bars",
                plots.curves_over_step(histogram, lesson.curves_frame(shift)),
                captions.curves(wrong, shift),
                histogram,
                terms=("W", "Oracle bound"),
            )
    question(
        "Where is the parabola lower than the line, and what must the "
        "bars look like for TND to win?",
        "It is lower for W < ½ and higher beyond. TND wins when mistakes are spread thinly, with a "
        "few wrong voters on many examples. It loses when the voters fail together.",
    )


def where_each_wins() -> None:
    controls, picture = step(
        "Two numbers decide all three bounds. The **Gibbs loss** g = E[W] is the chance that one "
        "random voter errs. The **tandem loss** t = E[W²] is the chance that two both do. "
        "Identical voters lie on the upper edge, t = g, and many independent ones on the lower "
        "edge, t = g². The star is the ensemble that the sidebar trains.",
        r"4t < 2g \iff t < \tfrac12\, g",
    )
    with picture:
        view = shell.current_view(introduce=False)
    with controls:
        moments = view.result.weighted(pick_weighting(view.weightings)).moments
    frame = lesson.winner_frame()
    with picture:
        chart(
            "The tighter oracle bound",
            plots.winner_map(frame, moments),
            captions.winner(moments),
            frame.dropna(),
            terms=("Gibbs loss g", "Tandem loss t", "Oracle bound", "C-bound"),
        )
    question(
        "Switch the weights to FO. Which way does the star move, and why?",
        "As far as FO weights leave uniform ones, it moves up. They favour a few voters, so two "
        "draws often pick the same one, and a voter always errs together with itself.",
    )


def _toy_wrong_weight() -> WrongWeight:
    toy: ToyVoters = st.session_state.get("_toy", _DEFAULT)
    overlap = "disjoint errors" if toy.correlation is None else f"correlation {toy.correlation:g}"
    st.caption(f"From step 1: {toy.count} voters, each with error {percent(toy.error)}, {overlap}.")
    return toy.wrong_weight()


def _forest_wrong_weight() -> WrongWeight | None:
    result = shell.current_view().result
    if result.test_votes is None:
        st.info("W needs test rows, on which every voter is scored, and these votes have none.")
        return None
    return WrongWeight.of(result.test_votes, result.weighted("uniform").weights)
