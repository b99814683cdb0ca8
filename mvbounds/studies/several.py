"""Several studies, kept apart and named by the settings in which they differ."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.stored.results_file import READY_MADE, TRAINING_SETTINGS, combine, is_ready_made
from mvbounds.studies.table import by_settings, differing_settings, one_study
from mvbounds.text import listing

StudiesLike: TypeAlias = pd.DataFrame | Sequence[pd.DataFrame] | Mapping[Any, pd.DataFrame]
Studies = dict[str, pd.DataFrame]  # by name, which is empty for a lone study without one

SETTING_WORDS = {
    "n_voters": "voters",
    "bag_fraction": "bag fraction",
    "replace": "replacement",
    "max_depth": "tree depth",
    "max_features": "features per split",
    "test_share": "test share",
    "labelled_share": "labelled share",
    "validation_share": "validation share",
    "seed": "first seed",
    "delta": "δ =",
    "cross_fit": "cross-fit",
    "own_bounds": "own bounds",
}
_IF_EMPTY = {"max_depth": "unlimited", "max_features": "default", "prior": "equal"}
_LONGEST_VALUE = 24  # a longer one, such as a pipeline, is numbered instead


def split_studies(given: StudiesLike) -> Studies:
    """Each study on its own, with each run once. Only runs with equal settings are joined."""
    if isinstance(given, Mapping) and given:
        named = [
            (", ".join(filter(None, [str(name), part])), table)
            for name, tables in given.items()
            for part, table in split_studies(tables).items()
        ]
        if len(dict(named)) < len(named):
            raise InputError("Give each study a name of its own.")
        return dict(named)
    tables = list(given) if isinstance(given, list | tuple) else [given]
    if not tables or not all(map(_is_study, tables)):
        raise InputError(
            "Give a table from mvbounds.study, study_from_results or read_study, with at least one "
            "run, or a list or dictionary of such tables."
        )
    table = pd.concat(tables, ignore_index=True)
    parts = [one_study(combine([part])) for part in by_settings(table)]
    if names := mixed_data(parts):
        raise InputError(
            f"The studies have different data under one name: {listing(names)}. Give each data "
            "set a name of its own, or name the studies: in a dictionary, or with --names."
        )
    firsts = pd.concat([part.iloc[:1] for part in parts], ignore_index=True)
    return dict(zip(_names(firsts), parts, strict=True))


def mixed_data(tables: Sequence[pd.DataFrame]) -> list[str]:
    """The names that stand for more than one table of data."""
    table = pd.concat(tables)  # ready-made votes do not say what data is behind them
    counts = table[table["data_sha256"] != ""].groupby("dataset")["data_sha256"].nunique()
    return list(counts.index[counts > 1])


def about(study: str, sentence: str) -> str:
    """A sentence, after the name of its study if that has one."""
    return f"For {study}: {sentence}" if study else sentence


def _is_study(table: Any) -> bool:
    return isinstance(table, pd.DataFrame) and "bound_labels" in table and not table.empty


def _names(firsts: pd.DataFrame) -> list[str]:
    """From a row of each study. Ready-made votes have no settings of a training."""
    words: list[list[str]] = [[] for _ in firsts.index]
    ready, here = firsts[is_ready_made(firsts)], firsts[~is_ready_made(firsts)]
    if len(firsts) > 1 and len(ready):
        marks = list(ready["kind"].unique())
        for i in here.index:
            words[i].append("runs of mvbounds")
        for i, kind in zip(ready.index, ready["kind"], strict=True):
            words[i].append(READY_MADE + f" no. {marks.index(kind) + 1}" * (len(marks) > 1))
    for setting in differing_settings(firsts):
        values = (here if setting in TRAINING_SETTINGS else firsts)[setting]
        if values.nunique(dropna=False) > 1:
            for i, told in zip(values.index, _told(setting, values), strict=True):
                words[i].append(told)
    return list(map(", ".join, words))


def _told(setting: str, values: pd.Series) -> list[str]:
    """Words for each study's value of a setting. Different values get different words."""
    texts = [
        _IF_EMPTY.get(setting, "none") if pd.isna(v) or v == "" else str(v).removesuffix(".0")
        for v in values.tolist()
    ]
    if pd.api.types.is_bool_dtype(values):
        texts = ["on" if value else "off" for value in values]
    if max(map(len, texts)) > _LONGEST_VALUE:
        texts = [f"no. {list(dict.fromkeys(texts)).index(text) + 1}" for text in texts]
    return [f"{SETTING_WORDS.get(setting, setting)} {text}" for text in texts]
