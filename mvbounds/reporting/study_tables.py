"""A study in words and as a formatted table, the same on a page and in a terminal."""

import pandas as pd

from mvbounds.datasets import label_of
from mvbounds.ensembles import VOTER_KINDS
from mvbounds.reporting.study_frames import guarantees_frame
from mvbounds.studies import whole_runs
from mvbounds.text import counted
from mvbounds.theory import WEIGHTINGS


def describe_study(table: pd.DataFrame) -> str:
    """A study's runs and settings, and what to know of rows that other releases wrote."""
    first, runs = table.iloc[0], len(table.groupby(["dataset", "repeat"]))
    kind = getattr(VOTER_KINDS.get(first["kind"]), "label", first["kind"]).lower()
    line = (
        f"{counted(runs, 'run')} on {counted(table['dataset'].nunique(), 'data set')} · "
        f"{counted(first['n_voters'], 'voter')} ({kind}) · "
        f"bag fraction {first['bag_fraction']:g} · δ = {first['delta']:g}"
    )
    if partial := runs - len(whole_runs(table)):
        line += f" · rows are missing from {counted(partial, 'run')}"
    if (table["format_version"] == 1).any():
        line += " · runs of format 1 recorded no warnings"
    if table["versions"].nunique() > 1:
        line += " · the means mix runs of different releases, whose formulas or voters may differ"
    return line


def study_table(table: pd.DataFrame) -> pd.DataFrame:
    """One row of text per data set and weighting."""
    labels = table.groupby("weighting")["weighting_label"].max().to_dict()
    labels |= {i: w.label for i, w in WEIGHTINGS.items()} | {"cross_fit": "Cross-fit vote"}
    rows = []
    for (name, i), both in guarantees_frame(table).groupby(["dataset", "weighting"], sort=False):
        spreads = [f"{row.mean:.5f} ± {row.sd:.5f}" for row in both.itertuples()]
        rows.append([label_of(name), labels[i] or i, str(both["runs"].iloc[0]), *spreads])
    columns = ["Data set", "Weights", "Runs", "Test error (mean ± sd)", "Own bound (mean ± sd)"]
    return pd.DataFrame(rows, columns=columns)
