"""A study in words and as a formatted table, the same on a page and in a terminal."""

import pandas as pd

from mvbounds.datasets import label_of
from mvbounds.ensembles import VOTER_KINDS
from mvbounds.reporting.study_frames import guarantees_frame
from mvbounds.studies import whole_runs
from mvbounds.text import counted
from mvbounds.theory import MAIN_WEIGHTINGS, WEIGHTINGS


def describe_study(table: pd.DataFrame) -> str:
    """A study's runs and settings, and what to know of rows that other releases wrote."""
    first, runs = table.iloc[0], len(table.groupby(["dataset", "repeat"]))
    kind = VOTER_KINDS[kind].label.lower() if (kind := first["kind"]) in VOTER_KINDS else kind
    line = (
        f"{counted(runs, 'run')} on {counted(table['dataset'].nunique(), 'data set')} · "
        f"{counted(first['n_voters'], 'voter')} ({kind}) · "
        f"bag fraction {first['bag_fraction']:g} · δ = {first['delta']:g}"
    )
    if first["validation_share"]:
        line += f" · validation share {first['validation_share']:g}"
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
