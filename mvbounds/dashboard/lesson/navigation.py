"""Moving through the lesson: from step to step, and through the pictures of a step."""

from functools import partial
from typing import Any

import streamlit as st

from mvbounds.dashboard.forms import controls
from mvbounds.dashboard.lesson import STEPS
from mvbounds.dashboard.lesson.choosing_weights import hide_outcome
from mvbounds.dashboard.lesson.layout import EXTRA
from mvbounds.dashboard.state import address

MAIN_STEPS = [name for name in STEPS if name != EXTRA]


def pick_step() -> str:
    def start() -> None:
        _open(address.word("step") or MAIN_STEPS[0])

    names = {name: name for name in STEPS}
    return controls.pick("Step", names, "step", on_change=start, label_visibility="collapsed")


def pick_picture(name: str) -> str:
    _, pictures, default = STEPS[name]
    if len(pictures) == 1:
        return default
    if name == "5" and address.word("path"):  # a place on the path asks for the path's picture
        address.change(picture=list(pictures)[-1])
    return controls.pick(
        "Picture",
        {picture: picture for picture in pictures},
        "picture",
        default,
        on_change=partial(address.change, path=None),
        label_visibility="collapsed",
    )


def back_and_next(name: str, picture: str) -> None:
    """They lead through the step's pictures, and then to the start of another step."""
    previous, following = neighbours(name)
    before, after = _either_side(list(STEPS[name].pictures), picture)
    with st.container(horizontal=True):
        if before:
            _turn_to(before, "Back")
        elif previous:
            st.button("Back", on_click=_open, args=[previous])
        if after:
            _turn_to(after, f"Next: {after}", type="primary")
        elif following:
            label = f"Next: {STEPS[following].title}"
            st.button(label, on_click=_open, args=[following], type="primary")


def neighbours(name: str) -> tuple[str | None, str | None]:
    """The steps before and after. The optional step is a detour between steps 2 and 3."""
    return ("2", "3") if name == EXTRA else _either_side(MAIN_STEPS, name)


def scroll_to_title(name: str, picture: str) -> None:
    """Streamlit keeps the scroll position. The script runs again only when its text changes."""
    script = f"/* {name} {picture} */ document.querySelector('.stMain').scrollTo(0, 0)"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True, width="content")


def _open(name: str) -> None:
    """A step starts at its first picture, and step 5 with its outcome hidden."""
    hide_outcome()
    address.change(step=name, picture=next(iter(STEPS[name].pictures)) or None)


def _turn_to(picture: str, label: str, **look: Any) -> None:
    st.button(label, on_click=partial(address.change, picture=picture, path=None), **look)


def _either_side(names: list[str], name: str) -> tuple[str | None, str | None]:
    path = [None, *names, None]
    position = path.index(name)
    return path[position - 1], path[position + 1]
