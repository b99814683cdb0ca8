"""The paper's published figures, and when a study may be set against them.

published_means.csv has the means and standard deviations of the 50 runs that Masegosa, Lorenzen,
Igel and Seldin published with their NeurIPS 2020 paper (StephanLorenzen/MajorityVoteBounds).
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from mvbounds.datasets.catalog import DATASETS, label_of, load_dataset
from mvbounds.runs.settings import Settings
from mvbounds.stored.results_file import is_ready_made
from mvbounds.studies.plan import Plan
from mvbounds.studies.several import SETTING_WORDS

PUBLISHED_RUNS = 50
QUANTITIES = ("test_error", "fo", "tnd")
CREDIT = "Published means: Masegosa, Lorenzen, Igel and Seldin, NeurIPS 2020, 50 runs."

_ENCODED_OTHERWISE = ("adult", "mushroom")  # the other bundled sets are the paper's own tables


def published_frame(names: list[str]) -> pd.DataFrame:
    """One row per weighting and quantity, for each of these names of the paper's data sets."""
    rows = [
        (name, row["weighting"], quantity, row[quantity], row[f"{quantity}_sd"])
        for name in names
        for row in _published()[_key(name)]
        for quantity in QUANTITIES
    ]
    columns = ["dataset", "weighting", "quantity", "published", "published_sd"]
    return pd.DataFrame(rows, columns=columns)


def match_published(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """One study's data sets that count as the paper's, and sentences on where it differs."""
    named = table[table["dataset"].map(_key).isin(list(_published()))].drop_duplicates(
        "dataset", keep="last"
    )
    if named.empty:
        return [], ["No data set here has the name of one of the paper's 17."]
    if is_ready_made(named).any():
        return [], ["The published means are for the paper's forests, not for ready-made votes."]
    paper = Plan(Settings()).columns()
    del paper["seed"], paper["cross_fit"], paper["own_bounds"]
    runs = named.replace({"max_features": {"sqrt": ""}}).to_dict("records")
    if other := [name for name, value in paper.items() if runs[0][name] != value]:
        words = ", ".join(SETTING_WORDS.get(name, name).removesuffix(" =") for name in other)
        return [], [f"The published means are for other settings of {words}."]
    verdicts = {run["dataset"]: _verdict(run) for run in runs}
    return (
        [name for name, (counts, _) in verdicts.items() if counts],
        [f"{label_of(name)} {remark}." for name, (_, remark) in verdicts.items() if remark],
    )


def _verdict(run: dict[Any, Any]) -> tuple[bool, str]:
    name = run["dataset"]
    theirs = _published()[_key(name)][0]
    if name in DATASETS and run["data_sha256"] == _bundled_digest(name):
        if name not in _ENCODED_OTHERWISE:
            return True, ""
        if name == "adult":
            return True, "is encoded otherwise than in the paper, so its figures may differ"
        return False, "is not compared: the bundled copy has fewer rows and is encoded otherwise"
    rows, classes = run["train_rows"], run["data_classes"]
    if pd.isna(rows) or pd.isna(classes):
        return False, "is not compared: its runs did not record their training rows and classes"
    if abs(rows - theirs["train_rows"]) > 1 or classes != theirs["classes"]:  # a split may round
        return False, (
            f"is not compared: it has {rows:,} training rows and {classes} classes, and the "
            f"paper's has {theirs['train_rows']:,} and {theirs['classes']}"
        )
    return True, (
        "has the paper's name, training rows and classes, but its features cannot be checked"
    )


def _key(name: str) -> str:
    """Such as "codrna" for "Cod-RNA" and for "cod_rna.libsvm.bz2"."""
    return re.sub(r"[\W_]", "", name.partition(".")[0].casefold())


@cache
def _published() -> dict[str, list[dict[Any, Any]]]:
    table = pd.read_csv(Path(__file__).with_name("published_means.csv"))
    return {_key(str(name)): rows.to_dict("records") for name, rows in table.groupby("dataset")}


@cache
def _bundled_digest(name: str) -> str:
    return load_dataset(name).digest
