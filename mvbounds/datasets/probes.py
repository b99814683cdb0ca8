"""Measure dependence without bags: do small trees err more on a key's rows if they saw none?"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mvbounds.datasets.keys import FEW_VALUES, Columns, Integers, as_numbers, value_codes
from mvbounds.text import percent, quoted

_MOST_KEYS = 3
_LEAST_COVER = 0.4  # of the rows, by the values that repeat
_LEAST_AGREEMENT = 0.15
_ONE_LABEL_A_VALUE = 0.9  # an agreement
_SAMPLED_ROWS = 1200
_ROWS_A_VALUE = 4  # or more, where the values are too few to fill the sample
_NEIGHBOURS = 30
_FOLDS = 3
_ROUNDS = 4
_HOPELESS_Z = 1.5
_LEAST_Z = 3.5
_DECISIVE_Z = 5
_DECISIVE_RATIO = 2
_LEAST_RATIO = 1.25
_LEAST_RISE = 0.05


@dataclass(frozen=True)
class Probe:
    """The probe trees' error on held-out rows, by whether they trained on the row's value."""

    column: str
    seen_error: float
    new_error: float

    def warning(self, has_groups: bool, is_named: bool) -> str:
        """The facts, the question that only the user can answer, and the ways to answer it."""
        across = ", even across the groups" if has_groups else ""
        name = quoted(self.column)
        return (
            f"Rows that share a value of {name} give each other away{across}: small trial trees "
            f"err on {percent(self.seen_error)} of held-out rows with a value that they have "
            f"seen, but on {percent(self.new_error)} of those with a new one. "
            f"{question_about(self.column)} {answers_about(self.column, is_named)}"
        )


def question_about(column: str) -> str:
    """What only the user can say about a key that leaks."""
    return (
        f"Will new rows come from new values of {quoted(column)}? If so, the bounds can be false."
    )


def answers_about(column: str, is_named: bool) -> str:
    """`is_named` says whether `groups` can take the column by its name."""
    how = f'groups="{column}", --groups' if is_named else "groups=its values"
    return (
        f"Then make it the groups ({how}) or, if such rows are copies, drop the copies "
        "(drop_equal_rows=True, --drop-equal-rows). If new rows will have these same values, say "
        "so with groups=False or --no-groups."
    )


def find_leak(columns: Columns, groups: Integers | None) -> Probe | None:
    """Probe the columns by which the labels cluster most, and stop at the first that leaks."""
    if (labels := columns.labels) is None:
        return None
    for name, rows, key, turn, is_hidden in islice(_suspects(columns, labels, groups), _MOST_KEYS):
        features = as_numbers(columns.table.take(rows), in_order=True)
        if is_hidden:
            features[:, [columns.name(j) == name for j in range(features.shape[1])]] = 0
        if errors := _errors_if_leaking(features, labels[rows], key, turn):
            return Probe(name, *errors)
    return None


class _Suspect(NamedTuple):
    """A column, and a sample of the rows in which its values repeat."""

    name: str
    rows: Integers
    key: Integers  # from 0, in the order of the values
    turn: Integers  # each row's place among those of its value
    is_hidden: bool  # from the trees


def _suspects(columns: Columns, labels: Integers, groups: Integers | None) -> Iterator[_Suspect]:
    """The columns by which the labels cluster, the clearest first.

    If neighbouring values agree too, the column is an ordinary feature, or numbers people who are
    sorted by their label. Only people can be told by the other features, so it is hidden.
    """
    keys = {name: key for name, key in columns.keys.items() if name is not None}
    rows = {name: _one_row_a_group(key, groups) for name, key in keys.items()}
    agreement = {name: _agreement(keys[name][r], labels[r]) for name, r in rows.items()}
    for name in sorted(keys, key=lambda name: -agreement[name]):
        if agreement[name] <= _LEAST_AGREEMENT:
            return
        key = value_codes(columns.key_columns[name].iloc[rows[name]], in_order=True)
        places, turn = _sample(key)
        sample, key = rows[name][places], np.unique(key[places], return_inverse=True)[1]
        is_ordered = _neighbours_agreement(key, labels[sample]) > agreement[name] / 2
        if not is_ordered or agreement[name] > _ONE_LABEL_A_VALUE:
            yield _Suspect(name, sample, key, turn, is_ordered)


def _one_row_a_group(key: Integers, groups: Integers | None) -> Integers:
    """One row for each value in each group, since a group's rows never meet across a split."""
    if groups is None:
        return np.arange(len(key))
    return np.flatnonzero(~pd.Series(key * (groups.max() + 1) + groups).duplicated())


def _agreement(key: Integers, labels: Integers) -> float:
    """How often two rows of a value have one label: 0 as by chance, and 1 for always.

    Every value that repeats counts alike. It is 0 too where few rows repeat, or luck explains it.
    """
    sizes = np.bincount(key)
    repeated = sizes[sizes > 1]
    if len(repeated) <= FEW_VALUES or repeated.sum() - repeated.max() < _LEAST_COVER * len(key):
        return 0.0
    labels, key = labels[sizes[key] > 1], key[sizes[key] > 1]
    cells, size = pd.factorize(key * (labels.max() + 1) + labels)[0], sizes[key]
    alike = ((np.bincount(cells)[cells] - 1) / (size * (size - 1))).sum() / len(repeated)
    shares = np.bincount(labels, 1 / size) / len(repeated)
    if (chance := shares @ shares) > 1 - 1e-9:
        return 0.0
    agreement = (alike - chance) / (1 - chance)
    return float(agreement) if agreement * np.sqrt(len(key) - len(repeated)) > _LEAST_Z else 0.0


def _neighbours_agreement(key: Integers, labels: Integers) -> float:
    """The same, for a row of one value and a row of the next."""
    shares = np.zeros((key.max() + 1, labels.max() + 1))
    np.add.at(shares, (key, labels), 1 / np.bincount(key)[key])
    alike, chance = (shares[1:] * shares[:-1]).sum(axis=1).mean(), (shares.mean(axis=0) ** 2).sum()
    return float((alike - chance) / max(1 - chance, 1e-9))


def _sample(key: Integers) -> tuple[Integers, Integers]:
    """A few rows each of values that repeat, and each row's turn among those of its value.

    Values are taken in runs of neighbours, so that a feature is as easy to interpolate as it is in
    the whole table.
    """
    rng, values = np.random.default_rng(0), np.flatnonzero(np.bincount(key) > 1)
    run = rng.permutation(len(values))[np.arange(len(values)) // _NEIGHBOURS]
    values = values[np.argsort(run, kind="stable")[: _SAMPLED_ROWS // _ROWS_A_VALUE]]
    rows = rng.permutation(np.flatnonzero(np.isin(key, values)))
    turn = pd.Series(rows).groupby(key[rows]).cumcount().to_numpy()
    is_kept = turn < _SAMPLED_ROWS // len(values)
    return rows[is_kept], turn[is_kept]


def _errors_if_leaking(
    features: NDArray[np.float32], labels: Integers, key: Integers, turn: Integers
) -> tuple[float, float] | None:
    """The errors on seen and on new values, if the second is clearly the greater.

    Each tree trains without one fold of the values, so every held-out row is scored both ways.
    """
    from sklearn import config_context  # reading a table does not need scikit-learn
    from sklearn.tree import DecisionTreeClassifier

    sizes, values = np.bincount(key), key.max() + 1
    seen, new = np.zeros(values), np.zeros(values)  # each value's error, summed over the rounds
    rng = np.random.RandomState(0)
    for done in range(_ROUNDS):
        is_held = (turn + done) % sizes[key] % _ROWS_A_VALUE == 0
        held, fold_of = key[is_held], rng.permutation(values) % _FOLDS
        for fold in range(_FOLDS):
            is_trained = ~is_held & (fold_of[key] != fold)
            tree = DecisionTreeClassifier(max_features="sqrt", random_state=rng)
            with config_context(skip_parameter_validation=True):  # a quarter of so small a fit
                tree.fit(features[is_trained], labels[is_trained], check_input=False)
            is_wrong = tree.predict(features[is_held], check_input=False) != labels[is_held]
            error = np.bincount(held, is_wrong) / np.bincount(held)
            new += error * (fold_of == fold)
            seen += error * (fold_of != fold) / (_FOLDS - 1)
        rise = new - seen
        z = rise.mean() / max(rise.std(ddof=1) / np.sqrt(values), 1e-12)
        if z < _HOPELESS_Z:
            return None
        if z > _DECISIVE_Z and new.sum() > _DECISIVE_RATIO * seen.sum():
            break
    seen_error, new_error = float(seen.mean() / (done + 1)), float(new.mean() / (done + 1))
    is_large = new_error > max(_LEAST_RATIO * seen_error, seen_error + _LEAST_RISE)
    return (seen_error, new_error) if z > _LEAST_Z and is_large else None
