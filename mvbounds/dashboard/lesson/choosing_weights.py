"""Step 5: the student predicts what FO weights do, sees it on Moons, then on their own ensemble."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard import jobs, shell
from mvbounds.dashboard.lesson.layout import question, step
from mvbounds.dashboard.sidebar import IN_URL
from mvbounds.dashboard.widgets import chart
from mvbounds.lesson import answers, captions, figures, frames
from mvbounds.theory import MAIN_WEIGHTINGS


def first_order_weights() -> None:
    st.markdown(
        "The bounds hold for all weights at once, so we may pick the weights that make one "
        "smallest. Does a smaller bound mean a better vote? The **test error** will tell: the "
        "vote's error on rows that were set aside before training. Below, 100 voters learn Moons, "
        "a made-up data set. Each dot is an example in the colour of its answer, and the "
        "background shows what the vote answers there."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Predict.** From uniform to FO weights, the test error will…", width="content"
        )
        guess = st.segmented_control(
            "Your prediction",
            captions.GUESSES,
            format_func=captions.GUESSES.__getitem__,
            key="guess",
            label_visibility="collapsed",
            **IN_URL,
        )
    on_moons = st.container()
    st.subheader("The same choice, on your ensemble", anchor=False)
    controls, picture = step(
        "FO sees only each voter's own error L. So its weights **ρ** start from the prior π, and "
        "shrink fast as L grows. With λ at zero, nothing moves. The larger λ and n are, the more "
        "the weight gathers on the voters that scored best.",
        f"The slider turns λ up, and reaches the FO weights at {frames.FO_OPTIMUM}. Past that, the "
        "best voter takes over.",
        formula=r"\rho_i \propto \pi_i \exp(-\lambda\, n\, L_i)",
    )
    position = controls.slider("How far the weights have moved", 0, 100, 0, 5, key="path", **IN_URL)
    revealed = bool(guess or position)  # a link to a place on the path asks for the outcome
    with on_moons:
        _regions(guess, revealed=revealed)
    _path(picture, position, revealed=revealed)


def _regions(guess: str | None, *, revealed: bool) -> None:
    regions = jobs.compute(jobs.PUBLIC, "regions", frames.decision_regions, "Training on Moons")
    chart(
        "Decision regions on Moons",
        [
            figures.decision_regions(regions, w, hidden=not revealed and w != "uniform")
            for w in MAIN_WEIGHTINGS
        ],
        captions.regions(regions.result, guess)
        if revealed
        else "Make your prediction to see the other two votes.",
        regions.grid,
        terms=("Weights ρ", "Test error"),
    )


def _path(picture: DeltaGenerator, position: int, *, revealed: bool) -> None:
    with picture:
        view = shell.current_view(introduce=False)
        frame = view.derive("path", lambda p: frames.path_frame(view.result, p), "Walking the path")
        start = frames.path_start(view.result)
        shown = frame if revealed else frame.drop(columns=["tnd", "test_error"], errors="ignore")
        chart(
            "Moving the weights",
            figures.weight_path(shown, position, start),
            captions.path(shown, position, start)
            + ("" if revealed else " TND and the test error appear once you have predicted."),
            shown.reset_index(),
            terms=("FO", "TND", "Test error", "Effective voters"),
        )
    question(
        f"Drag to the FO weights, at {frames.FO_OPTIMUM}. If you could not see the test error, "
        "would either bound warn you off them? Then try Breast cancer, a small data set, in the "
        "sidebar.",
        answers.warning_sign(view.result, frame),
    )
