import hashlib
import json
import runpy
import warnings
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.exports.report_run import report_html
from mvbounds.exports.script import Call, Origin, rebuild_script
from mvbounds.runs.result import Result
from mvbounds.runs.vote_record import VoteRecord
from tests.helpers import HOSTILE, file, hostile_votes_csv

CODE = "'\"\"\"); raise SystemExit('ran') #\\"


@pytest.fixture
def run_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(script):
        (tmp_path / "rebuild.py").write_text(script, encoding="utf-8")
        return runpy.run_path("rebuild.py")

    return run


def test_the_script_rebuilds_the_very_model(people, run_script, capsys):
    people.rename(columns={"größe": CODE}).to_csv(name := f"{CODE}.csv")
    people.iloc[:99, :-1].to_csv("more.csv")
    data = mvbounds.read_table(name, CODE)
    result = mvbounds.run(
        data, 8, 0.5, 0.1, seed=4, kind="extra", max_depth=6, unlabelled="more.csv"
    )
    origin = Origin(Call("read_table", name, {"target": CODE}), Call("read_rows", "more.csv"))
    script = rebuild_script(result, "dis", origin)
    rebuilt = run_script(script)
    assert rebuilt["result"].to_dict() == result.to_dict()
    assert (rebuilt["model"].predict(data.X) == result.model("dis").predict(data.X)).all()
    said = capsys.readouterr().out
    assert f"Test error: {result.test_error('dis')}" in said
    assert "These voters differ" not in said
    run_script(script.replace("seed=4", "seed=5"))
    assert "These voters differ" in capsys.readouterr().out

    people.rename(columns={"größe": CODE})[1:].to_csv(name)
    with pytest.raises(SystemExit, match="not the data"):
        run_script(script)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_script_reads_test_rows_with_options_as_the_result_did(run_script, suffix):
    days = pd.date_range("2024-01-01", periods=300)
    table = pd.DataFrame({"day": days.strftime("%m/%d/%Y"), "x": np.arange(300) / 7})
    table["late"] = np.where(np.arange(300) % 50, days.month > 5, -9)
    table[days.day > 6].to_csv("train.csv", index=False)
    test, options = f"test.{suffix}", {"header": True}
    (pd.DataFrame.to_csv if suffix == "csv" else pd.DataFrame.to_excel)(
        table[days.day <= 6], test, index=False
    )
    main = Call("read_table", "train.csv", {"target": "late", "missing_labels": ["-9"]})
    with warnings.catch_warnings(action="ignore", category=mvbounds.GuaranteeWarning):  # in order
        data = mvbounds.read_table("train.csv", **main.options)
        result = mvbounds.run(data, 3, test=test)
        origin = Origin(main, test=Call("read_table", test, options))
        rebuilt = run_script(rebuild_script(result, "holdout", origin))["result"]
    assert rebuilt.test_votes.digest == result.test_votes.digest


@pytest.mark.parametrize(
    "method", [("tnd", ("fo", "tnd")), ("tightest",), (np.arange(15),)], ids=str
)
def test_the_script_for_votes(moons, run_script, capsys, method):
    mvbounds.write_votes(moons.votes, "votes.csv")
    mvbounds.write_votes(moons.test_votes, "test.csv")
    digest = hashlib.sha256(Path("test.csv").read_bytes()).hexdigest()
    test = Call("read_votes", "test.csv", {}, digest)
    result = mvbounds.result_from_votes(*map(mvbounds.read_votes, ("votes.csv", "test.csv")))
    method = result.method(*method)
    script = rebuild_script(result, method, Origin(Call("read_votes", "votes.csv"), test=test))
    assert run_script(script)["certificate"].statement == result.certificate(method).statement
    assert str(result.test_error(method)) in capsys.readouterr().out
    for path in (Path("test.csv"), Path("votes.csv")):
        whole = path.read_text()
        path.write_text("\n".join(whole.splitlines()[:-1]))
        with pytest.raises(SystemExit, match=f"{path} is not the data"):
            run_script(script)
        path.write_text(whole)


def test_the_certificate_is_enough_to_check_its_bounds(moons):
    document = json.loads(certificate_json(moons, "tnd"))
    again = mvbounds.certify(moons.votes, document["weights"], document["settings"]["delta"])
    assert again.to_dict()["bounds"] == pytest.approx(document["bounds"])
    assert (document["format_version"], document["data"]["sha256"]) == (1, moons.data.digest)
    assert document["versions"]["mvbounds"] == mvbounds.__version__


def test_the_report_holds_no_markup_of_the_user():
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    result = Result(VoteRecord(mvbounds.read_votes(file(hostile_votes_csv()))), 0.05)
    parser.feed(report_html(result, "tnd", ["tnd"], ["fo", "tnd"]))
    assert not [
        tag for tag, attributes in tags if tag in ("img", "b") or {"src", "href"} & set(attributes)
    ]
    assert any(text == HOSTILE[-2] for text in texts)


@pytest.mark.filterwarnings("ignore::mvbounds.exceptions.GuaranteeWarning")
def test_the_label_the_baseline_and_the_warnings_reach_every_export(run_script, capsys):
    result = mvbounds.run(mvbounds.load_dataset("patients", rows=600), 3)
    (warning,), statement = result.warnings, result.certificate().statement
    assert "“class”" in statement
    origin = Origin(Call("load_dataset", "patients", {"rows": 600}))
    run_script(rebuild_script(result, "tnd", origin))
    for text in (capsys.readouterr().out, unescape(report_html(result, "tnd", ["tnd"], ["tnd"]))):
        assert (text.count(warning), text.count(statement)) == (1, 1)
    document = json.loads(certificate_json(result, "tnd"))
    assert (document["statement"], document["warnings"]) == (statement, [warning])
    assert result.to_dict()["warnings"] == [warning]
