"""Seeded walks through pages and controls. No step may raise, or word a number badly."""

import random
import re

import pytest

from mvbounds.dashboard.shell import PAGES
from tests.dashboard.test_pages import visit, words

pytestmark = pytest.mark.slow

# Controls whose whole range would be slow, and the values that they take.
VALUES = {
    "data": ["moons", "twonorm", "breast_cancer", "example_votes", "example_networks", "table"],
    "voters": [1, 2, 3, 7, 12],
    "typed_voters": [1, 4, 11],
    "rows": [10, 40, 600],
    "repeats": [1, 2],
    "depth": [None, 1, 3],
    "delta": [1e-9, 0.05, 0.5, 2.0],
    "prior": ["", "", "1, 0", "3, 1, 1", "0, 0, 1"],
}
KINDS = ("selectbox", "slider", "toggle", "number_input", "button_group", "text_input")
AWKWARD = re.compile(
    r"(?<![\d,.])1 (voters|rows|classes|runs|steps|groups|points\b(?! of))"
    r"|from (\S+) to \2[ ,;]|\bnan\b|\bNone\b|each guarantees nothing"
)


def move(control, kind, rng):
    if control.key in VALUES:
        control.set_value(rng.choice(VALUES[control.key]))
    elif kind == "toggle":
        control.set_value(not control.value)
    elif kind == "selectbox" and control.key != "kind":
        control.select_index(rng.randrange(len(control.options)))
    elif kind in ("selectbox", "button_group"):
        label = rng.choice(control.options)
        control.set_value(label)
    elif control.min is not None and control.max is not None:
        value = control.min if control.value is None else control.value
        control.set_value(type(value)(rng.choice([control.min, control.max, value])))


def step(app, rng):
    """Do one random thing, and say what it was."""
    if rng.random() < 0.3:
        app.switch_page(f"pages/{(page := rng.choice(list(PAGES)))}.py")
        return page
    part = app.sidebar if rng.random() < 0.5 else app.main
    controls = [
        (control, kind)
        for kind in (*KINDS, "button")
        for control in getattr(part, kind)
        if not control.disabled
        and (kind != "text_input" or control.key in VALUES)
        and "study" not in control.label.lower()
    ]
    if not controls:
        return "nothing"
    control, kind = rng.choice(controls)
    control.click() if kind == "button" else move(control, kind, rng)
    return f"{control.label} = {control.value}"


@pytest.mark.parametrize("seed", range(2))
def test_no_sequence_of_controls_and_pages_breaks(seed):
    rng, app, done = random.Random(seed), visit(rows="600", voters="12"), []
    for _ in range(25):
        done.append(step(app, rng))
        assert not app.run().exception, done
        assert not AWKWARD.search(words(app)), done


def test_the_ensemble_may_shrink_below_the_voters_kept():
    app = visit("weights", keep="12")
    for voters in (5, 1, 2):
        assert not app.slider("voters").set_value(voters).run().exception
    assert app.slider("keep").value == 2
