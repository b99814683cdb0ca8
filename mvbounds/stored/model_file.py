"""The saved-model file: a skops archive of records, with a JSON entry that states its format.

Only the learners that are no trees are skops's to rebuild.
"""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import numpy as np
import sklearn
import skops.io

from mvbounds import text
from mvbounds.certificates.kinds import Certificate
from mvbounds.checks.finding import Finding, announce
from mvbounds.exceptions import InputError
from mvbounds.io.formats.archives import check_members
from mvbounds.precision import narrowed
from mvbounds.stored.array_trees import ArrayForest, ArrayTree
from mvbounds.stored.labels import LABEL_TYPES, with_plain_times, with_times
from mvbounds.stored.migrations import upgraded
from mvbounds.stored.model_schema import FORMAT_VERSION, KINDS, RECORDS, changed
from mvbounds.stored.skops_archive import build_own_trees, check_own_trees, load_archive
from mvbounds.stored.tree_conversion import as_arrays, with_members
from mvbounds.training.voter import Voter, single_voters
from mvbounds.version import versions

_HEADER, _KIND, _VALUES = "mvbounds.json", "mvbounds kind", "state"
_TRIED_LEARNERS = 5  # voters take turns among a few kinds of learner
# Parts of learners that skops leaves to its caller. Every tree is checked before it is used.
_BUILT_IN = {"numpy.dtype", "sklearn.tree._tree.Tree", *LABEL_TYPES}


def model_bytes(model: Any) -> bytes:
    """The file's content."""
    try:
        stored = _as_record("model", model)
        archive = io.BytesIO(skops.io.dumps(stored, compression=zipfile.ZIP_DEFLATED))
    except (TypeError, skops.io.exceptions.UnsupportedTypeException) as error:
        raise InputError(
            f"This model's learners cannot be saved without their code: {error}"
        ) from error
    for voter in islice(filter(_depends_on_release, single_voters(model.voters)), _TRIED_LEARNERS):
        _check_opens(voter.model)
    header = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        "statement": model.certificate.statement,
    }
    with zipfile.ZipFile(archive, "a") as entries:
        entries.writestr(_HEADER, json.dumps(header, indent=2))
    return archive.getvalue()


def _check_opens(learner: Any) -> None:
    """skops writes some values, such as `pd.NA`, that it cannot read again."""
    written = skops.io.dumps(_as_stored(learner))
    try:
        skops.io.loads(written, trusted=skops.io.get_untrusted_types(data=written))
    except Exception as error:  # it fails in many ways
        raise InputError(
            f"The {type(learner).__name__} holds a value that could not be read again once it is "
            f"saved: {text.quoted(error)}. Give it plain parameters, and certify it again."
        ) from error


def model_parts(content: bytes, trusted: set[str]) -> dict[str, Any]:
    """The fields of a model, from a file of any format."""
    try:
        version, saved_with = _header_of(content)
        with _needing(saved_with):
            stored = _trusted_content(content, _BUILT_IN | trusted)
        model = _opened(stored, version)
        dependent = [voter for voter in single_voters(model.voters) if _depends_on_release(voter)]
        with _needing(saved_with):
            build_own_trees(dependent)
        check_own_trees(dependent)
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(
            f"The file is damaged, or is no model that mvbounds saved: {text.quoted(error)}. "
            "Save the model again."
        ) from error
    if dependent and saved_with != sklearn.__version__:
        with _needing(saved_with):
            _try_a_row(model, dependent)
        detail = (
            f"The model was saved with scikit-learn {saved_with}, and its learners may predict "
            f"otherwise with {sklearn.__version__}. To be sure, install "
            f"scikit-learn=={saved_with}."
        )
        finding = Finding("other release", "unanswered", detail=detail)
        scope = model.certificate.scope.with_findings([finding])
        model.certificate = changed(model.certificate, scope=scope)
    warn_if_unsafe(model.certificate, 5)
    return vars(model)


def warn_if_unsafe(certificate: Certificate, stacklevel: int = 3) -> None:
    """Say, as a stored model is opened, that its guarantee is withheld or may be false."""
    withheld = certificate.scope.withheld
    unsafe = (f for f in certificate.findings if f.consequence == "unanswered" or f == withheld)
    announce(unsafe, stacklevel)


def _as_record(kind: str, made: Any) -> dict[str, Any]:
    return {_KIND: kind, _VALUES: _each(_as_stored, RECORDS[kind].values_of(made))}


def _as_stored(value: Any) -> Any:
    kind = KINDS.get(type(value := with_plain_times(as_arrays(value))))
    return _as_record(kind, value) if kind else _each(_as_stored, value)


def _opened(value: Any, version: int) -> Any:
    is_record = isinstance(value, dict) and isinstance(value.get(_KIND), str)
    inner = _each(lambda part: _opened(part, version), value[_VALUES] if is_record else value)
    if not is_record:
        return with_times(inner)
    if version < FORMAT_VERSION:
        return upgraded(value[_KIND], inner)
    return RECORDS[value[_KIND]].made_from(inner)


def _each(convert: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(convert, value))
    return with_members(convert, value)


def _header_of(content: bytes) -> tuple[int, str]:
    """The format, if it is one that we read, and the release of scikit-learn that saved it."""
    with zipfile.ZipFile(io.BytesIO(content)) as entries:
        check_members(entries, entries.infolist())
        header = json.loads(entries.read(_HEADER))
    if header["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"The model file has format {text.quoted(header['format_version'])}, but this "
            f"release reads formats up to {FORMAT_VERSION}. Upgrade mvbounds."
        )
    return header["format_version"], str(header["versions"]["scikit-learn"])


def _trusted_content(content: bytes, allowed: set[str]) -> Any:
    if unknown := sorted(set(skops.io.get_untrusted_types(data=content)) - allowed):
        raise InputError(
            f"The model uses {text.listing(unknown, 20)}, which mvbounds does not trust by "
            "itself. If you do, name each in trusted=[…], or with --trust."
        )
    return load_archive(content, sorted(allowed))


@contextmanager
def _needing(release: str) -> Iterator[None]:
    """If another release saved the learners, their failure is put down to that, not to damage."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or release == sklearn.__version__:
            raise
        raise InputError(
            f"This model's learners were saved with scikit-learn {release}, and do not work with "
            f"{sklearn.__version__}: {text.quoted(error)}. Install scikit-learn=={release}, or "
            "train the model again."
        ) from error


def _depends_on_release(voter: Voter) -> bool:
    return not isinstance(voter.model, ArrayTree | ArrayForest | None)


def _try_a_row(model: Any, voters: list[Voter]) -> None:
    """A learner of another release can open, and then miss an attribute when it is asked."""
    if model.ranges is None:  # the learners take raw rows, which we cannot make up
        return
    row = narrowed(np.nan_to_num(model.ranges.low))[np.newaxis]
    for voter in voters:
        with suppress(ValueError):  # a learner may refuse a made-up row
            voter.predict(row)
