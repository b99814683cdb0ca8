"""Each warning about the rows reaches the user, whichever way the rows come in."""

import re
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline

import mvbounds
from mvbounds.cli.commands import main

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(300, 3)).astype("f4"), dtype=float).add_prefix("x")
TABLE = X.assign(label=np.where(RNG.random(300) < 0.5, "yes", "no"))
COPIES = pd.concat([TABLE] * 3, ignore_index=True)
RARE = X.assign(label=np.where(X.index < 15, "fraud", "fine"))
TIMES = pd.Timestamp("2020") + pd.to_timedelta(RNG.permutation(900), unit="h")
# Voters with bags measure the copies, and the other ways in count them.
COPIED = r"(Will new rows be copies of these|600 of 900 rows \(66.7%\)).*can be false"
CASES = {
    "numeric id": (COPIES.assign(stamp=RNG.permutation(900) * 7), COPIED),
    "text id": (COPIES.assign(stamp=[f"r{i}" for i in range(900)]), COPIED),
    "timestamp": (COPIES.assign(stamp=TIMES), COPIED),
    "beyond float32": (COPIES.assign(x0=COPIES["x0"] * (1 + 1e-12 * COPIES.index)), COPIED),
    "under a quarter": (
        pd.concat([RARE, *[RARE[:15]] * 6]),
        r"85\.7% of those labelled.*can be false",
    ),
    "well under": (pd.concat([RARE, RARE[:15]]), "50% of those labelled.*can be false"),
    "repeating number": (TABLE.assign(patient_id=X.index // 5), 'groups="patient_id"'),
    "repeating text": (TABLE.assign(subject=[f"s{i // 5}" for i in X.index]), 'groups="subject"'),
    "date": (TABLE.assign(seen=TIMES[:300]), "not about the future"),
}


def from_ensemble(X, y):
    """Text and dates reach a forest through a pipeline, which is scored on held-out rows."""
    forest = RandomForestClassifier(10, random_state=0)
    if pd.DataFrame(X).select_dtypes(exclude="number").empty:
        return mvbounds.votes_from_ensemble(forest.fit(X, y), X, y)
    model = make_pipeline(make_column_transformer(("passthrough", ["x0", "x1"])), forest)
    model.fit(X.assign(x0=-X["x0"])[:200], y[:200])
    return mvbounds.votes_from_ensemble(model, X, y, held_out=True)


def said(caught):
    return "\n".join(str(warning.message) for warning in caught)


WAYS = {
    "pair": lambda X, y: mvbounds.run((X, y), 5),
    "dataset": lambda X, y: mvbounds.run(mvbounds.Dataset(X, y), 5),
    "vote": lambda X, y: mvbounds.MajorityVoteClassifier(n_estimators=5, random_state=0).fit(X, y),
    "cross-fit": lambda X, y: mvbounds.CrossFitClassifier(random_state=0).fit(X, y),
    "ensemble": from_ensemble,
}


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("case", CASES)
def test_rows_in_memory_draw_the_warning(case, way):
    table, expected = CASES[case]
    with pytest.warns(mvbounds.GuaranteeWarning) as caught:
        WAYS[way](table.drop(columns="label"), table["label"])
    assert re.search(expected, said(caught))


@pytest.mark.parametrize("way", WAYS)
def test_an_id_is_seen_through_in_an_array(way):
    table, expected = CASES["numeric id"]
    rows = table.drop(columns="label").to_numpy()
    with pytest.warns(mvbounds.GuaranteeWarning) as caught:
        WAYS[way](rows, table["label"].to_numpy())
    assert re.search(expected, said(caught))


@pytest.mark.parametrize("way", WAYS)
def test_honest_rows_draw_none(way):
    with warnings.catch_warnings(action="error", category=mvbounds.GuaranteeWarning):
        WAYS[way](X, TABLE["label"])


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_file_draws_the_warning_in_python_and_on_the_command_line(case, tmp_path, capsys):
    table, expected = CASES[case]
    table.to_csv(path := tmp_path / "rows.csv", index=False)
    with pytest.warns(mvbounds.GuaranteeWarning) as caught:
        mvbounds.run(mvbounds.read_table(path), 5)
    assert re.search(expected, said(caught))
    main(["run", str(path), "--voters", "5"])
    assert re.search(expected, " ".join("".join(capsys.readouterr()).split()))


def test_the_caution_on_dates_claims_no_split_where_rows_were_given():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=40), "size": range(40)})
    y = np.arange(40) % 2
    with pytest.warns(mvbounds.GuaranteeWarning, match="same period") as caught:
        mvbounds.certify_model(SimpleNamespace(predict=lambda rows: y), X, y)
    assert not any("split" in str(warning.message) for warning in caught)
