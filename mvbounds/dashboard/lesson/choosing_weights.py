"""Step 5: the student predicts what FO weights do, sees it on Moons, then on their own ensemble."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.lesson.layout import has_bounds, picture_card, question, step
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.state import address
from mvbounds.dashboard.views.widgets import chart
from mvbounds.lesson import answers, captions, figures, frames
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS


def on_moons() -> None:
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
        guess = controls.pick(
            "Your prediction", captions.GUESSES, "guess", None, label_visibility="collapsed"
        )
        _hide_button(disabled=not guess)
    regions = jobs.compute(jobs.PUBLIC, "regions", frames.decision_regions, "Training on Moons")
    chart(
        "Decision regions on Moons",
        [
            figures.decision_regions(regions, w, hidden=not guess and w != "uniform")
            for w in MAIN_WEIGHTINGS
        ],
        captions.regions(regions.result, guess)
        if guess
        else "Make your prediction to see the other two votes.",
        regions.grid if guess else regions.grid[["x1", "x2", "uniform"]],
        terms=("Weights ρ", "Test error"),
    )


def on_the_path() -> None:
    left, picture = step(
        "FO sees only each voter's own error, L. Its weights **ρ** start from the **prior** π, the "
        "weights that we fixed beforehand (uniform, by default).",
        "The dial λ sets how hard they favour a low L. At zero, nothing moves. The larger λ and n "
        "are, the more the weight gathers on the voters that scored best.",
        f"The slider turns λ up, and reaches the FO weights at {frames.FO_OPTIMUM}. Past that, the "
        "best voter takes over.",
        formula=r"\rho_i \propto \pi_i \exp(-\lambda\, n\, L_i)",
    )
    with left:
        position = controls.slider("How far the weights have moved", "path", 0, 100, 0, step=5)
        _hide_button()
    with picture:
        if not has_bounds(view := shell.current_view(introduce=False)):
            return
        frame = view.derive("path", lambda p: frames.path_frame(view.result, p), "Walking the path")
        start = frames.path_start(view.result)
        picture_card(
            "Moving the weights",
            figures.weight_path(frame, position, start),
            captions.path(frame, position, start),
            frame.reset_index(),
            terms=("FO", "TND", "Test error"),
        )
    question(
        f"Drag to the FO weights, at {frames.FO_OPTIMUM}. If you could not see the test error, "
        "would either bound warn you off them? Then try Breast cancer, a small data set, in the "
        "sidebar.",
        answers.warning_sign(view.result, frame),
    )


def hide_outcome() -> None:
    """Go back to before the prediction."""
    address.change(guess=None, path=None, picture=None)


def _hide_button(*, disabled: bool = False) -> None:
    icon = ":material/visibility_off:"
    st.button("Hide the outcome", on_click=hide_outcome, icon=icon, disabled=disabled)
