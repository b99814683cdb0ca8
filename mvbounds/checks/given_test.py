"""Check test rows that come apart from the table: against training's, and against each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mvbounds.checks.dependence import (
    Dependence,
    blank_keys,
    overruled,
    shared_keys,
    unless_single,
    with_order,
)
from mvbounds.checks.finding import Finding, about
from mvbounds.checks.keys import keys_of
from mvbounds.checks.nearness import are_strangers, near_copies
from mvbounds.checks.order import long_stretches
from mvbounds.checks.rows import Integers, Rows, group_keys
from mvbounds.checks.shared_keys import agrees_beyond_chance
from mvbounds.checks.trial_trees import sample_size

_TRAINED_ROWS = 4000


class Examined(NamedTuple):
    """The training rows' groups, the test rows that may be counted, and why."""

    groups: Integers | None
    counted: Integers
    findings: tuple[Finding, ...]


def examine_both(both: Rows, n_training: int, groups: Integers | None) -> Examined:
    """`both` has the training rows and then the test rows, and `groups` are the user's for both."""
    training, test = np.split(np.arange(len(both)), [n_training])
    keys = shared_keys(both, groups := unless_single(groups))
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
    findings += blank_keys(both.take(training), Dependence(ours, keys.findings))
    for of_rows in (Dependence(codes[counted], keys.findings), of_test):
        findings += about(blank_keys(both.take(test), of_rows), "test rows")
    if not _withholds_test(findings):
        findings += _related(both, training, ours, counted, findings)
    if not _withholds_test(findings):
        findings += near_copies(both, training[np.unique(ours, return_index=True)[1]], counted)
    return Examined(ours if is_grouped else None, counted - n_training, tuple(findings))


def _withholds_test(findings: list[Finding]) -> bool:
    return any(finding.withholds(test_rows=True) for finding in findings)


def _related(
    both: Rows, training: Integers, groups: Integers, test: Integers, findings: list[Finding]
) -> list[Finding]:
    """If training rows leak, test rows that no key clears must be shown to be strangers."""
    for found in (finding for finding in findings if finding.bears_on(test_rows=False)):
        key = found.column if found.is_grouping else None
        if found.kind == "order" and found.consequence == "withheld":
            rows, units = both, long_stretches(both.take(training), found.column)
        elif key and (group_keys(both.column(key).iloc[test]) == "").all():
            rows, units = both.without([key] if key in both.names else []), groups
        else:
            continue
        if not are_strangers(rows, training, units, test):
            return [Finding("related test rows", "withheld", key, "test rows")]
    return []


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
