"""Put rows that give each other away in groups, and find what no groups explain."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from mvbounds.checks.copies import equal_rows, find_copies
from mvbounds.checks.finding import DEPENDENCE, Finding
from mvbounds.checks.free_text import is_free_text
from mvbounds.checks.keys import Key, keys_of, stems
from mvbounds.checks.order import find_order
from mvbounds.checks.rows import Integers, Rows, group_keys, joined, value_codes
from mvbounds.checks.shared_keys import leak_by, needs_no_trees, suspects
from mvbounds.checks.similar_texts import text_codes
from mvbounds.checks.trial_trees import Leak

_MOST_TRIALS = 3
_STRAY_BLANKS = 0.01  # of the groups: so few rows without a key hardly move a count
_LEAST_GROUPS = 8  # fewer cannot be split for training, scoring and testing


@dataclass(frozen=True, eq=False)
class Dependence:
    """Each row's group, or None if the rows need none, and the findings that say why."""

    groups: Integers | None = None
    findings: tuple[Finding, ...] = ()

    def having(self, codes: Integers, finding: Finding) -> "Dependence":
        """With one more key. If its groups hold the earlier ones whole, it replaces their keys.

        Copies stay named, or a user who overrules the key would never learn of them.
        """
        groups = joined(self.groups, codes)
        touched = int(np.count_nonzero(np.bincount(codes)[codes] > 1))
        earlier = self.findings
        if groups.max() + 1 == len(np.unique(codes)):
            earlier = tuple(f for f in earlier if f.kind == "copies" and finding.kind != "copies")
        return Dependence(groups, (*earlier, replace(finding, rows=touched)))

    def ungrouped(self) -> "Dependence":
        """For rows that cannot be put in groups, so that the guarantee is withheld instead."""
        findings = (
            replace(f, consequence="withheld") if f.is_grouping else f for f in self.findings
        )
        return Dependence(None, tuple(findings))


def examine(rows: Rows, groups: Any = None) -> Dependence:
    """`groups` is the user's choice, which overrules: a code for each row, or False for none."""
    if groups is False:
        return Dependence(None, date_notes(rows))
    groups = unless_single(groups)
    found = with_order(rows, shared_keys(rows, groups))
    if groups is not None:
        return overruled(found, groups)
    blanks = blank_keys(rows, found)
    return Dependence(None, tuple(blanks)) if blanks else found


def unless_single(groups: Integers | None) -> Integers | None:
    """Groups of one row each, as by a measurement's own id, hold nothing together."""
    return None if groups is None or groups.max() + 1 == len(groups) else groups


def blank_keys(rows: Rows, found: Dependence) -> list[Finding]:
    """A row without the key could belong to any group, and would be counted as one of its own.

    Free text ties only its own copies, so a row without any has nothing to hide.
    """
    if found.groups is None:
        return []
    named = (finding.column for finding in found.findings if finding.is_grouping and finding.column)
    keys = (name for name in named if not is_free_text(name, rows.column(name)))
    blanks = {name: int((group_keys(rows.column(name)) == "").sum()) for name in keys}
    return [
        Finding("blank keys", "withheld", name, rows=count)
        for name, count in blanks.items()
        if _STRAY_BLANKS * len(np.unique(found.groups)) < count < len(rows)
    ]


def overruled(found: Dependence, groups: Integers) -> Dependence:
    """The user's groups stand, and what reaches across them is left out of the guarantee."""
    findings = (
        replace(f, consequence="overruled") if f.kind in DEPENDENCE else f for f in found.findings
    )
    return Dependence(groups, tuple(findings))


def shared_keys(rows: Rows, groups: Integers | None = None, with_copies: bool = True) -> Dependence:
    """Each key is judged on what the earlier ones leave. Copies come first, as they share all."""
    found = Dependence(groups)
    if rows.features.empty:
        return found
    if with_copies:
        found = _with_copies(rows, found)
    if with_copies and rows.left_out:  # chance may explain equal features, but not equal rows
        found = _with_copies(rows.including(rows.left_out), found, rows.left_out)
    keys = keys_of(rows)
    for key in sorted(keys, key=lambda key: key.codes.max()):
        if needs_no_trees(key, rows.labels, found.groups):
            found = found.having(key.codes, _of_key(key))
    for _ in range(_MOST_TRIALS):
        if not (leaking := next(_leaking(keys, rows, found.groups), None)):
            break
        key, leak, keys = leaking
        found = found.having(key.codes, _measured(_of_key(key), leak, rows))
    is_too_few = (
        found.findings and found.groups is not None and found.groups.max() + 1 < _LEAST_GROUPS
    )
    return found.ungrouped() if is_too_few else found


def with_order(rows: Rows, found: Dependence) -> Dependence:
    """Add the test of stretches. If they leak, a feature's repeated values are only a symptom."""
    if not (ordered := find_order(rows, found.groups)):
        return Dependence(found.groups, (*found.findings, *date_notes(rows)))
    column, leak = ordered
    return Dependence(None, (_measured(Finding("order", "withheld", column), leak, rows),))


def date_notes(rows: Rows) -> tuple[Finding, ...]:
    return (Finding("dates", "note", rows.dates[0]),) if rows.dates else ()


def regrouped(rows: Rows, findings: Iterable[Finding]) -> Integers | None:
    """Further rows in the groups that these findings made, or None if they lack a key's column."""
    groups = None
    for finding in (finding for finding in findings if finding.is_grouping):
        if finding.column is None and set(finding.left_out) <= set(rows.beside):
            whole = rows.including(finding.left_out) if finding.left_out else rows
            columns = [j for j, name in enumerate(whole.features) if name not in finding.names]
            codes = equal_rows(whole.matrix, columns)
        elif finding.column and finding.column in (*rows.names, *rows.beside):
            column = rows.column(finding.column)
            plain = text_codes if is_free_text(finding.column, column) else value_codes
            codes = stems(column, *finding.parts) if finding.parts else plain(column)
        else:
            return None
        groups = joined(groups, codes)
    return groups


def naming_keys(rows: Rows, findings: Iterable[Finding]) -> list[str]:
    """The features that were found to say whose row it is. A measurement or a date stays one."""
    names = []
    for finding in findings:
        if (
            finding.is_grouping
            and (name := finding.column) in rows.names
            and name not in rows.dates
            and (finding.parts or rows.is_whole(name))
        ):
            names.append(name)
    return names if len(names) < len(rows.names) else []


def _with_copies(rows: Rows, found: Dependence, left_out: tuple[str, ...] = ()) -> Dependence:
    if not (copies := find_copies(rows, found.groups)):
        return found
    equal_in = tuple(name for name in left_out if name not in copies.apart_from)
    finding = Finding("copies", "repaired", names=copies.apart_from, left_out=equal_in)
    return found.having(copies.codes, finding)


def _leaking(
    keys: list[Key], rows: Rows, groups: Integers | None
) -> Iterator[tuple[Key, Leak, list[Key]]]:
    """The first of the likeliest keys that leaks, and the keys that have not been tried."""
    for key, is_hidden in islice(suspects(keys, rows, groups), _MOST_TRIALS):
        keys = [other for other in keys if other is not key]
        if leak := leak_by(key, is_hidden, rows, groups):
            yield key, leak, keys


def _of_key(key: Key) -> Finding:
    return Finding("stem" if key.parts else "key", "repaired", key.column, parts=key.parts)


def _measured(finding: Finding, leak: Leak, rows: Rows) -> Finding:
    in_class = None if leak.label is None else rows.classes[leak.label]
    return replace(finding, seen_error=leak.seen_error, new_error=leak.new_error, in_class=in_class)
