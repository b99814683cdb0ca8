"""Check test rows that come apart from the table: against training's, and against each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mvbounds.checks.dependence import Dependence, overruled, shared_keys, with_order
from mvbounds.checks.finding import Finding, about
from mvbounds.checks.keys import keys_of
from mvbounds.checks.rows import GAP, Integers, Rows
from mvbounds.checks.shared_keys import agrees_beyond_chance
from mvbounds.checks.trial_trees import sample_size

_TRIED_ROWS, _TRAINED_ROWS = 1000, 4000
_FAR_CLOSER = 3  # times the distance of the next training row
_LEVEL = 1e-4


class Examined(NamedTuple):
    """The training rows' groups, the test rows that may be counted, and why."""

    groups: Integers | None
    counted: Integers
    findings: tuple[Finding, ...]


def examine_both(both: Rows, n_training: int, groups: Integers | None) -> Examined:
    """`both` has the training rows and then the test rows, and `groups` are the user's for both."""
    training, test = np.split(np.arange(len(both)), [n_training])
    keys = shared_keys(both, groups)
    if groups is not None:
        keys = overruled(keys, groups)
    codes = np.arange(len(both)) if keys.groups is None else keys.groups
    ours = np.unique(codes[training], return_inverse=True)[1]
    is_grouped = ours.max() + 1 < n_training
    findings = about(
        keys.findings, "all rows" if is_grouped or keys.groups is None else "test rows"
    )
    new = test[~np.isin(codes[test], codes[training])]
    if not len(new):
        withheld = about(Dependence(None, keys.findings).ungrouped().findings, "test rows")
        findings, new = [*(about(findings, "training rows") if is_grouped else ()), *withheld], test
    counted = _one_of_each(new, codes[new])
    of_training = with_order(both.take(training), Dependence(ours if is_grouped else None))
    of_test = _among_themselves(both, training, counted)
    if groups is not None:
        of_training, of_test = (overruled(each, groups) for each in (of_training, of_test))
    elif of_test.groups is not None:
        counted = _one_of_each(counted, of_test.groups)
    findings += about(of_training.findings, "training rows") + about(of_test.findings, "test rows")
    if not any(f.consequence == "withheld" and f.bears_on(test_rows=True) for f in findings):
        findings += _near_copies(both, training[np.unique(ours, return_index=True)[1]], counted)
    return Examined(ours if is_grouped else None, counted - n_training, tuple(findings))


def _one_of_each(rows: Integers, groups: Integers) -> Integers:
    order = np.random.default_rng(0).permutation(len(rows))
    return np.sort(rows[order[np.unique(groups[order], return_index=True)[1]]])


def _among_themselves(both: Rows, training: Integers, test: Integers) -> Dependence:
    """Equal rows have been judged with training's, which show better what chance explains."""
    rows = both.take(test)
    found = shared_keys(rows, with_copies=False)
    if not found.findings:
        for codes, finding in _sharing_mistakes(both, training, test):
            return with_order(rows, found.having(codes, finding))
    return with_order(rows, found)


def _sharing_mistakes(
    both: Rows, training: Integers, test: Integers
) -> Iterator[tuple[Integers, Finding]]:
    """Columns of the test rows alone, such as a site, by which a trial tree's mistakes cluster."""
    from sklearn.tree import DecisionTreeClassifier

    rows = both.take(test)
    own = [name for name, column in both.beside.items() if column.iloc[training].isna().all()]
    if not own or not (keys := [key for key in keys_of(rows) if key.column in own]):
        return
    size = sample_size(both.features.shape[1], _TRAINED_ROWS)
    sample = np.random.default_rng(0).permutation(training)[:size]
    tree = DecisionTreeClassifier(min_samples_leaf=5, random_state=0)
    answers = tree.fit(both.matrix[sample], both.labels[sample]).predict(both.matrix[test])
    for key in keys:
        if agrees_beyond_chance(key.codes, (answers != rows.labels).astype(np.intp), None):
            yield (
                key.codes,
                Finding("stem" if key.parts else "key", "repaired", key.column, parts=key.parts),
            )


def _near_copies(both: Rows, training: Integers, test: Integers) -> list[Finding]:
    """Whether test rows have a twin in training more often than the training rows themselves do."""
    from scipy.stats import hypergeom

    cells = np.where(both.matrix == GAP, np.nan, both.matrix).astype(float)
    cells[:, [both.names.index(name) for name in both.dates if name in both.names]] = 0
    known = np.ma.masked_invalid(cells[training])
    spread = known.std(axis=0).filled(0)
    if len(training) < 3 or not spread.any():
        return []
    cells = np.nan_to_num(
        (cells - known.mean(axis=0).filled(0))[:, spread > 0] / spread[spread > 0]
    )
    rng = np.random.default_rng(0)
    ours, theirs = (rng.permutation(rows)[:_TRIED_ROWS] for rows in (training, test))
    natural, found = (
        int(_has_twin(cells, both.labels, training, rows, is_own).sum())
        for rows, is_own in ((ours, True), (theirs, False))
    )
    chance = hypergeom.sf(found - 1, len(ours) + len(theirs), natural + found, len(theirs))
    if chance >= _LEVEL or found / len(theirs) < 2 * natural / len(ours):
        return []
    count = round(found * len(test) / len(theirs))
    return [Finding("near copies", "withheld", about="test rows", rows=count)]


def _has_twin(
    cells: NDArray[np.float64], labels: Integers, training: Integers, rows: Integers, is_own: bool
) -> NDArray[np.bool_]:
    """A twin has the row's label, and lies far closer than the next training row."""
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=2 + is_own, algorithm="brute").fit(cells[training])
    distances, places = (found[:, is_own:] for found in search.kneighbors(cells[rows]))
    is_close = _FAR_CLOSER * distances[:, 0] + 1e-6 < distances[:, 1]
    return is_close & (labels[training[places[:, 0]]] == labels[rows])
