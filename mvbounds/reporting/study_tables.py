"""A study in words and as a formatted table, the same on a page and in a terminal."""

import pandas as pd

from mvbounds.datasets import label_of
from mvbounds.ensembles import VOTER_KINDS
from mvbounds.reporting.study_frames import guarantees_frame
from mvbounds.reporting.tables import kind_words
from mvbounds.runs import Settings
from mvbounds.studies import whole_runs
from mvbounds.text import counted
from mvbounds.theory import MAIN_WEIGHTINGS, WEIGHTINGS

_TOLD_IF_CHANGED = {
    "max_depth": "tree depth",
    "max_features": "features per split",
    "test_share": "test share",
    "labelled_share": "labelled share",
    "validation_share": "validation share",
    "seed": "first seed",
}


def describe_study(table: pd.DataFrame) -> str:
    """A study's runs and settings, and what to know of rows that other releases wrote."""
    first, runs = table.iloc[0], len(table.groupby(["dataset", "repeat"]))
    if (kind := first["kind"]) in VOTER_KINDS:
        kind = kind_words(VOTER_KINDS[kind].label, first["n_voters"])
    line = (
        f"{counted(runs, 'run')} on {counted(table['dataset'].nunique(), 'data set')} · "
        f"{counted(first['n_voters'], 'voter')} ({kind}) · "
        f"bag fraction {first['bag_fraction']:g} · δ = {first['delta']:g}"
    )
    if not first["replace"]:
        line += " · drawn without replacement"
    for name, words in _TOLD_IF_CHANGED.items():
        if pd.notna(value := first[name]) and value not in ("", getattr(Settings(), name)):
            line += f" · {words} {value}"
    if first["prior"]:
        line += " · a given prior"
    for row in table.dropna(subset=["noise", "data_rows"]).drop_duplicates("dataset").itertuples():
        rows = counted(row.data_rows, "row")
        line += f" · {label_of(row.dataset)}: {rows}, label noise {row.noise:g}"
    if partial := runs - len(whole_runs(table)):
        line += f" · rows are missing from {counted(partial, 'run')}"
    if (table["format_version"] == 1).any():
        line += " · runs of format 1 recorded no warnings"
    if table["versions"].nunique() > 1:
        line += " · the means mix runs of different releases, whose formulas or voters may differ"
    return line


def study_weightings(table: pd.DataFrame, every: bool = False) -> dict[str, str]:
    """The label of each weighting to show: the paper's and the prior's, or all that it holds."""
    stored = table.groupby("weighting", sort=False)["weighting_label"].max()
    return {
        i: WEIGHTINGS[i].label if i in WEIGHTINGS else stored[i] or i
        for i in stored.index
        if i != "cross_fit" and (every or i in (*MAIN_WEIGHTINGS, "prior"))
    }


def study_table(table: pd.DataFrame) -> pd.DataFrame:
    """One row of text per data set and weighting. A single run has no spread."""
    labels = study_weightings(table, every=True) | {"cross_fit": "Cross-fit vote"}
    rows = []
    for (name, i), both in guarantees_frame(table).groupby(["dataset", "weighting"], sort=False):
        spreads = [
            f"{row.mean:.5f}" + f" ± {row.sd:.5f}" * (row.runs > 1) for row in both.itertuples()
        ]
        rows.append([label_of(name), labels[i], str(both["runs"].iloc[0]), *spreads])
    columns = ["Data set", "Weights", "Runs", "Test error (mean ± sd)", "Own bound (mean ± sd)"]
    return pd.DataFrame(rows, columns=columns)
