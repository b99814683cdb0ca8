"""The saved-model file: a skops archive, with a JSON entry that states the format and guarantee.

This package's own objects are stored as plain data under short names, so that the file does not
depend on where their classes live. Only the learners are skops's to rebuild.
"""

import io
import json
import warnings
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import numpy as np
import sklearn
import skops.io
from sklearn.tree._tree import Tree

from mvbounds import text
from mvbounds.datasets import Encoder
from mvbounds.ensembles.categories import BagCategories
from mvbounds.ensembles.model import CertifiedModel
from mvbounds.ensembles.ranges import Ranges
from mvbounds.ensembles.voter import PooledVoter, Voter
from mvbounds.exceptions import GuaranteeWarning, InputError, own_errors
from mvbounds.io import ColumnLayout, PathOrFile, read_bytes
from mvbounds.theory import (
    Bound,
    BoundRule,
    CrossFitCertificate,
    Evidence,
    HoldOutCertificate,
    Scope,
    Search,
    WeightedCertificate,
    left_behind,
)
from mvbounds.version import versions

FORMAT_VERSION = 1

_ENTRY = "mvbounds.json"
_KIND = "mvbounds kind"
_KINDS: dict[str, Any] = {
    "model": CertifiedModel,
    "weighted certificate": WeightedCertificate,
    "cross-fit certificate": CrossFitCertificate,
    "hold-out certificate": HoldOutCertificate,
    "bound": Bound,
    "own bound": BoundRule,
    "evidence": Evidence,
    "search": Search,
    "scope": Scope,
    "encoder": Encoder,
    "column layout": ColumnLayout,
    "ranges": Ranges,
    "voter": Voter,
    "pooled voter": PooledVoter,
    "bag categories": BagCategories,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}
# What a certificate worked out from its rows, by its name in the file.
_WORKED_OUT = {
    "guarantee": "guarantee",
    "bounds": "bounds",
    "confusion": "_counts",
    "class limits": "_limits",
}
# Parts of the built-in learners that skops leaves to its caller. Trees are checked below.
_BUILT_IN = {"numpy.dtype", "sklearn.tree._tree.Tree"}


def model_bytes(model: CertifiedModel) -> bytes:
    """The file's content."""
    try:
        archive = io.BytesIO(skops.io.dumps(_plain(model), compression=zipfile.ZIP_DEFLATED))
    except (TypeError, skops.io.exceptions.UnsupportedTypeException) as error:
        raise InputError(
            f"This model's learners cannot be saved without their code: {error}"
        ) from error
    header = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        "statement": model.certificate.statement,
    }
    with zipfile.ZipFile(archive, "a") as entries:
        entries.writestr(_ENTRY, json.dumps(header, indent=2))
    return archive.getvalue()


@own_errors
def load_model(path: PathOrFile, trusted: Iterable[str | type] = ()) -> CertifiedModel:
    """Open a file that `CertifiedModel.save` wrote. No code in the file is run.

    Parameters
    ----------
    path : str, path or binary file
        The saved model.
    trusted : iterable of str or type
        Classes and functions of your own that the file may use, or their full names. The error
        for a file that needs any lists them.

    Returns
    -------
    CertifiedModel
        The vote, with its certificate.

    Examples
    --------
    >>> mvbounds.run("moons", n_voters=5).model().save("moons.skops")
    >>> mvbounds.load_model("moons.skops").certificate.guarantee.id
    'tnd'
    """
    content = read_bytes(path)
    named = [trusted] if isinstance(trusted, str) or not isinstance(trusted, Iterable) else trusted
    allowed = _BUILT_IN | {f"{t.__module__}.{t.__name__}" if callable(t) else str(t) for t in named}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as entries:
            header = json.loads(entries.read(_ENTRY))
        if header["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"The model file has format {text.quoted(header['format_version'])}, but this "
                f"release reads format {FORMAT_VERSION}. Upgrade mvbounds."
            )
        if unknown := sorted(set(skops.io.get_untrusted_types(data=content)) - allowed):
            raise InputError(
                f"The model uses {text.listing(unknown, 20)}, which mvbounds does not trust by "
                "itself. If you do, name each in trusted=[…], or with --trust."
            )
        stored = skops.io.loads(content, trusted=sorted(allowed))
        _check_trees(stored, set())
        model = _rebuilt(stored)
        if model.certificate.statement and len(model.voters) != len(model.certificate.weights):
            raise ValueError("the voters are not those of the certificate")
        saved_with = header["versions"]["scikit-learn"]
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(
            f"The file is damaged, or is no model that mvbounds saved: {text.quoted(error)}. "
            "Save the model again."
        ) from error
    if saved_with != sklearn.__version__:
        doubt = (
            f"The model was saved with scikit-learn {saved_with}, and may predict otherwise now."
        )
        warnings.warn(doubt, GuaranteeWarning, stacklevel=3)
    return model


def _plain(value: Any) -> Any:
    if type(value) in _NAMES:
        state = value.__getstate__()
        keys = {field.name: field.name for field in fields(value)} | _WORKED_OUT
        keys.pop("formula", None)  # a user's code is not stored
        found = {key: _plain(state[name]) for key, name in keys.items() if name in state}
        return {_KIND: _NAMES[type(value)], "state": found}
    return _each(_plain, value)


def _rebuilt(value: Any) -> Any:
    if not isinstance(value, dict) or set(value) != {_KIND, "state"}:
        return _each(_rebuilt, value)
    state = _each(_rebuilt, value["state"])
    worked_out = {name: state.pop(key) for key, name in _WORKED_OUT.items() if key in state}
    if _KINDS[value[_KIND]] is BoundRule:
        state["formula"] = left_behind
    made = _KINDS[value[_KIND]](**state)
    vars(made).update(worked_out)
    if "weights" in state:
        state["weights"].flags.writeable = False
    return made


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    return type(value)(map(convert, value)) if type(value) in (list, tuple) else value


def _check_trees(value: Any, seen: set[int]) -> None:
    """scikit-learn follows a tree's indexes unchecked, so a damaged one would read stray memory."""
    if id(value) in seen:
        return
    seen.add(id(value))
    parts = getattr(value, "__dict__", value)
    for part in parts.values() if isinstance(parts, dict) else ():
        if isinstance(part, Tree) and not _is_sound(part, parts.get("n_features_in_", 0)):
            raise ValueError("a tree's nodes are out of range")
        _check_trees(part, seen)
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        for part in value.flat if isinstance(value, np.ndarray) else value:
            _check_trees(part, seen)


def _is_sound(tree: Tree, n_features: int) -> bool:
    if not 0 < tree.node_count <= tree.capacity:
        return False
    inner = np.flatnonzero(tree.children_left != -1)
    children, features = (
        np.array([tree.children_left, tree.children_right])[:, inner],
        tree.feature[inner],
    )
    return bool(
        (
            (inner < children)
            & (children < tree.node_count)
            & (features >= 0)
            & (features < n_features)
        ).all()
    )
