"""How often a size that `rows_needed` names meets its target."""

from collections.abc import Iterator

import numpy as np

import mvbounds
from benchmarks.measure import Figure
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.votes.tally import class_weights
from validity import rows_needed as cases

SETS, VOTERS, MOST_ROWS, LEAST_MET = ("pendigits", "magic", "adult"), 10, 30_000, 0.7
QUOTED = (("fo", "fo"), ("tnd", "tnd"), ("uniform", "c2"), ("uniform", "direct"))


def figures() -> Iterator[Figure]:
    counts = [
        cases.tally(cases.hold_out(error), rows, 1000, 10**7)
        for error in (0.01, 0.04, 0.22)
        for rows in (100, 200, 2000)
    ]
    yield met("Hold-out, binomial draws", counts)
    yield met("Cross-fit, binomial draws", [cases.tally(cases.cross_fit(0.1), 600, 1000, 10**6)])
    voted = [mvbounds.run(name, VOTERS, test_share=0.5).test_votes for name in SETS]
    weighted, deferring, flagging = [], [], []
    for votes in filter(None, voted):
        weighted += [cases.weighted(votes, *quoted) for quoted in QUOTED]
        shares = class_weights(votes.codes, np.full(VOTERS, 1 / VOTERS), len(votes.classes))
        deferring.append(cases.rule(shares, votes.label_codes))
        flagging.append(cases.rule(shares, votes.label_codes, flagged=1))
    for name, draws in {"Weighted votes": weighted, "Defer": deferring, "Flag": flagging}.items():
        yield met(f"{name}, real rows", [cases.tally(d, 300, 60, MOST_ROWS) for d in draws])
    tables = [cases.tally(trained_anew(name), 100, 40, 2000) for name in SETS]
    yield met("Hold-out, real tables that train anew", tables)


def trained_anew(name: str) -> cases.Draw:
    """A sample of a bundled set, of which a fifth are the test rows."""
    data = mvbounds.load_dataset(name)

    def draw(rows: int, rng: np.random.Generator) -> Proof:
        taken = rng.permutation(len(data.y))[: 5 * rows]
        some = data.X.iloc[taken], data.y.iloc[taken]
        return mvbounds.run(some, VOTERS, groups=False).certificate("holdout")

    return draw


def met(name: str, tallies: list[cases.Tally]) -> Figure:
    asked, named, enough, ruled_out, wrongly = np.sum([list(vars(t).values()) for t in tallies], 0)
    detail = f"{enough} of {named} sizes; {wrongly} of {ruled_out} wrongly ruled out; {asked} asked"
    return Figure(name, enough / named, detail, least=LEAST_MET)
