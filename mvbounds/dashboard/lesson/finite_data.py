"""Steps 4 and 6: what a bound costs, and what it promises, when the errors are estimated."""

from functools import partial

import pandas as pd
import streamlit as st

from mvbounds.audits import grid_world
from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.lesson.layout import NO_PAIRS, has_bounds, picture_card, question, step
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.views.glossary import explain
from mvbounds.lesson import answers, captions, figures, frames
from mvbounds.reporting.tables import unit_of
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.theory.bounds.catalog import MAIN_BOUNDS

_RISKS = (0.001, 0.01, 0.05, 0.2, 0.5)
_DRAWS = 60


def price_of_data() -> None:
    left, picture = step(
        "In practice we must estimate g and t. Each voter learns from its **bag**, a random draw "
        "of the **training rows**, whose answers we know. The rows that it missed are "
        "**out-of-bag**, and score it fairly. Each voter has **n** or more of them, and each "
        "pair shares **m** or more.",
        "A **PAC-Bayes** bound adds an **allowance** for unlucky rows, and fails with chance at "
        "most **δ**. With δ = 0.05 we have **95% confidence**. Fitting the weights to these rows "
        "costs extra: **KL** measures how far they have moved from the **prior**, the weights "
        "that we fixed beforehand (uniform, by default).",
        formula=r"\begin{gathered} \text{FO} = 2\,(g + \text{allowance}) \\"
        r"\text{allowance grows with } \tfrac{\mathrm{KL} + \ln(2\sqrt n/\delta)}{n}"
        r"\end{gathered}",
    )
    with left:
        rows = controls.notches("Training rows", frames.TRAINING_ROWS, "sample", 3000)
        with st.grid(2, min_column_width=120, gap="medium"):
            delta = _risk("δ")
            kl = controls.slider("KL", "kl", 0.0, 5.0, 0.0, step=0.1, help=explain("KL"))
    with picture:
        shown = controls.pick(
            "Picture",
            {"gap": "The gap", "bags": "Out-of-bag rows", "lambda": "The λ curve"},
            "picture",
            label_visibility="collapsed",
        )
        if not has_bounds(view := shell.current_view(introduce=False)):
            return
        result = view.result
        if shown == "bags":
            scored = frames.scored_frame(result)
            figure, finding = figures.bag_strips(scored), captions.bags(result, scored)
            picture_card("The rows that score", figure, finding, scored, ("Bag", "Out-of-bag"))
        if not result.weighted("uniform").moments.pair_rows:
            st.info(NO_PAIRS)
            return
        prices, unit = frames.price_frame(result, kl, delta), unit_of(result)
        if shown == "gap":
            picture_card(
                "The gap to the oracle",
                figures.price_of_data(prices, rows, unit),
                captions.price(result, prices, rows, unit),
                prices.reset_index(),
                ("Oracle bound", "n", "m"),
            )
        elif shown == "lambda":
            curve = frames.lambda_frame(frames.with_training_rows(result, rows, kl), delta)
            figure, finding = figures.lambda_curve(curve), captions.best_lambda(curve)
            picture_card("The λ curve", figure, finding, curve)
    question(
        "In *The gap*, change the training rows and raise KL. Which bound lies further above its "
        "dashed oracle line? Does TND ever become tighter than FO?",
        answers.larger_gap(prices, rows, unit),
    )


def what_confidence_means() -> None:
    left, picture = step(
        "A bound is a promise about the **true error**: how often the vote errs on new examples. "
        "95% confidence means that at most 5 training sets in 100, on average, are so unlucky "
        "that the promise breaks.",
        "In a made-up world, which ignores the sidebar, the true error is known and we can check. "
        f"We draw {_DRAWS} training sets and train a vote on each. Every mark is one bound of one "
        "vote. For comparison, the **hold-out** bound just counts the vote's mistakes on fresh "
        "rows, and adds an allowance.",
        formula=r"P(\text{true error} > \text{bound}) \le \delta",
    )
    with left:
        delta = _risk("δ, the chance of failing")
        leaky = controls.toggle("Cheat: score voters on their own bags", "leak")
    with picture:
        play = partial(grid_world.run_trials, _DRAWS)
        trials = jobs.compute(jobs.PUBLIC, "trials", play, f"Drawing {_DRAWS} training sets")
        frame = _promises(trials, delta, leaky=leaky)
        picture_card(
            "Promises kept and broken",
            figures.promises(frame),
            captions.violations(frame, delta),
            frame,
            terms=("Bound", "True error", "Hold-out bound"),
        )
    most = _RISKS[-1]
    question(
        f"Raise δ to {most}, then cheat. Which of the two breaks the PAC-Bayes bounds?",
        answers.what_breaks(
            _promises(trials, most, leaky=False), _promises(trials, most, leaky=True), most
        ),
    )


def _promises(trials: list[grid_world.Trial], delta: float, *, leaky: bool) -> pd.DataFrame:
    bounds = MAIN_BOUNDS if leaky else (*MAIN_BOUNDS, HOLDOUT.id)
    return grid_world.trials_frame([t for t in trials if t.leaky == leaky], bounds, delta)


def _risk(label: str) -> float:
    return controls.notches(label, _RISKS, "risk", 0.05, help=explain("δ"))
