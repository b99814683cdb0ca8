"""What an earlier release stored still opens, and the public names stay."""

import json
from pathlib import Path

import pandas as pd

import mvbounds
from mvbounds.cli.commands import main

STORED = Path(__file__).parent / "fixtures" / "format-1"


def keys(document, prefix=""):
    if not isinstance(document, dict):
        return {prefix}
    return {
        prefix,
        *(key for name, value in document.items() for key in keys(value, f"{prefix}/{name}")),
    }


def test_a_study_file_opens_whole():
    table, raw = mvbounds.read_study(STORED / "study.csv"), pd.read_csv(STORED / "study.csv")
    pd.testing.assert_frame_equal(
        table.select_dtypes("float64"), raw[table.select_dtypes("float64").columns]
    )
    assert set(raw) <= set(table)


def test_a_votes_table_opens_whole():
    votes = mvbounds.read_votes(STORED / "votes.csv")
    assert (votes.names, votes.labels.tolist()) == (("net", "=tree"), ["=a", "NA", "NA", "=a"])
    assert votes.predictions.tolist() == [["=a", None], ["NA", "=a"], [None, "NA"], ["NA", "=a"]]
    assert len(votes.unlabelled_codes) == 1


def test_a_certificate_keeps_its_keys_and_its_data_hash(capsys):
    main(["certify", str(STORED / "votes.csv"), "--json"])
    now, then = (
        json.loads(capsys.readouterr().out),
        json.loads((STORED / "certificate.json").read_text()),
    )
    assert keys(then) <= keys(now)
    assert now["data"]["sha256"] == then["data"]["sha256"]


def test_the_hash_of_a_table_stays_so_that_old_studies_resume():
    stored = mvbounds.read_study(STORED / "study.csv")["data_sha256"][0]
    assert mvbounds.load_dataset("moons", rows=400).digest == stored
