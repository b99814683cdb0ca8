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
from mvbounds.runs.result import Result
from mvbounds.theory.bounds.catalog import MAIN_BOUNDS

_RISKS = (0.001, 0.01, 0.05, 0.2, 0.5)
_DRAWS = 60


def out_of_bag_rows() -> None:
    _, picture = step(
        "In practice we do not know g and t. We must estimate them from the **training rows**, "
        "the examples whose answers we know.",
        "Each voter learns from its **bag**, a random draw of those rows. The rows that it missed "
        "are **out-of-bag**. It has never seen them, so they score it fairly.",
        "To estimate g, we score one voter at a time. To estimate t, we score a pair, and only "
        "the rows that *both* voters missed will do.",
    )
    with picture:
        if has_bounds(view := shell.current_view(introduce=False)):
            scored = frames.scored_frame(view.result)
            figure, finding = figures.bag_strips(scored), captions.bags(view.result, scored)
            picture_card("The rows that score", figure, finding, scored, ("Bag", "Out-of-bag"))


def gap_to_the_oracle() -> None:
    left, picture = step(
        "An estimate can be too low by bad luck, so a real bound adds an **allowance** to it. The "
        "allowance shrinks as **n**, the number of rows that score each voter, grows.",
        "The bound may still fail, with chance at most **δ**. A smaller δ needs a larger "
        "allowance.",
        "Fitting the weights to these rows needs a larger one too. **KL** measures how far the "
        "weights have moved, and is 0 if they have not.",
        formula=r"\begin{gathered} \text{FO} = 2\,(g + \text{allowance}) \\"
        r"\text{allowance grows with } \tfrac{\mathrm{KL} + \ln(2\sqrt n/\delta)}{n}"
        r"\end{gathered}",
    )
    with left:
        rows, kl, delta = _costs()
    with picture:
        if not (result := _with_pairs()):
            return
        prices, unit = frames.price_frame(result, kl, delta), unit_of(result)
        picture_card(
            "The gap to the oracle",
            figures.price_of_data(prices, rows, unit),
            captions.price(prices, rows, unit),
            prices.reset_index(),
            ("Oracle bound", "n", "m"),
        )
    question(
        "Change the training rows and raise KL. Which bound lies further above its dashed oracle "
        "line? Does TND ever become tighter than FO?",
        answers.larger_gap(prices, rows, unit),
    )


def lambda_curve() -> None:
    left, picture = step(
        "One formula for FO's allowance has a dial, **λ**. A small λ charges more for having few "
        "rows, and a large λ inflates the estimate of g. The best λ lies in between.",
        "The app reports the dashed line, from a sharper formula that needs no dial. The dial "
        "returns in step 5, where it helps to choose the weights.",
    )
    with left:
        rows, kl, delta = _costs()
    with picture:
        if result := _with_pairs():
            curve = frames.lambda_frame(frames.with_training_rows(result, rows, kl), delta)
            picture_card(
                "The λ curve", figures.lambda_curve(curve), captions.best_lambda(curve), curve
            )


def what_confidence_means() -> None:
    left, picture = step(
        "A bound is a promise about the **true error**: how often the vote errs on new examples. "
        "δ = 0.05 gives **95% confidence**: at most 5 training sets in 100, on average, are so "
        "unlucky that the promise breaks.",
        "In a made-up world, which ignores the sidebar, the true error is known and we can check. "
        f"We draw {_DRAWS} training sets and train a vote on each. Every mark is one bound of one "
        "vote.",
        "With their allowances, FO, TND and the C-bound are called **PAC-Bayes** bounds. For "
        "comparison, the **hold-out** bound just counts the vote's mistakes on fresh rows, and "
        "adds an allowance.",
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


def _costs() -> tuple[int, float, float]:
    """The number of training rows, KL and δ."""
    rows = controls.notches("Training rows", frames.TRAINING_ROWS, "sample", 3000)
    with st.grid(2, min_column_width=120, gap="medium"):
        delta = _risk("δ")
        kl = controls.slider("KL", "kl", 0.0, 5.0, 0.0, step=0.1, help=explain("KL"))
    return rows, kl, delta


def _with_pairs() -> Result | None:
    """The sidebar's result, or a note on why its bounds cannot be drawn."""
    if not has_bounds(view := shell.current_view(introduce=False)):
        return None
    if not view.result.weighted("uniform").moments.pair_rows:
        st.info(NO_PAIRS)
        return None
    return view.result


def _risk(label: str) -> float:
    return controls.notches(label, _RISKS, "risk", 0.05, help=explain("δ"))
