"""Bring the records of earlier releases up to today's schema, one step a release.

A record's inner records are upgraded first, so a step meets today's objects in its values. Each
release could open what the one before had stored and store it again as it was. So a step goes by
what a record lacks, and every step is tried on every old record.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mvbounds.checks.finding import Finding
from mvbounds.stored.model_schema import RECORDS, changed
from mvbounds.stored.tree_conversion import as_arrays, with_members
from mvbounds.text import column_name, listing
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.holdout import upper_limit
from mvbounds.theory.bounds.kl import complexity, kl_upper
from mvbounds.theory.bounds.whole_rows import DIRECT
from mvbounds.theory.votes.scope import Scope

Values = dict[str, Any]

# fmt: off
_THRESHOLDS_OF_1_2 = {
    "defer certificate": (
        0.0, 0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8,
        0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999,
    ),
    "flag certificate": (
        0.9, 0.8, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3, 0.25,
        0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002,
    ),
}
# fmt: on
_LEARNER = {
    "classes_": "classes",
    "n_features_in_": "features",
    "feature_names_in_": "feature_names",
}
_RULE = {"n_held_out": "held_out_rows", "tried": "rows", "columns": "probability_columns"}
_NAMING_COLUMNS = {
    "columns",
    "names",
    "categories",
    "novelty",
    "with_gaps",
    "largest",
    "written_as",
}
_RENAMED_IN_FORMAT_3 = {
    "weighted certificate": {
        **{"moments": "evidence", "all_rows": "rows", "own": "own_bounds"},
        **{"confusion": "class_counts", "_counts": "class_counts"},
        **{"class limits": "class_limits", "_limits": "class_limits"},
    },
    "defer certificate": _RULE,
    "flag certificate": {**_RULE, "code": "flagged_class"},
    "search": {"lam": "lambda"},
    "voter": {"model": "learner"},
    "pooled voter": {"n_classes": "classes"},
    "tree": {**_LEARNER, "tree_": "nodes"},
    "forest": {**_LEARNER, "estimators_": "trees", "n_rows": "rows"},
    "column layout": {"given": "given_options"},
}


def upgraded(kind: str, values: Values) -> Any:
    """Today's object, from a record of format 1 or 2, or from the attributes in a pickle."""
    for step in (_from_release_1_0, _from_format_1, _from_format_2):
        values = step(kind, values)
    record = RECORDS[kind]
    values = {**dict.fromkeys(record.stated), **record.if_absent, **values}
    return record.made_from({name: values[name] for name in record.names})


def upgraded_estimator(state: Values) -> Values:
    """An estimator's attributes. Its parts have been upgraded already."""
    state = {"features": None, "_group_column": None, "_ranges": None, "_layout": None} | state
    if "certificate_" not in state:
        return state
    certificate = _of_a_model(state["certificate_"], state["classes_"], state["_encoder"])
    return state | {"certificate_": certificate, "bound_": certificate.guarantee.value}


def _from_release_1_0(kind: str, old: Values) -> Values:
    """It had only pickles, with no scope and no counts by class."""
    if kind == "evidence":
        unknown = {name: np.ones(0) for name in ("weights", "prior") if old.get(name) is None}
        return old | unknown | ({} if old.get("measured") else {"whole_rows": 0, "measured": {}})
    if kind == "model":
        certificate = _of_a_model(old["certificate"], old["classes"], old["encoder"])
        return {"ranges": None, "layout": None} | old | {"certificate": certificate}
    if kind in ("voter", "encoder"):
        return {"categories": None, "columns": None, "is_sparse": False} | old
    if not kind.endswith("certificate") or old.get("classes") is not None:
        return old
    detail = "Release 1.0 kept no counts by class, so no class has a limit. Fit the model again."
    scope = old.get("scope", Scope()).with_findings(
        [Finding("other release", "note", detail=detail)]
    )
    old = old | {"scope": scope, "classes": np.ones(0, object), "delta_parts": 1}
    if kind == "cross-fit certificate":
        return old | _uncounted(0, len(old["fold_rows"])) | {"guarantee": _cross_fit_of_1_0(old)}
    weights = old["weights"]
    evidence = replace(
        old["moments"], weights=weights, prior=np.full(len(weights), 1 / len(weights))
    )
    known = {"moments": evidence, "all_rows": max(evidence.rows, 1)}
    return {"quoted": None, "own": ()} | old | known | _uncounted(0, 0)


def _uncounted(classes: int, folds: int) -> Values:
    """No rows of any class, and so no limits."""
    counts, by_fold = np.zeros((classes, classes), int), np.zeros((folds, classes), int)
    limits = {"class_limits": [1.0] * classes}
    if folds:
        return {"counts": counts, "class_rows": by_fold, "class_misses": by_fold, **limits}
    return {"class_counts": counts, **limits}


def _cross_fit_of_1_0(old: Values) -> Bound | None:
    """The figure that it stated, from a looser formula than today's."""
    folds, budget = len(old["fold_rows"]), complexity(0, min(old["fold_rows"]), old["delta"])
    value = folds / math.ceil(folds / 2) * kl_upper(sum(old["fold_errors"]) / folds, budget)
    return Bound("cross_fit", "Cross-fit", value, "ok") if value < 1 else None


def _of_a_model(certificate: Any, classes: Any, encoder: Any) -> Any:
    """A certificate of release 1.0 gets its model's classes, and a warning if it needs one."""
    if len(certificate.classes):
        return certificate
    scope, folds = certificate.scope, len(getattr(certificate, "fold_rows", ()))
    if encoder and encoder.categories:
        detail = (
            f"Release 1.0 made this model, and coded {listing(encoder.categories)} from all rows, "
            "the scored ones too. With rare categories its guarantee can be false. Train the "
            "model again."
        )
        scope = scope.with_findings([Finding("other release", "unanswered", detail=detail)])
    return changed(certificate, scope=scope, classes=classes, **_uncounted(len(classes), folds))


def _from_format_1(kind: str, old: Values) -> Values:
    """Release 1.1 stored scikit-learn's own trees, and knew less about a table."""
    if kind == "voter":
        return old | {"model": _with_array_trees(old["model"])}
    if kind == "evidence" and old.get("same_wrong") is None:
        return old | {"same_wrong": old["tandem"]}  # the worst case, at which MTND equals TND
    if kind == "ranges" and old.get("gaps") is None:
        return old | {"gaps": np.full(len(old["names"]), old["rows"])}  # so none are too many
    if kind == "column layout":
        later: Values = dict.fromkeys(["separator", "missing_labels", "encoding"])
        later |= {"file_columns": (), "given": (), "is_sparse": False}
        return later | old | {name: old.get(name) or {} for name in ("written_as", "largest")}
    if kind == "scope":
        later = dict.fromkeys(["rows_given_apart", "has_given_test", "declared_independent"], False)
        return later | {"table_size": None} | old
    return {"own": ()} | old | {"delta_parts": old["shares"]} if "shares" in old else old


def _with_array_trees(learner: Any) -> Any:
    if type(learner) is list:
        return list(map(_with_array_trees, learner))
    return with_members(_with_array_trees, as_arrays(learner))


def _from_format_2(kind: str, old: Values) -> Values:
    """Release 1.2 stored warnings for findings, no thresholds, and some wrong binomial limits."""
    new = {_RENAMED_IN_FORMAT_3.get(kind, {}).get(name, name): old[name] for name in old}
    if kind in ("encoder", "ranges", "column layout"):
        new |= {field: _as_texts(new[field]) for field in _NAMING_COLUMNS & new.keys()}
    if kind == "scope":
        said = (Finding("stored warning", "unanswered", detail=w) for w in old.get("warnings", ()))
        return new | {"findings": tuple(said), "is_blend": False, "column_use": None}
    if kind == "evidence":
        return new | {"withheld": ""}
    if kind == "encoder":
        return new | {"novelty": new.get("novelty") or {}, "given_columns": (), "texts": ()}
    if kind in ("column layout", "ranges"):
        return new | {"texts": {}, "wordless": {}}
    if kind in _THRESHOLDS_OF_1_2:
        return new | _rule_of_1_2(new, _THRESHOLDS_OF_1_2[kind])
    if kind in ("hold-out certificate", "cross-fit certificate") and len(old["classes"]):
        return new | {"guarantee": None}
    if kind == "weighted certificate":
        return new | _with_direct_bound_corrected(new)
    return new


def _as_texts(names: Any) -> Any:
    """The columns of a MultiIndex were named by tuples."""
    if isinstance(names, dict):
        return {column_name(name): value for name, value in names.items()}
    return names and tuple(map(column_name, names))


def _with_direct_bound_corrected(old: Values) -> Values:
    """No other bound on weights is a binomial limit. Its limits by class would need the votes."""
    bounds, guarantee = old.get("bounds") or {}, old.get("guarantee")
    if DIRECT.id not in bounds or bounds[DIRECT.id].status != "ok":
        return {}
    return {
        "bounds": bounds | {DIRECT.id: DIRECT.evaluate(old["evidence"], old["delta"])},
        "guarantee": None if guarantee and guarantee.id == DIRECT.id else guarantee,
    }


def _rule_of_1_2(rule: Values, thresholds: tuple[float, ...]) -> Values:
    """Its threshold is the first to act on as many rows as its confusion matrix shows."""
    rows, mistakes, counts = rule["rows"], rule["mistakes"], rule["counts"]
    delta, flagged = rule["delta"] / rule["delta_parts"] / len(thresholds), rule.get("flagged")

    def limits(wrong: Any, tried: Any, parts: int) -> Any:
        return np.array(
            [upper_limit(k, n, delta / parts) for k, n in zip(wrong, tried, strict=True)]
        )

    by_class = limits(counts.sum(axis=1) - counts.diagonal(), counts.sum(axis=1), len(counts))
    stated: Values = {"thresholds": thresholds, "has_round_thresholds": True}
    stated["class_limits"] = by_class.tolist()
    if flagged is None:
        point = rows.tolist().index(counts.sum())
        return stated | {"threshold": thresholds[point], "limits": limits(mistakes, rows, 1)}
    point = flagged.tolist().index(counts[:, rule["flagged_class"]].sum())
    return stated | {
        "threshold": thresholds[point],
        "limits": limits(mistakes, rows, 2),
        "false_flags_limits": limits(flagged - (rows - mistakes), flagged, 2),
    }
