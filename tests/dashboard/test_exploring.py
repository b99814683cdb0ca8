import json
import re
from dataclasses import replace

import pytest

from mvbounds.reporting.captions import change
from mvbounds.reporting.pair_captions import pair
from mvbounds.reporting.pair_frames import error_table
from mvbounds.reporting.tables import missing_reasons
from tests.dashboard.test_pages import charts, go, visit, widget, words
from tests.helpers import sentence


def layouts(app):
    return [json.loads(chart.proto.spec)["layout"] for chart in app.get("plotly_chart")]


def test_a_pinned_result_stands_beside_the_current_one_and_a_link_carries_both(moons):
    app = widget(visit().button, "Pin to compare").click().run()
    app.number_input("typed_voters").set_value(5).run()
    app.button_group("weighting").set_value("fo").run()
    moved = change(moons.certified("tnd"), moons.head(5).certified("fo"))
    linked = visit(voters="5", weighting="FO", pin=app.query_params["pin"])
    for each in (app, go(go(app, "errors"), "bounds"), linked):
        assert all(said in words(each) for said in ("15 → 5", "TND → FO", moved))
    pinned, now = layouts(app)[:2]
    assert pinned["xaxis"]["range"] == now["xaxis"]["range"]
    assert "What changed" not in words(widget(app.button, "Unpin").click().run())


def test_a_pinned_tightest_bound_keeps_its_split_of_delta():
    app = visit(tightest="true")
    pinned = re.search(r"at most (\S+) of", words(app))[1]
    widget(app.button, "Pin to compare").click().run().toggle("all").set_value(True).run()
    assert f"from {pinned} " in words(app)


def test_a_pin_at_another_delta_is_another_promise(moons):
    told = words(visit(pin="data=moons&rows=3000&noise=0.02&voters=15&delta=0.5"))
    pinned = replace(moons, delta=0.5)
    assert change(pinned.certified("tnd"), moons.certified("tnd")) in told
    assert sentence(pinned) in told


def test_a_guarantee_under_a_warning_is_not_said_to_hold():
    together = "data=patients&visits=1200&voters=15"
    app = visit(pin=together)
    assert (len(app.warning), "not cover new patients" in words(app)) == (0, False)
    app = visit(pin=f"{together}&groups=false")
    assert len(app.warning) == 1
    assert "on its own, but a random split's does not cover new patients" in words(app)
    told = words(visit(data="Patients", visits="1200", groups="false"))
    assert "confidence. None of them covers new patients" in told


@pytest.mark.parametrize(
    "pin", ["data=nope", "voters=x", "odd=1", "test=nan", "data=table", "weighting=cross_fit"]
)
def test_a_bad_pin_spoils_nothing_else(pin):
    app = visit(pin=pin)
    assert ("cannot be shown" in words(app), charts(app)) == (True, 4)


def test_weight_bars_share_an_axis_unless_told_not_to(moons):
    heaviest = [moons.certificate(w).weights.max() for w in ("fo", "tnd")]
    for link, tops in (({}, [max(heaviest)] * 2), ({"axis": "false"}, heaviest)):
        drawn = [layout["yaxis"]["range"][1] for layout in layouts(visit("weights", **link))[:2]]
        assert drawn == pytest.approx([1.05 * top for top in tops])


def test_the_link_names_the_pair(moons):
    app = visit("errors", first="tree 4", second="tree 9")
    assert pair(error_table(moons.votes, 3, 8)) in words(app)


def test_a_bound_that_does_not_apply_has_its_reason_given_once(moons):
    [reason] = missing_reasons(moons, ["tnd"], ["direct", "binomial", "margin"])
    assert words(visit(all="true")).count(reason) == 1


def test_fixed_weights_are_not_said_to_be_chosen_anew():
    assert "chosen anew" not in words(visit("sweeps", weighting="Uniform"))


def test_a_depth_sweep_on_stumps_says_why_it_has_no_picture():
    app = visit("sweeps", vary="Tree depth", kind="Stumps")
    assert ("depth" in words(app), charts(app)) == (True, 0)
