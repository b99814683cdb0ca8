"""What `--method`, `--prior` and `--plugin` name."""

import argparse
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mvbounds.cli.printing import say
from mvbounds.exceptions import InputError
from mvbounds.io import ColumnLayout, ReadOptions, as_text, read_sheet, unguard
from mvbounds.runs import METHODS
from mvbounds.text import listing, quoted
from mvbounds.theory import BoundRule, load_plugin, weightings_with

Choice = str | list[float] | dict[str, float]  # an id, weights in order, or weights by voter


def plugin_of(args: argparse.Namespace) -> tuple[BoundRule, ...]:
    return load_plugin(args.plugin) if args.plugin else ()


def choice_of(args: argparse.Namespace, own: Sequence[BoundRule]) -> Choice:
    """Read before any training, so that a slip costs no time."""
    given = args.method or getattr(args, "weighting", None) or "tnd"
    ids = [*weightings_with(own), *METHODS]
    if args.latex and given not in weightings_with(own):
        say([f"The LaTeX table has rows for weightings alone, and none for {quoted(given)}."])
    if given in ids:
        return str(given)
    if (weights := _shares(given)) is not None:
        return weights
    raise InputError(
        f"There is no method or file {quoted(given)}. Give weights with commas between them, a "
        f"weights.csv, or one of: {listing(ids, 30)}."
    )


def prior_of(args: argparse.Namespace) -> Any:
    if args.prior is None:
        return None
    if (shares := _shares(args.prior)) is None:
        raise InputError("--prior takes shares with commas between them, or a weights.csv.")
    return shares


def _shares(given: str) -> Choice | None:
    if os.path.isfile(given):  # noqa: PTH113 (unlike Path's, it takes a long list of numbers)
        return _read_weights(given)
    with suppress(ValueError):
        return [float(weight) for weight in given.split(",")]
    return None


def method_of(choice: Choice, voters: Sequence[str]) -> str | list[float]:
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
