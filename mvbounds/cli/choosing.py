"""What `--method`, `--defer`, `--flag`, `--prior` and `--plugin` name."""

import argparse
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.inference.labels import as_text
from mvbounds.io.plugin import load_plugin
from mvbounds.io.writing import unguard
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import Defer, Flag
from mvbounds.runs.methods.holdout import HOLDOUT
from mvbounds.runs.methods.method import Method
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.text import listing, quoted
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.tally import check_weights
from mvbounds.theory.weights.weightings import weightings_with

# A rule, an id, weights in order, or weights by voter.
Choice = Method | str | list[float] | dict[str, float]


def plugin_of(args: argparse.Namespace) -> tuple[BoundRule, ...]:
    return load_plugin(args.plugin) if args.plugin else ()


def choice_of(args: argparse.Namespace, own: Sequence[BoundRule], default: str = "tnd") -> Choice:
    """Read before any training, so that a slip costs no time."""
    if (args.flag is None) != (args.max_missed is None):
        raise InputError("--flag and --max-missed go together, as in --flag Yes --max-missed 0.2.")
    if args.flag is not None:
        return Flag(args.flag, args.max_missed)
    if args.defer is not None:
        return Defer(args.defer)
    given = args.method or getattr(args, "weighting", None) or default
    ids = [*weightings_with(own), *METHODS]
    if given in ids:
        return str(given)
    if (weights := _per_voter(given)) is not None:
        return weights
    raise InputError(
        f"There is no method or file {quoted(given)}. Give weights with commas between them, a "
        f"weights.csv, or one of: {listing(ids, 30)}."
    )


def prior_of(args: argparse.Namespace) -> Any:
    if args.prior is None:
        return None
    if (prior := _per_voter(args.prior)) is None:
        raise InputError("--prior takes shares with commas between them, or a weights.csv.")
    return prior


def _per_voter(given: str) -> Choice | None:
    if os.path.isfile(given):  # noqa: PTH113 (unlike Path's, it takes a long list of numbers)
        return _read_weights(given)
    with suppress(ValueError):
        return [float(weight) for weight in given.split(",")]
    return None


def method_for(result: Result, choice: Choice) -> Method:
    return result.method(_in_order(choice, result.votes.names))


def check_before_training(choice: Choice, data: Dataset, given: dict[str, Any]) -> None:
    """Refuse what these settings of `run` could never give, so that a slip costs no training."""
    settings = Settings(**{f.name: given[f.name] for f in fields(Settings) if f.name in given})
    if isinstance(choice, list | dict):
        check_weights(_in_order(choice, settings.voter_names), settings.n_voters)
    if isinstance(choice, Flag):
        choice.code_among(data.classes)
    if choice == HOLDOUT.id and not (data.test or settings.test_share):
        raise InputError("That needs held-out rows. Set --test-share above 0, or give --test.")


def _in_order(choice: Choice, voters: Sequence[str]) -> Any:
    if not isinstance(choice, dict):
        return choice
    if unmatched := sorted(choice.keys() ^ set(voters)):
        raise InputError(f"The weights and the votes differ in the voters {listing(unmatched)}.")
    return [choice[voter] for voter in voters]


def _read_weights(path: str) -> Choice:
    """A column “weight”, and if the order is not the voters', a column “voter”."""
    sheet = read_sheet(path, options := ReadOptions())
    rows, _ = ColumnLayout(("weight",), ("number",)).rows_of(sheet, options, Path(path).name)
    weights: list[float] = rows["weight"].tolist()
    named = [column for name, column in sheet.columns.items() if name.casefold() == "voter"]
    if not named:
        return weights
    voters = [unguard(voter.strip()) for voter in as_text(named[0])]
    if len(set(voters)) < len(voters):
        raise InputError(f"{quoted(path)} names a voter twice. Give each voter one row.")
    return dict(zip(voters, weights, strict=True))
