import json
import subprocess
import sys

import pytest

import mvbounds
from mvbounds.checks.finding import warnings_of
from mvbounds.cli.commands import main
from mvbounds.datasets.checked import checked
from mvbounds.paths import SAMPLE_DATA
from mvbounds.text import at_most

VOTES, TEST_VOTES = (str(SAMPLE_DATA / f"example_{name}.csv") for name in ("votes", "test_votes"))


def test_json_is_the_library_result_and_notes_go_to_standard_error(people, tmp_path, capsys):
    people.to_csv(path := tmp_path / "people.csv", sep=";", decimal=",")
    options = ["--target", "größe", "--voters", "7", "--seed", "3", "--cross-fit", "--json"]
    assert main(["run", str(path), *options]) == 0
    printed = capsys.readouterr()
    document = json.loads(printed.out)
    assert document == mvbounds.run(path, 7, target="größe", seed=3, cross_fit=True).to_dict()
    assert {"rows", "features", "classes", "target", "notes"} <= set(document["data"])
    assert {"test_error", "bound"} <= set(document["cross_fit"])
    for weighting in ("uniform", "fo", "tnd"):
        assert {"test_error", "weights", "bounds"} <= set(document["weightings"][weighting])
    assert "decimal comma" in printed.err
    assert "Training" in printed.err


def test_the_table_quotes_the_guarantee(moons, capsys):
    main(["run", "moons", "--rows", "3000", "--noise", "0.02", "--voters", "15", "--all"])
    printed = capsys.readouterr().out
    assert f"at most {at_most(moons.certificate().guarantee.value)} of new examples" in printed
    assert "Best voter" in printed


def test_flags_reach_the_settings(capsys):
    flags = "--kind extra --no-replace --bag-fraction 0.5 --max-depth 3 --max-features 1 --voters 2"
    main(["run", "breast_cancer", *flags.split(), "--test-share", "0", "--json"])
    document = json.loads(capsys.readouterr().out)
    expected = {
        "kind": "extra",
        "replace": False,
        "bag_fraction": 0.5,
        "max_depth": 3,
        "max_features": 1,
    }
    assert expected.items() <= document["settings"].items()
    assert document["weightings"]["tnd"]["test_error"] is None


def test_certify_with_and_without_test_rows(capsys):
    main(["certify", VOTES])
    assert "no test error" in capsys.readouterr().out
    main(["certify", VOTES, "--test", TEST_VOTES, "--weighting", "fo", "--delta", "0.1", "--json"])
    document, test = json.loads(capsys.readouterr().out), mvbounds.read_votes(TEST_VOTES)
    certificate = mvbounds.certify(mvbounds.read_votes(VOTES), "fo", 0.1)
    assert document["bounds"] == certificate.to_dict()["bounds"]
    assert document["test_error"] == (certificate.predict(test.predictions) != test.labels).mean()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "moons", "--delta", "1.5"], "δ"),
        (["run", "nowhere.csv"], "neither a file"),
        (["run", "."], "directory"),
        (["run", "letter", "--rows", "50"], "synthetic"),
        (["certify", "nowhere.csv"], "No such file"),
        (["certify", VOTES, "--test", VOTES], "every voter"),
        (["study", "moons", "--repeats", "0", "--out", "x.csv"], "repeats"),
        (["study", "moons", "--repeats", "1", "--out", "no/such/folder.csv"], "Cannot write"),
        (["app", "--study", VOTES], "not a results file"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(arguments, cause, capsys):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)


def test_importing_the_library_loads_no_user_interface():
    probe = "import sys, mvbounds; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"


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
