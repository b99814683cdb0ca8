"""Steps 4 to 6: what changes when the errors must be estimated from a sample."""

import streamlit as st

from mvbounds.audits import grid_world as validity
from mvbounds.dashboard import jobs, shell
from mvbounds.dashboard.glossary import explain
from mvbounds.dashboard.lesson.layout import question, step
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart, pick
from mvbounds.lesson import captions, figures as plots, frames as lesson
from mvbounds.plots import bound_points
from mvbounds.reporting import effects
from mvbounds.theory import MAIN_BOUNDS, MAIN_WEIGHTINGS

_RISKS = (0.001, 0.01, 0.05, 0.2, 0.5)
_BAG_ROWS = 60
_DRAWS = 60


def price_of_data() -> None:
    controls, picture = step(
        "We never know g and t: we estimate them. Each voter's random **bag** misses about 37% of "
        "the rows, which score it for free (n rows). A pair needs rows that *both* missed: 37% of "
        "37% is 13.5% (m rows). A **PAC-Bayes** bound widens the estimate by a budget c, "
        "which grows with KL: how far the weights are from uniform.",
        r"c_{\text{FO}} = \frac{\mathrm{KL} + \ln(2\sqrt n/\delta)}{n}",
    )
    with controls:
        rows = st.select_slider("Training rows", lesson.TRAINING_ROWS, 3000, key="sample", **IN_URL)
        delta = _risk()
        kl = st.slider(
            "KL, the weights' distance from uniform",
            0.0,
            5.0,
            0.0,
            0.1,
            key="kl",
            help=explain("KL"),
            **IN_URL,
        )
    with picture:
        shown = pick(
            "Picture",
            {"gap": "The gap", "bags": "Out-of-bag rows", "lambda": "The λ curve"},
            "picture",
            label_visibility="collapsed",
        )
        if shown == "bags":
            bags = lesson.two_bags(_BAG_ROWS)
            chart(
                "Two voters' bags",
                plots.bag_strips(bags),
                captions.bags(bags),
                lesson.bags_frame(bags),
                ("Bag", "Out-of-bag"),
            )
        else:
            _gap(shown, rows, kl, delta)
    question(
        "Raise KL, then lower the rows. Which bound moves further from its dashed oracle line?",
        "TND, until it is vacuous. It has only m rows, about a third of n; a pair of voters pays "
        "the KL twice; and its margin is multiplied by 4 where FO's is by 2. So minimising TND "
        "also keeps the weights nearer to uniform.",
    )


def first_order_weights() -> None:
    controls, picture = step(
        "The bounds hold for all weights at once, so we may pick the weights ρ that make one "
        "smallest. FO sees only each voter's own loss L, so it piles weight on the few best, and "
        "too few are left to cancel each other's errors. TND scores **pairs**, and a voter paired "
        "with itself cancels nothing. So TND keeps the weight spread.",
        r"\rho_i^{\text{FO}} \propto \exp(-\lambda\, n\, L_i)",
    )
    position = controls.slider(
        f"From uniform (0), through the FO optimum ({lesson.FO_OPTIMUM}), to one voter (100)",
        0,
        100,
        0,
        5,
        key="path",
        **IN_URL,
    )
    with picture:
        view = shell.current_view(introduce=False)
        frame = view.derive("path", lambda p: lesson.path_frame(view.result, p), "Walking the path")
        chart(
            "From uniform weights to one voter",
            plots.weight_path(frame, position),
            captions.path(frame, position),
            frame.reset_index(),
            terms=("FO", "TND", "Test error", "Effective voters"),
        )
    regions = jobs.compute(jobs.PUBLIC, "regions", lesson.decision_regions, "Training on Moons")
    chart(
        "Decision regions",
        [plots.decision_regions(regions, weighting) for weighting in MAIN_WEIGHTINGS],
        f"On Moons, two noisy classes in the plane: {effects(regions.result)}",
        regions.grid,
        terms=("Weights ρ",),
    )
    question(
        "Drag to the FO optimum. If you could not see the test error, which bound would warn you? "
        "Then choose Breast cancer in the sidebar.",
        "TND: it rises when the weight gathers on voters that err together, while FO is at its "
        "lowest. With few rows, KL is so costly that even FO weights stay spread, and the harm "
        "shrinks or vanishes.",
    )


def what_confidence_means() -> None:
    controls, picture = step(
        "The 95% is about the luck of the **training set**. In this made-up world the true error "
        f"is known exactly, so we can check: draw {_DRAWS} training sets, train a vote on each, "
        "and compare. A point below the dashed line is a broken promise.",
        r"P(\text{true error} > \text{bound}) \le \delta",
    )
    with controls:
        delta = _risk()
        leaky = st.toggle("Cheat: score the voters on their training rows", key="leak", **IN_URL)
    with picture:
        trials = jobs.compute(
            jobs.PUBLIC,
            "trials",
            lambda p: validity.run_trials(validity.World.disc(), _DRAWS, ["tnd"], progress=p),
            f"Drawing {_DRAWS} training sets",
        )
        shown = MAIN_BOUNDS if leaky else (*MAIN_BOUNDS, "holdout")
        frame = validity.trials_frame([t for t in trials if t.leaky == leaky], shown, delta)
        chart(
            "Each bound against the true error",
            bound_points(frame, "true_error", "True error"),
            captions.violations(frame, delta),
            frame,
            terms=("Bound", "True error", "Hold-out bound"),
        )
    question(
        "Raise δ to 0.5, then cheat. Which breaks the PAC-Bayes bounds?",
        "Cheating. They have slack to spare at any δ, unlike the hold-out bound, which uses fresh "
        "rows and fails nearly as often as δ allows. But a tree "
        "memorises its bag, so on those rows "
        "it looks perfect, and the bounds certify a fiction.",
    )


def _gap(shown: str, rows: int, kl: float, delta: float) -> None:
    measured = shell.current_view(introduce=False).result.weighted("uniform").moments
    moments = lesson.with_training_rows(measured, rows, kl)
    if not measured.pair_rows:
        st.info(
            "Some of your voters share no scored row, so t is unknown. Choose a larger data set."
        )
    elif shown == "gap":
        frame = lesson.price_frame(measured, kl, delta)
        figure, finding = plots.price_of_data(frame, rows), captions.price(frame, rows, moments)
        chart(
            "The gap to the oracle",
            figure,
            finding,
            frame,
            ("Oracle bound", "n", "m"),
        )
    else:
        frame = lesson.lambda_frame(moments, delta)
        figure, finding = plots.lambda_curve(frame), captions.best_lambda(frame)
        chart("The λ curve", figure, finding, frame, ("λ form",))


def _risk() -> float:
    return st.select_slider(
        "δ, the chance of failing", _RISKS, 0.05, key="risk", help=explain("δ"), **IN_URL
    )
