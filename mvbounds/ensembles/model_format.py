"""The saved-model format: a skops archive, with a JSON entry that states the format and guarantee.

This package's own objects are stored as plain data under short names, so that the file does not
depend on where their classes live. Trees are stored in the same way, as arrays. Only the other
learners are skops's to rebuild.
"""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import skops.io

from mvbounds.checks.finding import Finding
from mvbounds.datasets.features import Encoder
from mvbounds.ensembles.array_trees import ArrayForest, ArrayTree
from mvbounds.ensembles.categories import BagCategories
from mvbounds.ensembles.ranges import Ranges
from mvbounds.ensembles.tree_conversion import as_arrays, with_members
from mvbounds.ensembles.tree_nodes import Nodes
from mvbounds.ensembles.voter import PooledVoter, Voter
from mvbounds.exceptions import InputError
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.legacy import current_scope
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.own import left_behind
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.certificates.base import RENAMED_FIELDS, Certificate
from mvbounds.theory.certificates.cross_fit import CrossFitCertificate
from mvbounds.theory.certificates.defer import DeferCertificate
from mvbounds.theory.certificates.flag import FlagCertificate
from mvbounds.theory.certificates.holdout import HoldOutCertificate
from mvbounds.theory.certificates.weighted import WeightedCertificate
from mvbounds.theory.scope import Scope
from mvbounds.theory.weights.solvers import Search
from mvbounds.version import versions

FORMAT_VERSION = 3
HEADER = "mvbounds.json"

_TAG = "mvbounds kind"
_CLASSES: dict[str, Any] = {
    "weighted certificate": WeightedCertificate,
    "cross-fit certificate": CrossFitCertificate,
    "hold-out certificate": HoldOutCertificate,
    "defer certificate": DeferCertificate,
    "flag certificate": FlagCertificate,
    "bound": Bound,
    "own bound": BoundRule,
    "evidence": Evidence,
    "search": Search,
    "scope": Scope,
    "finding": Finding,
    "encoder": Encoder,
    "column layout": ColumnLayout,
    "ranges": Ranges,
    "voter": Voter,
    "pooled voter": PooledVoter,
    "bag categories": BagCategories,
    "tree": ArrayTree,
    "nodes": Nodes,
    "forest": ArrayForest,
}
_NAMES = {cls: name for name, cls in _CLASSES.items()}
# What a certificate worked out from its rows, by its name in the file.
_WORKED_OUT = {
    "guarantee": "guarantee",
    "bounds": "bounds",
    "confusion": "_counts",
    "class limits": "_limits",
}


def model_bytes(parts: dict[str, Any]) -> bytes:
    """The file's content, from the fields of a model."""
    try:
        stored = {_TAG: "model", "state": _plain(parts)}
        archive = io.BytesIO(skops.io.dumps(stored, compression=zipfile.ZIP_DEFLATED))
    except (TypeError, skops.io.exceptions.UnsupportedTypeException) as error:
        raise InputError(
            f"This model's learners cannot be saved without their code: {error}"
        ) from error
    header = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        "statement": parts["certificate"].statement,
    }
    with zipfile.ZipFile(archive, "a") as entries:
        entries.writestr(HEADER, json.dumps(header, indent=2))
    return archive.getvalue()


def model_parts(stored: dict[str, Any]) -> dict[str, Any]:
    """The fields of a model, from what an archive of any format holds."""
    return _rebuilt(stored["state"])


def _plain(value: Any) -> Any:
    value = as_arrays(value)
    if type(value) in _NAMES:
        state = value.__getstate__()
        keys = {field.name: field.name for field in fields(value)} | _WORKED_OUT
        keys.pop("formula", None)  # a user's code is not stored
        found = {key: _plain(state[name]) for key, name in keys.items() if name in state}
        return {_TAG: _NAMES[type(value)], "state": found}
    return _each(_plain, value)


def _rebuilt(value: Any) -> Any:
    if not isinstance(value, dict) or set(value) != {_TAG, "state"}:
        return _each(_rebuilt, as_arrays(value))  # format 1 holds scikit-learn's trees
    state = {RENAMED_FIELDS.get(key, key): _rebuilt(item) for key, item in value["state"].items()}
    worked_out = {name: state.pop(key) for key, name in _WORKED_OUT.items() if key in state}
    if _CLASSES[value[_TAG]] is BoundRule:
        state["formula"] = left_behind
    if _CLASSES[value[_TAG]] is Scope:
        state = current_scope(state)
    made = _CLASSES[value[_TAG]](**state)
    vars(made).update(worked_out)
    if isinstance(made, Certificate):
        made.recount()
    if "weights" in state:
        state["weights"].flags.writeable = False
    return made


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(convert, value))
    return with_members(convert, value)
