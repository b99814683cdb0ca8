"""Open what earlier releases stored: their module paths, and the fields that have changed."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from mvbounds.exceptions import InputError

# Each old module, and where its classes are now. The other paths that pickles name still exist.
_MOVED = {
    "data": {},
    "data.dataset": {"Dataset": "datasets.dataset:Dataset"},
    "data.encoding": {"Encoder": "datasets.features:Encoder"},
    "experiments": {},
    "experiments.model": {"CertifiedModel": "ensembles.model:CertifiedModel"},
    "experiments.result": {},
    "runs.ensemble": {},
    "theory.certificate": {"Certificate": "theory.certificates.weighted:WeightedCertificate"},
    "theory.cross_fit": {
        "CrossFitCertificate": "theory.certificates.cross_fit:CrossFitCertificate"
    },
    "theory.moments": {"Moments": "theory.bounds.evidence:Evidence"},
    "theory.pairs": {name: f"theory.votes.pairs:{name}" for name in ("PairCounts", "Statistics")},
    "theory.solvers": {"Search": "theory.weights.solvers:Search"},
}


def current_scope(state: dict[str, Any]) -> dict[str, Any]:
    """A scope's fields. Up to release 1.2 it held warnings, which left the guarantee standing."""
    if "warnings" not in state:
        return state
    from mvbounds.checks.finding import Finding  # importing the package stays light

    state = dict(state)
    said = state.pop("warnings")
    return state | {
        "findings": tuple(Finding("stored warning", "unanswered", detail=w) for w in said)
    }


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> type:
        place = _MOVED[self.__name__.removeprefix("mvbounds.")].get(name)
        if name in ("Result", "Ensemble"):  # a result is no stored format
            raise InputError(
                "A Result that an earlier release pickled cannot be opened. Run it again."
            )
        if place is None:
            raise AttributeError(name)
        module, _, new_name = place.partition(":")
        return getattr(import_module(f"mvbounds.{module}"), new_name)


sys.modules.update({f"mvbounds.{old}": _OldModule(f"mvbounds.{old}") for old in _MOVED})
