"""A certificate's keys in JSON. docs/models.md lists them, and keys are only ever added."""

import math
from typing import Any

from mvbounds.checks.finding import warnings_of
from mvbounds.reporting.statements.guarantees import statement
from mvbounds.text import json_value
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.flag import FlagProof
from mvbounds.theory.proofs.holdout import HoldOutProof
from mvbounds.theory.proofs.weighted import WeightedProof


def plain_values(proof: Proof) -> dict[str, Any]:
    scope = proof.scope
    return {
        "delta": proof.delta,
        "guarantee": {"bound": proof.guarantee.id, "value": proof.guarantee.value},
        "statement": statement(proof),
        "target": scope.target,
        "groups": scope.groups,
        "groups_decided_by": scope.groups_decided_by,
        "declared_independent": scope.declared_independent,
        "dropped_equal_rows": scope.dropped_equal_rows,
        "findings": [finding.to_dict() for finding in scope.findings],
        "warnings": warnings_of(scope.findings),
        "commonest_class": json_value(scope.commonest_class),
        "baseline_error": scope.baseline_error,
        "weights": proof.weights.tolist(),
        "bounds": {i: bound.value for i, bound in proof.bounds.items()},
        "reasons": {i: bound.reason for i, bound in proof.bounds.items() if bound.reason},
        "delta_shares": proof.delta_parts,
        "per_class": _per_class(proof),
        "confusion": proof.class_counts.tolist(),
        **_of_its_kind(proof),
    }


def _per_class(proof: Proof) -> list[dict[str, Any]]:
    rows, found = proof.class_counts.sum(axis=1).tolist(), proof.class_counts.diagonal().tolist()
    names = map(json_value, proof.classes.tolist())
    return [
        {"class": name, "rows": n, "missed": (n - right) / n if n else None, "bound": float(limit)}
        for name, n, right, limit in zip(names, rows, found, proof.class_limits, strict=True)
    ]


def _of_its_kind(proof: Proof) -> dict[str, Any]:
    if isinstance(proof, HoldOutProof):
        return {"mistakes": proof.mistakes, "held_out_rows": proof.n_rows}
    if isinstance(proof, CrossFitProof):
        folds = {"fold_errors": list(proof.fold_errors), "fold_rows": list(proof.fold_rows)}
        return {"bound": proof.guarantee.value, **folds}
    if isinstance(proof, DecisionProof):
        return _of_a_rule(proof)
    return _of_weights(proof) if isinstance(proof, WeightedProof) else {}


def _of_a_rule(proof: DecisionProof) -> dict[str, Any]:
    curve = proof.curve()
    values = {
        "threshold": proof.threshold,
        "target_limit": proof.target,
        "meets_target": proof.meets_target,
        "held_out_rows": proof.n_held_out,
        "curve": curve.astype(object).where(curve.notna(), None).to_dict("records"),
    }
    if isinstance(proof, FlagProof):
        values["flagged_class"] = json_value(proof.flagged_class)
        values["false_flags_limit"] = proof.false_flags_limit
    return values


def _of_weights(proof: WeightedProof) -> dict[str, Any]:
    search, prior = proof.search, proof.moments.prior
    return {
        "weighting": proof.weighting,
        "moments": proof.named_moments(),
        "prior": None if prior.min() == prior.max() else prior.tolist(),
        "own_bounds": {formula.id: formula.label for formula in proof.own},
        "search": search
        and {
            "lambda": None if math.isnan(search.lam) else search.lam,
            "value": search.value,
            "converged": search.converged,
        },
    }
