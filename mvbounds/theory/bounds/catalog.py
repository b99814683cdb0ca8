"""The table of bounds, and what turns a formula's number into a reported bound."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from mvbounds.exceptions import InputError, choose
from mvbounds.theory.bounds import formulas
from mvbounds.theory.bounds.evidence import Moments

TWO_CLASSES_ONLY = "DIS needs exactly two classes: only then is disagreeing the same as one erring."


@dataclass(frozen=True)
class BoundKind:
    """A row of the table of bounds."""

    label: str
    formula: Callable[[Moments, float], float]
    rows: Literal["rows", "pair_rows", "disagreement_rows"]  # the count that must not be zero
    summary: str


BOUNDS = {
    "fo": BoundKind(
        "FO",
        formulas.first_order_bound,
        "rows",
        "The first-order bound: twice the Gibbs loss. It ignores how errors overlap.",
    ),
    "c2": BoundKind(
        "C-bound (C2)",
        formulas.c2_bound,
        "pair_rows",
        "The C-bound, from the mean and the variance of W, estimated jointly.",
    ),
    "tnd": BoundKind(
        "TND",
        formulas.tandem_bound,
        "pair_rows",
        "The tandem bound: four times the chance that two voters both err.",
    ),
    "c1": BoundKind(
        "C-bound (C1)",
        formulas.c1_bound,
        "pair_rows",
        "The C-bound, from separate estimates of the Gibbs loss and of “exactly one errs”.",
    ),
    "ctd": BoundKind(
        "C-bound (tandem)",
        formulas.c_tandem_bound,
        "pair_rows",
        "The C-bound, from separate estimates of the Gibbs loss and of the tandem loss.",
    ),
    "cctnd": BoundKind(
        "CCTND",
        formulas.cctnd_bound,
        "pair_rows",
        "The tandem bound with its parabola shifted by the best μ.",
    ),
    "dis": BoundKind(
        "DIS",
        formulas.disagreement_bound,
        "disagreement_rows",
        "The tandem bound through disagreement, which unlabelled rows can measure. Two classes.",
    ),
}
MAIN_BOUNDS = ("fo", "c2", "tnd")


@dataclass(frozen=True)
class Bound:
    """A limit on the vote's true error that holds, on its own, with probability 1 − δ.

    `value` is below 1 if the status is "ok", 1 if "vacuous", and None if "not applicable".
    """

    id: str
    label: str
    value: float | None
    status: Literal["ok", "vacuous", "not applicable"]
    reason: str = ""


@dataclass(frozen=True)
class Parts:
    """Three terms that add up to a bound's value."""

    empirical: float
    finite_data: float
    moved_weights: float


def evaluate(bound_id: str, moments: Moments, delta: float) -> Bound:
    """One bound: a number below 1, or the reason why there is none."""
    kind = choose(BOUNDS, bound_id, "bound")
    if kind.rows == "disagreement_rows" and moments.disagreement is None:
        return Bound(bound_id, kind.label, None, "not applicable", TWO_CLASSES_ONLY)
    value, cause = _capped(kind, moments, delta)
    if not cause:
        return Bound(bound_id, kind.label, value, "ok")
    return Bound(bound_id, kind.label, 1.0, "vacuous", f"{cause} {_remedy(kind, moments, delta)}")


def parts(bound_id: str, moments: Moments, delta: float) -> Parts:
    """Split a bound by taking away first its KL term and then the limit on rows."""
    kind = BOUNDS[bound_id]
    total, _ = _capped(kind, moments, delta)
    without_kl = min(total, _capped(kind, replace(moments, kl=0.0), delta)[0])
    empirical = min(without_kl, _oracle(kind, moments))
    return Parts(empirical, without_kl - empirical, total - without_kl)


def tightest(bound_ids: Iterable[str], moments: Moments, delta: float) -> Bound:
    """The least of k bounds, each at δ/k, so that picking it afterwards is valid at δ."""
    named = dict.fromkeys([bound_ids] if isinstance(bound_ids, str) else bound_ids)
    ids = [i for i in named if evaluate(i, moments, delta).value is not None]
    if not ids:
        raise InputError(f"Name at least one bound that applies, from: {', '.join(BOUNDS)}.")
    best = min((evaluate(i, moments, delta / len(ids)) for i in ids), key=lambda b: b.value or 0)
    return replace(best, label=f"{best.label}, the tightest of {len(ids)} at δ/{len(ids)} each")


def _capped(kind: BoundKind, moments: Moments, delta: float) -> tuple[float, str]:
    """The formula's value, or 1 and the cause."""
    if moments.rows == 0:
        return 1.0, "A voter has no row to be scored on."
    if getattr(moments, kind.rows) == 0:
        return 1.0, "A pair of voters shares no scored row."
    try:
        value = kind.formula(moments, delta)
    except formulas.FailedCondition as failure:
        return 1.0, str(failure)
    if value < 0:
        return 1.0, formulas.IMPOSSIBLE
    if not value < 1:
        return 1.0, "The formula gives 100% or more."
    return value, ""


def _oracle(kind: BoundKind, moments: Moments) -> float:
    """What the bound would be if the measured rates were exact."""
    value, cause = _capped(kind, moments.with_endless_rows(), 0.5)
    return 0.0 if cause == formulas.IMPOSSIBLE else value


def _remedy(kind: BoundKind, moments: Moments, delta: float) -> str:
    if moments.rows == 0 or getattr(moments, kind.rows) == 0:
        return "More rows, smaller bags or fewer voters would help."
    if _oracle(kind, moments) == 1:
        return "More rows alone would not help: it takes voters that err less, or less together."
    if not _capped(kind, replace(moments, kl=0.0), delta)[1]:
        return "Weights nearer to uniform, or more rows, would help."
    return "More scored rows would help: more data, or smaller bags."
