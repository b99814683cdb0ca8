"""What "Try mixed learners" trains, against the default forest on the same table."""

from collections.abc import Iterator
from functools import partial

import mvbounds
from benchmarks.measure import Figure, ratio
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS


def whole_job(data: mvbounds.Dataset, voters: int, kind: str) -> None:
    mvbounds.run(data, voters, kind=kind).to_frame(MAIN_WEIGHTINGS)


def figures() -> Iterator[Figure]:
    for name in ("letter", "shuttle", "adult"):
        job = partial(whole_job, mvbounds.load_dataset(name))
        title = f"40 mixed learners / 100 trees, {name.title()}"
        yield ratio(title, partial(job, 40, "mixed"), partial(job, 100, "forest"), 4, repeats=3)
