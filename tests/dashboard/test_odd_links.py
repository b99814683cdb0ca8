"""No number in a link ends in an uncaught error, which `visit` would report."""

from urllib.parse import urlencode

import pytest

from mvbounds.dashboard.lesson import STEPS
from mvbounds.dashboard.state.choices import CONTROLS
from tests.dashboard.test_pages import visit, words

pytestmark = pytest.mark.slow

ODD = ("9" * 30, "9" * 400, "-inf", "nan", "1e-320")
TINY = {"rows": "200", "voters": "3"}
NUMBERS = [k for k, (_, v) in CONTROLS.items() if v in (None, "") or type(v) in (int, float)]


@pytest.mark.parametrize("key", NUMBERS)
def test_a_pin_and_a_kept_study_take_any_number(key):
    for word in ODD:
        text = urlencode(TINY | {"data": "patients" if key == "visits" else "moons", key: word})
        assert "With 95% confidence" in words(visit(pin=text))
        visit("study", study="A new study", studies=f"sets=moons&repeats=1&{text}")


@pytest.mark.parametrize(
    ("page", "link"),
    [
        *((page, {}) for page in ("weights", "sweeps", "tighten", "decide")),
        ("decide", {"rule": "Catch one class"}),
        ("study", {"study": "A new study", "study_data": "Moons"}),
        *(("learn", {"step": step}) for step in STEPS),
    ],
)
def test_every_control_takes_any_number_from_a_link(page, link):
    app = visit(page, **TINY, **link)
    place = app if page == "weights" else app.main  # the sidebar is the same on every page
    for control in (*place.number_input, *place.slider, *place.select_slider):
        for word in ODD if control.key else ():
            visit(page, **TINY | link | {control.key: word})
