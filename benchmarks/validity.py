"""The long run of the validity test: how often each bound fails where the truth is known."""

from collections.abc import Iterator, Mapping

from benchmarks.measure import Figure
from mvbounds.audits.counting import Case, allowed_violations, count_violations
from mvbounds.audits.grid_world import LEARNERS, World
from validity.blend_cases import BLEND_CASES
from validity.built_in_bounds import TIGHT_CASES
from validity.decision_cases import DECISION_CASES, UNSPLIT
from validity.defaults import DEFAULTS, UNCHECKED, touched
from validity.end_to_end import (
    ANSWERED,
    GROUPS_DENIED,
    TABLE_CASES,
    UNSEEDED,
)
from validity.grid_cases import grid_case
from validity.method_cases import METHOD_CASES

DRAWS, TABLE_DRAWS, CONTROL_DRAWS, DELTA = 1000, 20, 4, 0.05
HONEST_DRAWS = 200
# The learner, the label noise, and whether a leak should show. With much noise, ctd is vacuous.
CASES = (("memoriser", 0.12, True), ("shallow tree", 0.12, False), ("memoriser", 0.03, False))


def figures() -> Iterator[Figure]:
    yield from audited(TIGHT_CASES | METHOD_CASES, DRAWS)
    yield from rules()
    yield from tables()
    yield from defaults()
    yield from trees_on_a_grid()


def rules() -> Iterator[Figure]:
    """A point picked from the curve, then the control at α = δ, then rules on a trained blend."""
    yield from audited(DECISION_CASES, DRAWS)
    yield from audited(UNSPLIT, DRAWS, must_fail=True)
    yield from audited(BLEND_CASES, DRAWS)


def tables() -> Iterator[Figure]:
    yield from audited(TABLE_CASES | ANSWERED | UNSEEDED, TABLE_DRAWS)
    yield from audited(GROUPS_DENIED, CONTROL_DRAWS, must_fail=True)


def audited(cases: Mapping[str, Case], draws: int, must_fail: bool = False) -> Iterator[Figure]:
    allowed = allowed_violations(draws, DELTA)
    most, least = (None, allowed + 1) if must_fail else (allowed, None)
    for row in count_violations(cases, draws, DELTA, seed=0).itertuples():
        detail = f"mean bound {row.mean_bound:.3f}, mean true error {row.mean_error:.3f}"
        title = f"Draws of {draws:,} that break {row.claim}: {row.case}"
        yield Figure(title, row.violations, detail, most, least)


def defaults() -> Iterator[Figure]:
    """Dependent tables with the checks and, as a control, without. Then honest tables."""
    yield from audited(DEFAULTS, TABLE_DRAWS)
    worst = count_violations(UNCHECKED, CONTROL_DRAWS, DELTA, seed=0).groupby("case", sort=False)
    for case, count in worst["violations"].max().items():
        yield Figure(f"Draws of {CONTROL_DRAWS} that break a guarantee: {case}", count)
    title = f"Honest tables of {HONEST_DRAWS} that a check touches"
    yield Figure(title, touched(HONEST_DRAWS), most=HONEST_DRAWS / 50)


def trees_on_a_grid() -> Iterator[Figure]:
    for name, noise, with_leak in CASES:
        case = grid_case(World.disc(noise), LEARNERS[name], rows=2500)
        for row in count_violations({name: case}, DRAWS, DELTA, seed=0).itertuples():
            detail = f"mean bound {row.mean_bound:.3f}, mean true error {row.mean_error:.3f}"
            title = f"Draws that break {row.claim}: {name}, noise {noise}"
            leaky = row.claim.startswith("leaky")
            if with_leak or not leaky:
                yield Figure(title, row.violations / DRAWS, detail, None if leaky else DELTA)
