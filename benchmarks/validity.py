"""The long run of the validity test: how often each bound fails where the truth is known."""

from collections.abc import Iterator

from benchmarks.measure import Figure
from mvbounds.experiments.validity import LEARNERS, World, audit

DRAWS, DELTA = 1000, 0.05


def figures() -> Iterator[Figure]:
    for name, learner in LEARNERS.items():
        for row in audit(World.disc(), DRAWS, learner, DELTA, rows=2500).itertuples():
            detail = f"mean bound {row.mean_bound:.3f}, mean true error {row.mean_error:.3f}"
            title = f"Share of {DRAWS} draws that break {row.bound}, {name}"
            if not row.leaky:
                yield Figure(title, row.violations / DRAWS, detail, DELTA)
            elif name == "memoriser":
                yield Figure(f"{title}, leaky", row.violations / DRAWS, detail)
