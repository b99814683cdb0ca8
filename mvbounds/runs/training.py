"""Split a data set, grow voters on it, and keep only their votes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.checks.finding import Finding, about
from mvbounds.checks.rows import group_keys
from mvbounds.datasets.checked import columns_of
from mvbounds.datasets.dataset import Dataset
from mvbounds.datasets.given_test import GivenTest
from mvbounds.datasets.groups import number_groups
from mvbounds.datasets.inputs import Inputs
from mvbounds.datasets.sparse_rows import stack
from mvbounds.exceptions import InputError
from mvbounds.progress import Progress, ignore_progress
from mvbounds.runs.settings import Settings, sizes_up_to
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.text import counted
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.table import Votes
from mvbounds.training.bagger import BaggedPredictions, Bagger
from mvbounds.training.blend import BlendTrainer
from mvbounds.training.folds import FoldTrainer
from mvbounds.training.randomness import shuffled_rows
from mvbounds.training.units import Units

FOLDS = 3


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers from a plain random split, not a stratified one. `hidden` lose their labels.

    `train` is cut into `bagged`, which bags draw from, and `validation`, which may be empty. With
    groups, `train` and `bagged` have every row of their groups, and the others one row of each.
    """

    train: NDArray[np.intp]
    test: NDArray[np.intp]
    hidden: NDArray[np.intp]
    bagged: NDArray[np.intp]
    validation: NDArray[np.intp]
    n_train: int  # in rows or groups

    @classmethod
    def of(cls, rows: int, settings: Settings, groups: NDArray[np.intp] | None = None) -> "Split":
        units = Units.of(rows, groups, settings.seed)
        tested = math.ceil(round(settings.test_share * len(units), 6))
        if tested >= len(units):
            all_units = counted(len(units), "row" if groups is None else "group")
            raise InputError(
                f"The test share leaves none of the {all_units} to train on. Lower it."
            )
        labelled = max(1, round(settings.labelled_share * (len(units) - tested)))
        test, train, hidden = np.split(
            shuffled_rows(settings.seed, len(units)), [tested, tested + labelled]
        )
        held = math.ceil(round(settings.validation_share * len(train), 6))
        if held >= len(train):
            raise InputError("The validation share leaves nothing to train on. Lower it.")
        test, hidden, validation = (units.scored_row[part] for part in (test, hidden, train[:held]))
        bagged = units.all_rows(train[held:])
        return cls(units.all_rows(train), test, hidden, bagged, validation, len(train))


def split_of(data: Dataset, settings: Settings) -> Split:
    """A table with test rows of its own sets none aside."""
    settings = replace(settings, test_share=0.0) if data.test else settings
    return Split.of(len(data.y), settings, data.group_codes)


def rows_to_test(data: Dataset, split: Split) -> GivenTest:
    return data.test or data.part(split.test)


def make_bagger(data: Dataset, settings: Settings, rows: NDArray[np.intp]) -> Bagger:
    """The source of voters for these training rows."""
    kind, encoder = settings.voter_kind, data.encoder
    kind.check_table(data)
    shape = replace(
        settings.shape, category_positions=encoder.category_positions, columns=encoder.columns
    )
    learners, classes = kind.learners(shape), kind.shown_classes(data)
    features, codes = data.matrix[rows], data.label_codes[rows]
    groups = None if data.group_codes is None else data.group_codes[rows]
    spellings = encoder.spellings
    return Bagger(
        learners, features, codes, settings.bagging, settings.seed, classes, spellings, groups
    )


def make_fold_trainer(data: Dataset, settings: Settings, split: Split) -> FoldTrainer:
    """The source of a cross-fit vote, which divides the run's voters among its folds."""
    source, members = make_bagger(data, settings, split.train), max(settings.n_voters, FOLDS)
    return FoldTrainer(source, data.classes, FOLDS, members, settings.voter_kind.fold_bagging)


def make_blend_trainer(data: Dataset, settings: Settings, split: Split) -> BlendTrainer:
    source = make_bagger(data, settings, split.train)
    texts = {name: each[split.train] for name, each in data.inputs.texts.items()}
    return BlendTrainer(
        source, Inputs(source.features, texts), settings.n_voters, len(data.classes)
    )


def train(
    data: Dataset,
    settings: Settings,
    unlabelled: pd.DataFrame | None = None,
    *,
    start: VoteRecord | None = None,
    n_jobs: int | None = None,
    progress: Progress = ignore_progress,
    watch: Callable[[VoteRecord], None] | None = None,
) -> VoteRecord:
    """Grow the ensemble. `start` is one of another size, whose voters are not grown again.

    On the way, `watch` gets the ensemble at each round size.
    """
    if start and start.n_voters >= settings.n_voters:
        return start.head(settings.n_voters)
    given = rows_to_test(data, split := split_of(data, settings))
    bagger, tested = make_bagger(data, settings, split.bagged), len(given.label_codes)
    other_rows = [data.matrix[split.validation], given.matrix]
    findings = []
    if len(data.classes) == 2:  # no other bound than DIS can use unlabelled rows
        other_rows.append(data.matrix[split.hidden])
        if (
            unlabelled is not None
            and (new := _independent(unlabelled, data, settings.seed)) is None
        ):
            findings.append(
                Finding("unlabelled rows", "repaired", detail="their groups are unknown.")
            )
        elif unlabelled is not None:
            other_rows.append(data.encoder.encode(new)[0])  # the votes show if they are unlike
    held, first = len(split.validation), start.n_voters if start else 0

    def assemble(grown: BaggedPredictions) -> VoteRecord:
        scored, test, spare = np.split(grown.other.T, [held, held + tested])
        labels = data.label_codes[split.validation]
        if not held:
            scored, labels = grown.out_of_bag.T, bagger.scored_codes
        if start:
            scored = _beside(start.votes.codes, scored)
            spare = _beside(start.votes.unlabelled_codes, spare)
            test = _beside(start.test_votes.codes, test) if start.test_votes else test
        names = [bagger.name(index) for index in range(scored.shape[1])]
        failures = (*(start.votes.scope.failures[:first] if start else ()), *grown.failures)
        scope = replace(data.scope, failures=failures).with_findings(findings)
        votes = Votes.from_codes(scored, labels, data.classes, names, spare, scope=scope)
        if not tested:
            return VoteRecord(votes)
        # They may be certified or saved on their own, and are then all the rows that there are.
        withheld = (f for f in data.findings if f.withholds(test_rows=True))
        scope = Scope().with_findings(about(withheld, "all rows"))
        on_test = Votes.from_codes(test, given.label_codes, given.classes, names, scope=scope)
        return VoteRecord(votes, on_test)

    def on_the_way(grown: BaggedPredictions) -> None:
        if watch and first + len(grown.other) in sizes_up_to(settings.n_voters)[:-1]:
            watch(assemble(grown))

    voters, rows = range(first, settings.n_voters), stack(other_rows)
    return assemble(bagger.grow(voters, rows, n_jobs=n_jobs, progress=progress, watch=on_the_way))


def _independent(unlabelled: pd.DataFrame, data: Dataset, seed: int) -> pd.DataFrame | None:
    """With groups: one row of each group that the labelled table lacks.

    None if a check chose the groups, and no column of these rows names them.
    """
    if data.groups is None:
        return unlabelled
    name, known = data.group_column, data.groups
    if data.grouping:
        if name != data.groups.name or name not in getattr(unlabelled, "columns", ()):
            return None
        known, unlabelled = columns_of(data)[str(name)], unlabelled[unlabelled[name].notna()]
    if not name or name not in getattr(unlabelled, "columns", ()):
        raise InputError(
            "With groups, the unlabelled rows need the group column too, under the same name. "
            "Add it, or leave them out."
        )
    new = unlabelled[~group_keys(unlabelled[name]).isin(group_keys(known)).to_numpy()]
    return new.iloc[Units.of(len(new), number_groups(new[name]), seed).scored_row]


def _beside(old: Codes, new: Codes) -> Codes:
    """More columns, each still contiguous in memory."""
    return np.vstack([old.T, new.T]).T
