"""`load_model`: open a saved model, or say what keeps it from opening."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import sklearn
import skops.io

from mvbounds import text
from mvbounds.checks.finding import Finding
from mvbounds.ensembles.array_trees import ArrayForest, ArrayTree
from mvbounds.ensembles.model import CertifiedModel, add_finding, warn_if_unanswered
from mvbounds.ensembles.model_format import FORMAT_VERSION, HEADER, model_parts
from mvbounds.ensembles.skops_archive import build_own_trees, check_own_trees, load_archive
from mvbounds.ensembles.voter import Voter
from mvbounds.exceptions import InputError, own_errors
from mvbounds.io.formats.content import PathOrFile, read_bytes

# Parts of learners that skops leaves to its caller. Every tree is checked before it is used.
_BUILT_IN = {"numpy.dtype", "sklearn.tree._tree.Tree"}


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
        saved_with = _release_of(content)
        with _needing(saved_with):
            stored = _trusted_content(content, allowed)
        model = CertifiedModel(**(parts := model_parts(stored)))
        if model.certificate.statement and len(parts["voters"]) != len(model.certificate.weights):
            raise ValueError("the voters are not those of the certificate")
        dependent = [voter for voter in model.single_voters() if _depends_on_release(voter)]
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
        add_finding(model.certificate, Finding("other release", "unanswered", detail=detail))
    warn_if_unanswered(model.certificate, model.encoder)
    return model


def _release_of(content: bytes) -> str:
    """The release of scikit-learn that saved the file, if its format is one that we read."""
    with zipfile.ZipFile(io.BytesIO(content)) as entries:
        header = json.loads(entries.read(HEADER))
        if header["format_version"] not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"The model file has format {text.quoted(header['format_version'])}, but this "
                f"release reads formats up to {FORMAT_VERSION}. Upgrade mvbounds."
            )
        saved_with = str(header["versions"]["scikit-learn"])
        # Otherwise a later failure could be put down to the release.
        if saved_with != sklearn.__version__ and (name := entries.testzip()):
            raise ValueError(f"{name} fails its checksum")
    return saved_with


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


def _try_a_row(model: CertifiedModel, voters: list[Voter]) -> None:
    """A learner of another release can open, and then miss an attribute when it is asked."""
    if model.ranges is None:  # the learners take raw rows, which we cannot make up
        return
    row = np.nan_to_num(model.ranges.low).astype(np.float32)[np.newaxis]
    for voter in voters:
        with suppress(ValueError):  # a learner may refuse a made-up row
            voter.predict(row)
