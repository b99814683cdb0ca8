"""The records of a certificate in a saved model of format 3.

They hold every value that a statement or a decision depends on. A change here needs a new format,
a migration and a fixture.
"""

import math
from collections.abc import Hashable
from numbers import Integral
from typing import Any, get_args

import numpy as np

from mvbounds.certificates.kinds import (
    CrossFitCertificate,
    DeferCertificate,
    FlagCertificate,
    HoldOutCertificate,
    WeightedCertificate,
)
from mvbounds.checks.finding import About, Consequence, Finding, Kind
from mvbounds.stored.records import (
    COUNT,
    COUNTS,
    LABELS,
    SHARE,
    SHARES,
    TEXT,
    TEXTS,
    YES_OR_NO,
    Record,
    array,
    by,
    is_a,
    many,
    maybe,
    number,
    one_of,
)
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.own import left_behind
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.votes.column_use import ColumnUse
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.weights.solvers import Search

_ROUNDING = 1e-6
_TABLE, _POSITIVE = array("iu", 2, (0, np.inf)), number(1, kind=Integral)
_EVERY_KIND = {
    "delta": lambda delta: SHARE(delta) and 0 < delta < 1,
    "delta_parts": _POSITIVE,
    "scope": is_a(Scope),
    "classes": LABELS,
}
_VOTERS = {"weights": lambda w: SHARES(w) and math.isclose(w.sum(), 1), "names": TEXTS}
_BY_CLASS = {"class_limits": many(SHARE, list)}
_STATED = {"guarantee": is_a(Bound), **_BY_CLASS}
_RULE = {
    **_EVERY_KIND,
    **_VOTERS,
    "target": SHARE,
    "held_out_rows": _POSITIVE,
    "thresholds": many(SHARE),
    "has_round_thresholds": YES_OR_NO,
    "rows": COUNTS,  # for each threshold, those that its limit is about
    "mistakes": COUNTS,
    "counts": _TABLE,
    "probability_columns": maybe(COUNTS),
}
_STATED_RULE = {"threshold": SHARE, "limits": SHARES, **_BY_CLASS}
_RULE_NAMES = {"held_out_rows": "n_held_out", "rows": "tried", "probability_columns": "columns"}


def _is_whole(certificate: Any) -> bool:
    """Besides, a guarantee that a finding withholds must be vacuous."""
    certificate.weights.flags.writeable = False
    size = len(certificate.classes)
    return bool(
        len(certificate.names) == len(certificate.weights)
        and len(set(certificate.classes.tolist())) == len(certificate.class_limits) == size
        and certificate.class_counts.shape == (size, size)
        and (certificate.guarantee.value == 1 or not certificate.scope.withheld)
        and certificate.to_dict()
        and certificate.tightest()
    )


def _is_whole_weighted(made: Any) -> bool:
    """A part of δ can only raise the bound that is quoted."""
    is_above = made.guarantee.value >= made.bounds[made.guarantee.id].value - _ROUNDING
    return is_above and np.array_equal(made.weights, made.moments.weights) and _is_whole(made)


def _is_whole_count(made: Any) -> bool:
    return made.guarantee.value >= made.floor - _ROUNDING and _is_whole(made)


def _is_whole_rule(rule: Any, *more_by_threshold: Any) -> bool:
    by_threshold = (rule.tried, rule.mistakes, rule.limits, *more_by_threshold)
    return bool(
        {len(values) for values in by_threshold} == {len(rule.thresholds)}
        and ((rule.mistakes <= rule.tried) & (rule.tried <= rule.n_held_out)).all()
        and (rule.mistakes <= rule.limits * rule.tried).all()
        and _is_whole(rule)
    )


def _status_fits(bound: Bound) -> bool:
    status = "not applicable" if bound.value is None else "ok" if bound.value < 1 else "vacuous"
    return bound.status == status


CERTIFICATE_RECORDS = {
    "weighted certificate": Record(
        WeightedCertificate,
        {
            **_EVERY_KIND,
            **_VOTERS,
            "weighting": TEXT,
            "evidence": is_a(Evidence),
            "search": maybe(is_a(Search)),
            "rows": _POSITIVE,
            "quoted": maybe(TEXT),
            "own_bounds": many(is_a(BoundRule)),
        },
        {**_STATED, "bounds": by(TEXT, is_a(Bound)), "class_counts": _TABLE},
        _is_whole_weighted,
        {"evidence": "moments", "rows": "all_rows", "own_bounds": "own"},
    ),
    "cross-fit certificate": Record(
        CrossFitCertificate,
        {
            **_EVERY_KIND,
            "fold_errors": many(SHARE),
            "fold_rows": many(_POSITIVE),
            **dict.fromkeys(["class_rows", "class_misses", "counts"], _TABLE),
        },
        _STATED,
        lambda made: len(made.fold_errors) == len(made.fold_rows) and _is_whole_count(made),
    ),
    "hold-out certificate": Record(
        HoldOutCertificate,
        {**_EVERY_KIND, **_VOTERS, "counts": _TABLE},
        _STATED,
        _is_whole_count,
    ),
    "defer certificate": Record(DeferCertificate, _RULE, _STATED_RULE, _is_whole_rule, _RULE_NAMES),
    "flag certificate": Record(
        FlagCertificate,
        {**_RULE, "flagged_class": COUNT, "flagged": COUNTS, "plain_misses": COUNT},
        {**_STATED_RULE, "false_flags_limits": SHARES},
        lambda made: _is_whole_rule(made, made.flagged, made.false_flags_limits),
        {**_RULE_NAMES, "flagged_class": "code"},
    ),
    "bound": Record(
        Bound,
        {"id": TEXT, "label": TEXT, "value": maybe(SHARE), "status": TEXT, "reason": TEXT},
        agrees=_status_fits,
    ),
    "own bound": Record(
        BoundRule,
        dict.fromkeys(["id", "label", "summary", "colour", "marker", "count"], TEXT),
        fixed={"formula": left_behind, "is_own": True},  # a user's code is not stored
    ),
    "evidence": Record(
        Evidence,
        {
            **dict.fromkeys(["gibbs", "tandem", "split", "same_wrong"], SHARE),
            **dict.fromkeys(["rows", "pair_rows", "disagreement_rows", "whole_rows"], COUNT),
            "disagreement": maybe(SHARE),
            "kl": number(0),
            "weights": SHARES,
            "prior": SHARES,
            "measured": is_a(dict),  # further rates, under the names that their bounds gave them
            "withheld": TEXT,
        },
        agrees=lambda made: len(made.weights) == len(made.prior),
    ),
    "search": Record(
        Search,
        {"trace": many(is_a(float)), "lambda": is_a(float), "converged": YES_OR_NO},
        attributes={"lambda": "lam"},
    ),
    "scope": Record(
        Scope,
        {
            "predictor": one_of("vote", "model"),
            "target": maybe(TEXT),
            "groups": maybe(TEXT),
            "findings": many(is_a(Finding)),
            "commonest_class": is_a(Hashable),
            "baseline_error": maybe(SHARE),
            "dropped_equal_rows": COUNT,
            "table_size": maybe(COUNT),
            "rows_given_apart": YES_OR_NO,
            "has_given_test": YES_OR_NO,
            "declared_independent": YES_OR_NO,
            "is_blend": YES_OR_NO,
            "column_use": maybe(is_a(ColumnUse)),
        },
    ),
    "column use": Record(
        ColumnUse,
        {
            **dict.fromkeys(["names", "texts", "giveaways"], TEXTS),
            "rows": COUNT,
            "ranking": SHARE,
            "losses": by(TEXT, number(-1, 1)),
        },
    ),
    "finding": Record(
        Finding,
        {
            "kind": one_of(*get_args(Kind)),
            "consequence": one_of(*get_args(Consequence)),
            "about": one_of(*get_args(About)),
            "column": maybe(TEXT),
            "seen_error": maybe(SHARE),
            "new_error": maybe(SHARE),
            "in_class": is_a(Hashable),
            "rows": maybe(COUNT),
            "names": TEXTS,
            "parts": many(is_a(Integral)),
            "left_out": TEXTS,
            "detail": TEXT,
        },
        if_absent={"left_out": ()},
    ),
}
