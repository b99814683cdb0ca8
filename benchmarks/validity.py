"""The long run of the validity test: how often each bound fails where the truth is known."""

from collections.abc import Iterator

from benchmarks.measure import Figure
from mvbounds.experiments.validity import LEARNERS, World, audit

DRAWS, DELTA = 1000, 0.05
# The learner, the label noise, and whether a leak should show. With much noise, ctd is vacuous.
CASES = (("memoriser", 0.12, True), ("shallow tree", 0.12, False), ("memoriser", 0.03, False))


def figures() -> Iterator[Figure]:
    for name, noise, with_leak in CASES:
        for row in audit(World.disc(noise), DRAWS, LEARNERS[name], DELTA, rows=2500).itertuples():
            detail = f"mean bound {row.mean_bound:.3f}, mean true error {row.mean_error:.3f}"
            title = f"Draws that break {row.bound}: {name}, noise {noise}"
            if not row.leaky:
                yield Figure(title, row.violations / DRAWS, detail, DELTA)
            elif with_leak:
                yield Figure(f"{title}, leaky", row.violations / DRAWS, detail)
