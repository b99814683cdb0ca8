"""Every export is about the method that was asked for."""

import json
import runpy
from html import unescape

import numpy as np
import pytest

import mvbounds
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.exports.script import Call, Origin, rebuild_script
from mvbounds.plots.classes import class_limits, confusion_heatmap
from mvbounds.reporting.classes import per_class_table


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "quote"),
    [("tnd", ("fo", "tnd")), ("tightest", None), ("cross_fit", None), (np.arange(15), None)],
    ids=str,
)
def test_the_exports_of_a_run_state_one_sentence(method, quote, moons, tmp_path, capsys):
    statement = moons.certificate(method, quote=quote).statement
    origin = Origin(Call("load_dataset", "moons", {"rows": 3000, "noise": 0.02}))
    (tmp_path / "rebuild.py").write_text(
        rebuild_script(moons, moons.method(method, quote), origin), "utf-8"
    )
    assert runpy.run_path(tmp_path / "rebuild.py")["model"].certificate.statement == statement
    assert statement in capsys.readouterr().out
    document = json.loads(certificate_json(moons, moons.method(method, quote)))
    assert (document["statement"], len(document["per_class"])) == (statement, 2)
    moons.report(tmp_path / "report.html", method, quote=quote)
    report = unescape((tmp_path / "report.html").read_text("utf-8"))
    assert statement in report
    assert "Confusion matrix" in report


def test_the_class_figures_and_table_hold_the_counts():
    certificate = mvbounds.HoldOutCertificate(
        np.array([[90, 10], [15, 5]]), np.array(["<b>", "y"]), 0.05
    )
    limits, missed = class_limits(certificate.per_class()).data
    assert (list(missed.x), list(missed.y)) == ([0.1, 0.75], ["&lt;b&gt;", "y"])
    assert all(limits.x > missed.x)
    shares = confusion_heatmap(certificate.confusion()).data[0].z
    assert shares.tolist() == [[0.9, 0.1], [0.75, 0.25]]
    assert per_class_table(certificate)["Missed"].tolist() == ["10%", "75%"]


def counted(counts):
    return mvbounds.HoldOutCertificate(np.array(counts), np.arange(len(counts)), 0.05)


def test_a_chart_of_some_classes_says_so():
    chart = class_limits(counted(np.eye(70, dtype=int) + 1).per_class())
    assert len(chart.data[0].y) == 60
    assert "60 of 70 classes" in chart.layout.yaxis.title.text


def test_a_lucky_coin_is_not_told_to_collect_rows():
    lucky = counted([[4, 2], [2, 4]])  # a fair coin errs on at most 4 of 12 one time in five
    assert lucky.rows_needed(0.45) is None
    assert lucky.rows_needed(0.7) <= 12
    assert counted([[40, 20], [20, 40]]).rows_needed(0.4) > 120
