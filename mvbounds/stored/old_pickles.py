"""The paths that pickles of releases 1.0 to 1.2 name, for models, estimators and certificates.

Each path gives a stand-in class. When pickle hands it its attributes, it migrates them and turns
into today's class. Importing this module stays light, since every `import mvbounds` does it.
"""

import sys
from functools import partial
from types import ModuleType
from typing import Any

import mvbounds.theory.bounds

# By old module and class: the kind of record that it becomes.
_PATHS: dict[str, dict[str, str]] = {
    "data": {},
    "data.encoding": {"Encoder": "encoder"},
    "ensembles": {},
    "ensembles.array_trees": {"ArrayTree": "tree", "ArrayForest": "forest"},
    "ensembles.categories": {"BagCategories": "bag categories"},
    "ensembles.cross_fit": {"CrossFitClassifier": "estimator"},
    "ensembles.majority_vote": {"MajorityVoteClassifier": "estimator"},
    "ensembles.model": {"CertifiedModel": "model"},
    "ensembles.ranges": {"Ranges": "ranges"},
    "ensembles.tree_nodes": {"Nodes": "nodes"},
    "ensembles.voter": {"Voter": "voter", "PooledVoter": "pooled voter"},
    "experiments": {},
    "experiments.model": {"CertifiedModel": "model"},
    "theory.bounds": {"Bound": "bound"},
    "theory.certificate": {"Certificate": "weighted certificate"},
    "theory.certificates": {},
    "theory.certificates.cross_fit": {"CrossFitCertificate": "cross-fit certificate"},
    "theory.certificates.defer": {"DeferCertificate": "defer certificate"},
    "theory.certificates.flag": {"FlagCertificate": "flag certificate"},
    "theory.certificates.holdout": {"HoldOutCertificate": "hold-out certificate"},
    "theory.certificates.weighted": {"WeightedCertificate": "weighted certificate"},
    "theory.cross_fit": {"CrossFitCertificate": "cross-fit certificate"},
    "theory.moments": {"Moments": "evidence"},
    "theory.scope": {"Scope": "scope"},
    "theory.solvers": {"Search": "search"},
}
# These classes have kept their paths, so pickle gives them their old attributes, and the object
# that holds them must migrate them. The others that have (Bound, BoundRule, Search) are unchanged.
_UNMOVED = ("evidence", "encoder", "column layout")


def _stand_in(module: str, name: str) -> type:
    if not (kind := _PATHS[module].get(name)):
        raise AttributeError(name)
    from mvbounds.stored.migrations import upgraded, upgraded_estimator
    from mvbounds.stored.model_file import warn_if_unsafe
    from mvbounds.stored.model_schema import KINDS, RECORDS

    is_a_model = kind == "model" or kind not in RECORDS
    today = getattr(mvbounds, name) if is_a_model else RECORDS[kind].cls

    def migrate(self: Any, state: dict[str, Any]) -> None:
        for field, part in state.items():
            if (inner := KINDS.get(type(part))) in _UNMOVED:
                state[field] = upgraded(inner, vars(part))
        state = vars(upgraded(kind, state)) if kind in RECORDS else upgraded_estimator(state)
        vars(self).update(state)
        object.__setattr__(self, "__class__", today)
        if is_a_model and (certificate := state.get("certificate") or state.get("certificate_")):
            warn_if_unsafe(certificate)

    return type(name, (today,), {"__setstate__": migrate})


def restore_paths() -> None:
    for path in _PATHS:
        name = f"{mvbounds.__name__}.{path}"
        vars(sys.modules.setdefault(name, ModuleType(name)))["__getattr__"] = partial(
            _stand_in, path
        )
