"""The table of a paper: means and spreads of one study or several, and the notes that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Decimal
from typing import Any

import pandas as pd

from mvbounds.datasets.catalog import label_of
from mvbounds.exceptions import InputError
from mvbounds.reporting.names import BEYOND_THE_PAPER
from mvbounds.reporting.study_frames import comparison_frame
from mvbounds.reporting.study_names import (
    chosen_study_bounds,
    chosen_votes,
    labels_in,
    own_labels,
    stored_labels,
    without_idle_votes,
)
from mvbounds.reporting.study_tables import describe_study
from mvbounds.studies.published import CREDIT, match_published
from mvbounds.studies.several import Studies, about, mixed_data
from mvbounds.studies.table import bound_failures, study_warnings
from mvbounds.text import counted, listing, quoted

_MOST_DECIMALS = 6
_PUBLISHED, _PUBLISHED_DECIMALS = "Published", 3
_ALIKE = ["dataset", "data_sha256", "delta"]  # only rows that share these compete for the best


@dataclass(frozen=True)
class Cell:
    """A figure in percent. `value` is the printed mean, if it can be the best of its column."""

    text: str
    value: Decimal | None = None
    is_best: bool = False


_ABSENT, _VACUOUS = Cell("–"), Cell("vacuous")


@dataclass(frozen=True)
class MeansTable:
    """A block of rows for each data set. The first `n_names` cells of a row say whose it is."""

    columns: list[str]
    n_names: int
    blocks: list[list[list[Cell]]]
    footnotes: list[str]

    def to_frame(self) -> pd.DataFrame:
        rows = [[cell.text for cell in row] for block in self.blocks for row in block]
        figures = [f"{label} (%)" for label in self.columns[self.n_names :]]
        return pd.DataFrame(rows, columns=[*self.columns[: self.n_names], *figures])


def means_table(
    studies: Studies, bounds: Any = None, weightings: Any = None, published: bool = False
) -> MeansTable:
    """For each data set and vote, the studies' rows stand together."""
    table = pd.concat(studies, names=["in study", None])
    shown, votes = chosen_study_bounds(table, bounds), chosen_votes(table, weightings)
    if weightings is None:
        table = without_idle_votes(table)
    table = table[table["weighting"].isin(votes)]
    theirs = _published(studies) if published else {}
    names, figures = labels_in(table, [*votes, *shown]), ["test_error", "guarantee", *shown]
    has_names = published or any(studies)
    blocks = []
    for alike, block in table.groupby(_ALIKE):
        rows, done = [], block.groupby("in study")["repeat"].nunique()
        for vote in votes:
            lines = [
                (study or "Ours", [_cell(runs[i], done[study], i != "test_error") for i in figures])
                for study, runs in block[block["weighting"] == vote].groupby("in study", sort=False)
            ]
            if lines and (found := theirs.get((*alike, vote))):
                cells = [_published_cell(found.get(i), i != "test_error") for i in figures]
                lines.append((_PUBLISHED, cells))
            for study, cells in lines:
                whose = [label_of(str(alike[0])), names[vote]]
                rows.append([*map(Cell, [*whose, str(study)] if has_names else whose), *cells])
        blocks.append(_with_best(rows))
    heads = ["Data set", "Vote", "Study"] if has_names else ["Data set", "Vote"]
    labels = ["Test error", "Guarantee", *(names[i] for i in shown)]
    notes = caveats(studies, [*shown, *table["weighting"].unique()])
    if any(c.text.endswith("*") for b in blocks for row in b for c in row[len(heads) :]):
        notes.append("* Vacuous in some runs, which count as 100%.")
    if published or len(_run_counts(table)) > 1:
        notes.append(runs_note(table))
    if published:
        notes += [CREDIT, *published_remarks(studies)]
    return MeansTable([*heads, *labels], len(heads), blocks, notes)


def caveats(studies: Studies, shown: Sequence[str]) -> list[str]:
    """What a reader must know of these bounds and weightings, and of the data."""
    table = pd.concat(studies.values())
    own = own_labels(table)
    notes = [BEYOND_THE_PAPER] if "mtnd" in shown else []
    for i in (i for i in own if i in shown):
        notes += [failed for failed_id, failed in _failure_notes(studies) if failed_id == i]
        notes.append(f"{own[i]} is a user's bound, and is only as good as its proof.")
        if len(labels := stored_labels(table)[i]) > 1:
            notes.append(f"Its id stands for several bounds in these runs: {listing(labels)}.")
    if table["delta"].nunique() > 1:
        levels = (f"{one['delta'].iloc[0]:g} for {quoted(name)}" for name, one in studies.items())
        notes.append(f"Bounds with a different δ are not comparable. It is {', '.join(levels)}.")
    if names := mixed_data([table]):
        notes.append(f"The studies have different data under the name {listing(names)}.")
    return notes


def runs_note(table: pd.DataFrame) -> str:
    """How many runs stand behind the means of a table that has the index level "in study"."""
    fewest, *more = _run_counts(table)
    runs = f"{fewest:,} to {counted(more[-1], 'run')}" if more else counted(fewest, "run")
    return f"Each of our means is of {runs}."


def _run_counts(table: pd.DataFrame) -> list[int]:
    return sorted(set(table.groupby(["in study", "dataset", "weighting"]).size()))


def doubts(studies: Studies) -> list[str]:
    """A note for a printed table or figure, which has no room for the warnings themselves."""
    table = pd.concat(studies.values())
    names = [label_of(str(name)) for name, runs in table.groupby("dataset") if study_warnings(runs)]
    return [f"The runs on {listing(names, len(names))} come with warnings."] if names else []


def descriptions(studies: Studies) -> list[str]:
    return [about(name, describe_study(table)) for name, table in studies.items()]


def all_warnings(studies: Studies) -> list[str]:
    of_runs = [about(name, w) for name, table in studies.items() for w in study_warnings(table)]
    return [*of_runs, *(note for _, note in _failure_notes(studies))]


def _failure_notes(studies: Studies) -> list[tuple[str, str]]:
    """The id of each user's bound whose code failed, with a note that gives the cause."""
    return [
        (i, about(name, note))
        for name, table in studies.items()
        for i, note in bound_failures(table).items()
    ]


def published_remarks(studies: Studies) -> list[str]:
    return [about(name, r) for name, table in studies.items() for r in match_published(table)[1]]


def refuse_unpublished(studies: Studies) -> None:
    if not any(match_published(table)[0] for table in studies.values()):
        why = " ".join(published_remarks(studies))
        raise InputError(f"Nothing can be set against the published means. {why}")


def _published(studies: Studies) -> dict[tuple[Any, ...], dict[str, tuple[float, float]]]:
    """Means and spreads by quantity, for each vote in a block whose data and δ are the paper's."""
    refuse_unpublished(studies)
    if _PUBLISHED in studies:
        raise InputError(
            f"The paper's rows are called “{_PUBLISHED}”. Give your study another name."
        )
    found: dict[tuple[Any, ...], dict[str, tuple[float, float]]] = {}
    for table in studies.values():
        for row in (
            comparison_frame(table).merge(table[_ALIKE].drop_duplicates()).to_dict("records")
        ):
            place = tuple(row[name] for name in (*_ALIKE, "weighting"))
            found.setdefault(place, {})[row["quantity"]] = row["published"], row["published_sd"]
    return found


def _decimals(mean: float) -> int:
    """As in 46.8, 3.59, 0.83 and 0.016: a small mean keeps two significant digits."""
    magnitude = _percent(mean, 12).adjusted() if mean else 0
    return 1 if magnitude > 0 else min(max(1 - magnitude, 2), _MOST_DECIMALS)


def _percent(share: float, decimals: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    return Decimal(repr(float(share))).scaleb(2).quantize(Decimal(1).scaleb(-decimals), rounding)


def _cell(runs: pd.Series, n_runs: int, is_bound: bool) -> Cell:
    values = runs.dropna()
    if values.empty:
        return _ABSENT
    if is_bound and values.min() >= 1:
        return _VACUOUS
    exact = min(values.mean(), values.max())  # a sum's rounding must not lift equal values
    decimals = _decimals(exact)
    mean = _percent(exact, decimals, ROUND_CEILING if is_bound else ROUND_HALF_EVEN)
    text = f"{mean:f} ± {_percent(values.std(), decimals):f}" if len(values) > 1 else f"{mean:f}"
    if is_bound and values.max() >= 1:
        text += "*"
    if len(values) < n_runs:  # an earlier release did the others, or a user's code failed
        return Cell(f"{text} ({len(values)} of {n_runs} runs)")  # no rival to a mean of all
    return Cell(text, mean)


def _published_cell(figure: tuple[float, float] | None, is_bound: bool) -> Cell:
    """Rounded as ours are, so that neither side gains from it."""
    if figure is None:
        return _ABSENT
    decimals = min(_decimals(figure[0]), _PUBLISHED_DECIMALS)
    mean = _percent(figure[0], decimals, ROUND_CEILING if is_bound else ROUND_HALF_EVEN)
    return _VACUOUS if mean >= 100 else Cell(f"{mean:f} ± {_percent(figure[1], decimals):f}", mean)


def _with_best(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Mark the lowest printed mean of each column, with all its ties, if it has any rival."""
    columns = []
    for cells in zip(*rows, strict=True):
        best = min((cell.value for cell in cells if cell.value is not None), default=None)
        is_contest = best is not None and sum(cell != _ABSENT for cell in cells) > 1
        columns.append([replace(c, is_best=is_contest and c.value == best) for c in cells])
    return [list(row) for row in zip(*columns, strict=True)]
