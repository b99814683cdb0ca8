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
from mvbounds.reporting.classes import per_class_caption, per_class_table, rows_advice

METHODS = [
    ("fo", None),
    ("tnd", ("fo", "tnd")),
    ("holdout", None),
    ("tightest", None),
    (np.arange(15), None),
]


@pytest.mark.slow
@pytest.mark.parametrize(("method", "quote"), [*METHODS, ("cross_fit", None)], ids=str)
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


@pytest.mark.parametrize(("method", "quote"), METHODS, ids=str)
def test_the_script_for_votes_takes_any_method(method, quote, moons, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mvbounds.write_votes(moons.votes, "votes.csv")
    mvbounds.write_votes(moons.test_votes, "test.csv")
    result = mvbounds.result_from_votes(*map(mvbounds.read_votes, ("votes.csv", "test.csv")))
    origin = Origin(Call("read_votes", "votes.csv"), test=Call("read_votes", "test.csv"))
    (tmp_path / "rebuild.py").write_text(
        rebuild_script(result, result.method(method, quote), origin), "utf-8"
    )
    rebuilt = runpy.run_path("rebuild.py")["certificate"]
    assert rebuilt.statement == result.certificate(method, quote=quote).statement


def test_the_class_figures_and_table_hold_the_counts():
    certificate = mvbounds.HoldOutCertificate(
        np.array([[90, 10], [15, 5]]), np.array(["<b>", "y"]), 0.05
    )
    limits, missed = class_limits(certificate.per_class()).data
    assert (list(missed.x), list(missed.y)) == ([0.1, 0.75], ["&lt;b&gt;", "y"])
    assert all(limits.x > missed.x)
    assert confusion_heatmap(certificate.confusion()).data[0].z.tolist() == [
        [0.9, 0.1],
        [0.75, 0.25],
    ]
    assert per_class_table(certificate)["Missed"].tolist() == ["10%", "75%"]
    assert "the floor is 20.8%" in rows_advice(certificate, 0.1)
    assert "would take about" in rows_advice(certificate, 0.22)
    assert "already meets" in rows_advice(certificate, 0.5)


def counted(counts):
    return mvbounds.HoldOutCertificate(np.array(counts), np.arange(len(counts)), 0.05)


def test_the_caption_spells_a_numbered_class_as_the_table_does():
    assert per_class_caption(counted([[90, 10], [15, 5]])).startswith("“1” is missed")


def test_a_chart_of_some_classes_says_so():
    chart = class_limits(counted(np.eye(70, dtype=int) + 1).per_class())
    assert len(chart.data[0].y) == 60
    assert "60 of 70 classes" in chart.layout.yaxis.title.text


def test_the_advice_offers_a_tighter_bound_only_where_there_is_one(moons):
    assert rows_advice(moons.certificate("holdout"), 0.001).endswith("a vote that errs less.")
    for method in ("tnd", "cross_fit"):
        assert "or the hold-out bound" in rows_advice(moons.certificate(method), 0.001)


def test_a_lucky_coin_is_not_told_to_collect_rows():
    lucky = counted([[4, 2], [2, 4]])  # a fair coin errs on at most 4 of 12 one time in five
    assert lucky.rows_needed(0.45) is None
    assert "may be chance" in rows_advice(lucky, 0.45)
    assert lucky.rows_needed(0.7) <= 12
    assert counted([[40, 20], [20, 40]]).rows_needed(0.35) > 120


def test_misses_of_a_part_of_the_vote_are_not_put_down_to_the_whole():
    labels = np.repeat(["a", "b"], 30)
    said = np.column_stack([labels, labels, np.full(60, "a")]).astype(object)
    said[0, 0] = said[1, 1] = "b"  # voters that never err would get no guarantee
    assert (mvbounds.certify(mvbounds.Votes(said, labels), "uniform").predict(said) == labels).all()
    whole = mvbounds.certify(mvbounds.Votes(said, labels), [1, 1, 5])
    assert "The vote misses most of the class “b”: it finds 0 of the 30" in whole.statement
    scored = np.ones(said.shape, bool)
    scored[35:, :2] = False
    part = mvbounds.certify(mvbounds.Votes(said, labels, scored), "uniform")
    assert "Judged by the voters that never saw each example" in part.statement
    assert "they find 5 of the 30" in part.statement
