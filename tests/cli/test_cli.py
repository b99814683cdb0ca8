import json

import pytest

import mvbounds
from mvbounds.checks.finding import warnings_of
from mvbounds.cli.commands import main
from mvbounds.datasets.checked import checked
from mvbounds.paths import SAMPLE_DATA

VOTES, TEST_VOTES = (str(SAMPLE_DATA / f"example_{name}.csv") for name in ("votes", "test_votes"))


def test_your_own_table_leads_with_the_tightest_and_a_bundled_set_with_the_papers(
    people, tmp_path, capsys
):
    people.to_csv(path := tmp_path / "people.csv", index=False)
    saving = ["--voters", "5", "--save", str(model := tmp_path / "model.skops")]
    assert main(["run", str(path), "--target", "größe", *saving]) == 0
    best = mvbounds.run(path, 5, target="größe").certificate("tightest").statement
    printed = capsys.readouterr().out
    assert printed.index(best) < printed.index("C-bound")
    assert mvbounds.load_model(model).certificate.statement == best
    assert main(["run", "moons", *saving]) == 0
    assert mvbounds.load_model(model).certificate.guarantee.id == "tnd"


def test_json_is_the_library_result_and_notes_go_to_standard_error(people, tmp_path, capsys):
    people.to_csv(path := tmp_path / "people.csv", sep=";", decimal=",")
    options = ["--target", "größe", "--voters", "7", "--seed", "3", "--cross-fit", "--json"]
    assert main(["run", str(path), *options]) == 0
    printed = capsys.readouterr()
    document = json.loads(printed.out)
    result = mvbounds.run(path, 7, target="größe", seed=3, cross_fit=True)
    assert document.pop("certificate")["statement"] == result.certificate("tightest").statement
    assert document == result.to_dict() | {"blend": result.certified("blend").to_dict()}
    assert {"rows", "features", "classes", "target", "notes"} <= set(document["data"])
    assert {"test_error", "bound"} <= set(document["cross_fit"])
    for weighting in ("uniform", "fo", "tnd"):
        assert {"test_error", "weights", "bounds"} <= set(document["weightings"][weighting])
    assert "decimal comma" in printed.err
    assert "Training" in printed.err


def test_flags_reach_the_settings(capsys):
    flags = "--kind extra --no-replace --bag-fraction 0.5 --max-depth 3 --max-features 1 --voters 2"
    main(["run", "breast_cancer", *flags.split(), "--test-share", "0", "--json"])
    document = json.loads(capsys.readouterr().out)
    names = ("kind", "replace", "bag_fraction", "max_depth", "max_features")
    assert [document["settings"][name] for name in names] == ["extra", False, 0.5, 3, 1]
    assert document["weightings"]["tnd"]["test_error"] is None


def test_certify_with_and_without_test_rows(capsys):
    main(["certify", VOTES])
    assert "no test error" in capsys.readouterr().out
    main(["certify", VOTES, "--test", TEST_VOTES, "--weighting", "fo", "--delta", "0.1", "--json"])
    document, test = json.loads(capsys.readouterr().out), mvbounds.read_votes(TEST_VOTES)
    certificate = mvbounds.certify(mvbounds.read_votes(VOTES), "fo", 0.1)
    assert document["bounds"] == certificate.to_dict()["bounds"]
    assert document["test_error"] == (certificate.predict(test.predictions) != test.labels).mean()


@pytest.mark.parametrize("command", ["run", "study --repeats 1 --out study.csv"])
def test_a_warning_is_printed_once_and_groups_end_it(command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = [*command.split(), "patients", "--rows", "600", "--voters", "3", "--jobs", "1"]
    [warning] = warnings_of(checked(mvbounds.load_dataset("patients", rows=600)).findings)
    assert main(arguments) == 0
    printed = capsys.readouterr()
    assert (printed.out.count(warning), printed.err.count(warning)) == (1, 0)
    (tmp_path / "study.csv").unlink(missing_ok=True)
    assert main([*arguments, "--groups", "patient_id"]) == 0
    printed = capsys.readouterr().out
    assert "Warning" not in printed
    assert ("80 training groups" in printed) == (command == "run")
