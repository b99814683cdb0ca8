"""`study_from_results`: a study's table of ensembles that are already trained."""

import hashlib
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mvbounds.exceptions import GuaranteeWarning, InputError, own_errors
from mvbounds.runs.methods.cross_fit import CROSS_FIT
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.stored.results_file import READY_MADE, TRAINING_SETTINGS, combine
from mvbounds.studies.plan import Plan
from mvbounds.studies.several import SETTING_WORDS
from mvbounds.studies.table import OwnBoundWarning, bound_failures, study_warnings
from mvbounds.text import quoted
from mvbounds.theory.votes.table import Votes

_EXAMPLE = 'as in {"CIFAR-10": [first, second]}'
_AS_VOTES = "pass each as result_from_votes(result.votes, result.test_votes, result.delta)"
_DIFFERENCES = SETTING_WORDS | {"n_voters": "number of voters", "kind": "kind of voter"}


@dataclass(frozen=True)
class _Entry:
    """A result, and where it stands in what the user gave."""

    dataset: str
    position: int
    result: Result

    def __str__(self) -> str:
        return f"result {self.position + 1} of {quoted(self.dataset)}"


@own_errors
def study_from_results(results: Mapping[str, Iterable[Result]]) -> pd.DataFrame:
    """Tabulate ensembles that are already trained, such as networks, as `study` does its runs.

    Parameters
    ----------
    results : dict
        For each data set's name, a list of results from `result_from_votes` or from `run`. Each is
        one run, and needs test rows. All must share δ, the number of voters, the prior and your own
        bounds. Those from `run` may differ only in their seed.

    Returns
    -------
    DataFrame
        The table that `study` gives. Its ``to_csv(path, index=False)`` writes a results file.

    Warns
    -----
    GuaranteeWarning
        For each repair, and each guarantee that is withheld. The table records them too.

    Examples
    --------
    >>> runs = [mvbounds.run("moons", n_voters=5, seed=seed) for seed in range(3)]
    >>> results = [mvbounds.result_from_votes(run.votes, run.test_votes) for run in runs]
    >>> table = mvbounds.study_from_results({"Two moons": results})
    >>> table.query("weighting == 'tnd'")["repeat"].tolist()
    [0, 1, 2]
    """
    entries = _entries(results)
    plan, firsts, seen = _plan_of(entries[0]), dict[str, _Entry](), dict[Any, _Entry]()
    for entry in entries:
        _check_settings(entry, entries[0], plan)
        _check_data(entry, firsts.setdefault(entry.dataset, entry))
        if (twin := seen.setdefault(_identity(entry.result), entry)) is not entry:
            how = "seed and data" if entry.result.settings else "predictions"
            raise InputError(
                f"The same ensemble would count twice: {twin} and {entry} have the same {how}. "
                "Leave one of them out."
            )
    rows = _of_runs if entries[0].result.settings else _of_votes
    table = combine(rows(entries, plan))
    for message in study_warnings(table):
        warnings.warn(message, GuaranteeWarning, stacklevel=3)
    for message in bound_failures(table).values():
        warnings.warn(message, OwnBoundWarning, stacklevel=3)
    return table


def _entries(given: Any) -> list[_Entry]:
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"Give a dictionary with a list of results for each data set, {_EXAMPLE}.")
    entries: list[_Entry] = []
    for key, results in given.items():
        # Reading a results file trims and NFC-normalises names.
        name = unicodedata.normalize("NFC", key).strip() if isinstance(key, str) else ""
        if not name or any(entry.dataset == name for entry in entries):
            raise InputError(f"Give each data set a name of its own, {_EXAMPLE}.")
        listed = list(results) if isinstance(results, Iterable) else [results]
        if not listed or not all(isinstance(result, Result) for result in listed):
            raise InputError(
                f"{quoted(name)} needs a list of at least one result. Make each with "
                "result_from_votes(votes, test) or with run."
            )
        entries += [_Entry(name, i, result) for i, result in enumerate(listed)]
    return entries


def _plan_of(entry: _Entry) -> Plan:
    """The plan that a result follows, but for its seed. Votes have only the number of voters."""
    result = entry.result
    if not result.test_votes:
        raise InputError(
            f"A study compares bounds with test error, but {entry} has no test rows. Give them, as "
            "in result_from_votes(votes, test), or run with a test share above 0."
        )
    settings = result.settings or Settings(result.votes.n_voters)
    if result.data and _has_further_rows(result):
        raise InputError(
            f"A results file cannot record the test or unlabelled rows that were given to {entry}. "
            f"To tabulate such results, {_AS_VOTES}."
        )
    has_cross_fit = CROSS_FIT.id in result.trained
    return Plan(replace(settings, seed=0), result.delta, has_cross_fit, result.prior, result.own)


def _has_further_rows(result: Result) -> bool:
    """Whether a run has rows that its table and its settings do not account for."""
    from mvbounds.runs.training import split_of

    assert result.data and result.settings
    hidden = len(split_of(result.data, result.settings).hidden)
    return bool(result.data.test) or len(result.votes.unlabelled_codes) > hidden


def _check_settings(entry: _Entry, first: _Entry, plan: Plan) -> None:
    ours, theirs = _plan_of(entry).columns(), plan.columns()
    differences = [
        _DIFFERENCES.get(name, name).removesuffix(" =")
        + (f" ({value} and {ours[name]})" if isinstance(value, int | float) else "")
        for name, value in theirs.items()
        if ours[name] != value
    ]
    if entry.result.own_looks != first.result.own_looks and not differences:
        differences = ["own bounds"]
    if (entry.result.settings is None) != (first.result.settings is None):
        differences = ["where their voters were trained"]
    if differences:
        raise InputError(
            f"The runs of one study share their settings, but {first} and {entry} differ in "
            f"{', '.join(differences)}. Make a study of each, and set them side by side, as in "
            "study_to_latex([one, other])."
        )


def _check_data(entry: _Entry, first: _Entry) -> None:
    """Of votes, only the classes and the sizes tell. Folds of one table may differ by a row."""
    ours, theirs = entry.result, first.result
    assert ours.test_votes and theirs.test_votes
    problem, remedy = "", "Give each a name of its own."
    if ours.data and theirs.data:
        if len({(d.digest, d.is_declared_independent) for d in (ours.data, theirs.data)}) > 1:
            problem = "their data or its groups"
            remedy = f"Give each a name of its own or, to average them anyway, {_AS_VOTES}."
    elif ours.test_votes.classes.tolist() != theirs.test_votes.classes.tolist():
        problem = "their classes"
    elif abs((a := theirs.votes.n_rows) - (b := ours.votes.n_rows)) > 1:
        problem = f"their scored rows ({a:,} and {b:,}), on which the bounds depend"
    elif abs((a := theirs.test_votes.n_rows) - (b := ours.test_votes.n_rows)) > 1:
        problem = f"their test rows ({a:,} and {b:,})"
    if problem:
        raise InputError(
            f"The runs on one data set are averaged, but {first} and {entry} differ in {problem}. "
            f"{remedy}"
        )


def _identity(result: Result) -> str:
    """The same for an ensemble that is given again, even with its voters renamed or reordered."""
    if result.data and result.settings:
        return f"{result.data.digest} {result.settings.seed}"
    assert result.test_votes
    return " ".join([*_voter_digests(result.votes), *_voter_digests(result.test_votes)])


def _voter_digests(votes: Votes) -> list[str]:
    columns = (np.ascontiguousarray(codes, "<i2") for codes in votes.codes.T)
    return sorted(hashlib.sha256(column.data).hexdigest() for column in columns)


def _of_runs(entries: list[_Entry], plan: Plan) -> Iterable[pd.DataFrame]:
    """As in any study, a run's own seed is the first seed plus its repeat."""
    seeds = [entry.result.settings.seed for entry in entries if entry.result.settings]
    plan = replace(plan, settings=replace(plan.settings, seed=min(seeds)))
    for entry, seed in zip(entries, seeds, strict=True):
        assert entry.result.data
        rows = plan.rows(entry.result, entry.result.data, seed - min(seeds))
        yield rows.assign(dataset=entry.dataset)


def _of_votes(entries: list[_Entry], plan: Plan) -> Iterable[pd.DataFrame]:
    """Nothing says how these voters were trained, so a mark keeps them apart from any others."""
    every = sorted((entry.dataset, entry.position, _identity(entry.result)) for entry in entries)
    mark = hashlib.sha256(repr(every).encode()).hexdigest()[:8]
    shared = plan.columns() | dict.fromkeys(TRAINING_SETTINGS) | {"kind": f"{READY_MADE} #{mark}"}
    for entry in entries:
        result, scope = entry.result, entry.result.votes.scope
        facts = {"dataset": entry.dataset, "repeat": entry.position, "target": scope.target}
        facts |= {
            "groups": scope.groups,
            "declared_independent": scope.declared_independent or None,
        }
        yield plan.tabulate(result, shared | facts | {"data_classes": len(result.votes.classes)})
