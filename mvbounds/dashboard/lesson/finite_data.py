"""Steps 4 and 6: what a bound costs, and what it promises, when the errors are estimated."""

import pandas as pd
import streamlit as st

from mvbounds.audits import grid_world
from mvbounds.dashboard import jobs, shell
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.lesson.layout import NO_PAIRS, question, step
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart, pick
from mvbounds.lesson import answers, captions, figures, frames
from mvbounds.reporting import unit_of
from mvbounds.theory import MAIN_BOUNDS

_RISKS = (0.001, 0.01, 0.05, 0.2, 0.5)
_DRAWS = 60


def price_of_data() -> None:
    controls, picture = step(
        "There is no oracle: we estimate g and t. A voter learns from its **bag**, a random draw "
        "of the **training rows**, whose answers we know. The rows that it missed are "
        "**out-of-bag**, and score it fairly: **n** rows. A pair of voters needs rows that *both* "
        "missed: **m** rows.",
        "A **PAC-Bayes** bound adds an allowance for unlucky rows, and fails with chance at most "
        "**δ**. With δ = 0.05 we have **95% confidence**. The allowance grows with a budget c, "
        "and so with **KL**: how far the weights are from the **prior**, the weights that we "
        "fixed beforehand (uniform, by default). A dial, **λ**, trades c against the estimate.",
        formula=r"c_{\text{FO}} = \bigl(\mathrm{KL} + \ln(2\sqrt n/\delta)\bigr) \,/\, n",
    )
    with controls:
        rows = st.select_slider("Training rows", frames.TRAINING_ROWS, 3000, key="sample", **IN_URL)
        with st.grid(2, min_column_width=120, gap="medium"):
            delta = _risk("δ")
            kl = st.slider("KL", 0.0, 5.0, 0.0, 0.1, key="kl", help=explain("KL"), **IN_URL)
    with picture:
        shown = pick(
            "Picture",
            {"gap": "The gap", "bags": "Out-of-bag rows", "lambda": "The λ curve"},
            "picture",
            label_visibility="collapsed",
        )
        result = shell.current_view(introduce=False).result
        if shown == "bags":
            scored = frames.scored_frame(result)
            figure, finding = figures.bag_strips(scored), captions.bags(result, scored)
            chart("The rows that score", figure, finding, scored, ("Bag", "Out-of-bag"))
        if not result.weighted("uniform").moments.pair_rows:
            st.info(NO_PAIRS)
            return
        prices, unit = frames.price_frame(result, kl, delta), unit_of(result)
        if shown == "gap":
            chart(
                "The gap to the oracle",
                figures.price_of_data(prices, rows, unit),
                captions.price(result, prices, rows, unit),
                prices.reset_index(),
                ("Oracle bound", "n", "m"),
            )
        elif shown == "lambda":
            curve = frames.lambda_frame(frames.with_training_rows(result, rows, kl), delta)
            figure, finding = figures.lambda_curve(curve), captions.best_lambda(curve)
            chart("The λ curve", figure, finding, curve, ("λ form",))
    question(
        "In the gap, change the rows and raise KL. Which bound lies further above its dashed "
        "oracle line? Does TND ever overtake FO?",
        answers.larger_gap(prices, rows, unit),
    )


def what_confidence_means() -> None:
    controls, picture = step(
        "A bound is a promise about the **true error**: how often the vote errs on new examples. "
        "95% confidence means that at most 5 training sets in 100, on average, are so unlucky "
        "that the promise breaks.",
        "In a made-up world, which ignores the sidebar, the true error is known and we can check. "
        f"We draw {_DRAWS} training sets and train a vote on each. Every mark is one bound of one "
        "vote. The **hold-out** bound is there to compare: it counts the vote's mistakes on fresh "
        "rows.",
        formula=r"P(\text{true error} > \text{bound}) \le \delta",
    )
    with controls:
        delta = _risk("δ, the chance of failing")
        leaky = st.toggle("Cheat: score voters on their own bags", key="leak", **IN_URL)
    with picture:
        trials = jobs.compute(
            jobs.PUBLIC,
            "trials",
            lambda p: grid_world.run_trials(grid_world.World.disc(), _DRAWS, ["tnd"], progress=p),
            f"Drawing {_DRAWS} training sets",
        )
        frame = _promises(trials, delta, leaky=leaky)
        chart(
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
    bounds = MAIN_BOUNDS if leaky else (*MAIN_BOUNDS, "holdout")
    return grid_world.trials_frame([t for t in trials if t.leaky == leaky], bounds, delta)


def _risk(label: str) -> float:
    return st.select_slider(label, _RISKS, 0.05, key="risk", help=explain("δ"), **IN_URL)
