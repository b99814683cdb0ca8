"""A study in words and as a formatted table, the same on a page and in a terminal."""

from decimal import ROUND_CEILING, Decimal

import pandas as pd

from mvbounds.datasets.catalog import label_of
from mvbounds.reporting.names import vote_name
from mvbounds.reporting.study_frames import guarantees_frame
from mvbounds.reporting.study_names import many_class_sets, without_idle_votes
from mvbounds.reporting.tables import kind_words
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.settings import Settings
from mvbounds.stored.results_file import READY_MADE, is_ready_made, whole_runs
from mvbounds.studies.several import SETTING_WORDS
from mvbounds.studies.table import one_study
from mvbounds.text import counted
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS, WEIGHTINGS
from mvbounds.training.kinds import VOTER_KINDS

_TOLD_IF_CHANGED = (
    "max_depth",
    "max_features",
    "test_share",
    "labelled_share",
    "validation_share",
    "seed",
)


def describe_study(table: pd.DataFrame) -> str:
    """A study's runs and settings, and what to know of rows that other releases wrote."""
    table = one_study(table)
    first, runs = table.iloc[0], len(table.groupby(["dataset", "repeat"]))
    kind, bags = first["kind"], f" · bag fraction {first['bag_fraction']:g}"
    if is_ready_made(table).any():
        kind, bags = READY_MADE, ""
    elif kind in VOTER_KINDS:
        kind = kind_words(VOTER_KINDS[kind].label, first["n_voters"])
    line = (
        f"{counted(runs, 'run')} on {counted(table['dataset'].nunique(), 'data set')} · "
        f"{counted(first['n_voters'], 'voter')} ({kind}){bags} · δ = {first['delta']:g}"
    )
    if bags and not first["replace"]:
        line += " · drawn without replacement"
    for name in _TOLD_IF_CHANGED:
        if pd.notna(value := first[name]) and value not in ("", getattr(Settings(), name)):
            line += f" · {SETTING_WORDS[name]} {value}"
    if first["prior"]:
        line += " · a given prior"
    for row in table.dropna(subset=["noise", "data_rows"]).drop_duplicates("dataset").itertuples():
        rows = counted(row.data_rows, "row")
        line += f" · {label_of(row.dataset)}: {rows}, label noise {row.noise:g}"
    for name in table["dataset"][table["declared_independent"].isin([True])].unique():
        line += f" · {label_of(name)}: the rows were declared independent"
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
    main = [*MAIN_WEIGHTINGS, "prior", *(["mtnd"] if many_class_sets(table) else [])]
    return {
        i: WEIGHTINGS[i].label if i in WEIGHTINGS else stored[i] or i
        for i in stored.index
        if i not in METHODS and (every or i in main)
    }


def study_table(table: pd.DataFrame) -> pd.DataFrame:
    """One row of text per data set and method. A single run has no spread."""
    table = without_idle_votes(one_study(table))
    labels = study_weightings(table, every=True) | {i: vote_name(None, i) for i in METHODS}
    rows = []
    for (name, i), both in guarantees_frame(table).groupby(["dataset", "weighting"], sort=False):
        error, guarantee = both["mean"]
        ceiling = Decimal(f"{guarantee:.14f}").quantize(Decimal("1e-5"), ROUND_CEILING)
        spreads = [
            f"{mean:.5f} ± {row.sd:.5f}" if row.runs > 1 else f"{mean:.5f}"
            for mean, row in zip((error, ceiling), both.itertuples(), strict=True)
        ]
        rows.append([label_of(name), labels[i], str(both["runs"].iloc[0]), *spreads])
    columns = ["Data set", "Weights", "Runs", "Test error (mean ± sd)", "Guarantee (mean ± sd)"]
    return pd.DataFrame(rows, columns=columns)
