"""Rules whose target a run can meet, and their curves by plain loops."""

import numpy as np
import pandas as pd
from scipy.stats import beta

from mvbounds import Defer, Flag
from mvbounds.theory.bounds.band import level  # tests/theory/test_band.py checks it
from tests.theory.test_band import ranks_by_hand

PERCENTS = [5, 10, 20, 30, 40, 50, 55, 60, 65, 70, 75, 80, 85, 90, 93, 95, 97, 98, 99, 100]


def with_target(rule, target):
    return Defer(target) if isinstance(rule, Defer) else Flag(rule.flagged_class, target)


def within_reach(result, rule):
    certificate = result.certificate(rule)
    return rule if certificate.meets_target else with_target(rule, certificate.guarantee.value)


def limit(mistakes, rows, delta):
    return 1.0 if mistakes == rows else beta.isf(delta, mistakes + 1, rows - mistakes)


def band_limit(count, rows, delta):
    rank = next((rank for rank in ranks_by_hand(rows) if rank >= count), rows)
    return limit(rank, rows, level(rows, delta))


def defer_curve(scores, codes, delta=0.05):
    """From rows × classes scores, and each row's position among the classes."""
    rows = np.float32(scores).tolist()
    judged = [(max(row), row.index(max(row)) != c) for row, c in zip(rows, codes, strict=True)]
    tops, curve = [*sorted(map(max, rows), reverse=True), 0], []
    for threshold in sorted({tops[percent * len(rows) // 100] for percent in PERCENTS}):
        if wrong := [is_wrong for top, is_wrong in judged if top > threshold]:
            k, n = sum(wrong), len(wrong)
            curve.append((threshold, n / len(rows), k / n, limit(k, n, delta / 20), n, k))
    return pd.DataFrame(
        curve, columns=["threshold", "share", "measured", "limit", "rows", "mistakes"]
    )


def flag_curve(scores, is_class, delta=0.05):
    """From each row's score for the class, and whether it is of that class."""
    rows = list(zip(np.float32(scores).tolist(), is_class, strict=True))
    own, others = sorted(s for s, is_own in rows if is_own), [s for s, is_own in rows if not is_own]
    p, curve = beta.ppf(delta / 3, len(own), len(others) + 1), []
    for threshold in sorted({own[rank] for rank in ranks_by_hand(len(own))}, reverse=True):
        missed, false = sum(s < threshold for s in own), sum(s >= threshold for s in others)
        M, F = band_limit(missed, len(own), delta / 3), band_limit(false, len(others), delta / 3)
        flagged = len(own) - missed + false
        curve.append(
            {
                "threshold": threshold,
                "share": flagged / len(rows),
                "measured": missed / len(own),
                "limit": band_limit(missed, len(own), delta),
                "rows": len(own),
                "mistakes": missed,
                "false_flags": false / flagged,
                "false_flags_limit": (1 - p) * F / ((1 - p) * F + p * (1 - M)),
            }
        )
    return pd.DataFrame(curve)


def assert_curve(certificate, scores, codes):
    """Its curve is the loop's, and it stands on the first point that meets its target, if any."""
    if hasattr(certificate, "flagged_class"):
        code = list(certificate.classes).index(certificate.flagged_class)
        expected = flag_curve(scores[:, code], codes == code, certificate.delta)
    else:
        expected = defer_curve(scores, codes, certificate.delta)
    met = [i for i, value in enumerate(expected["limit"]) if value <= certificate.target]
    point, curve = met[0] if met else expected["limit"].idxmin(), certificate.curve()
    assert curve["threshold"].tolist() == expected["threshold"].tolist()
    pd.testing.assert_frame_equal(curve.drop(columns="chosen"), expected, False, rtol=1e-8)
    assert np.flatnonzero(curve["chosen"]).tolist() == [point]
    assert (certificate.meets_target, certificate.guarantee.value) == (
        bool(met),
        curve["limit"][point],
    )
