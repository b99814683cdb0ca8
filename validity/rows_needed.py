"""Is a size that `rows_needed` names enough? Certify a few rows, and then as many as it names."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import mvbounds
from mvbounds.certificates.certify import certify_quietly
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.cross_fit import CrossFitProof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.defer import DeferProof
from mvbounds.theory.proofs.flag import FlagProof
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Answers, DecisionRule
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope

Draw = Callable[[int, np.random.Generator], Proof]  # one vote's proof, on so many fresh rows
_CLASSES, _DELTA = np.arange(2), 0.05


@dataclass
class Tally:
    """What became of the advice."""

    asked: int = 0
    named: int = 0  # the sizes that were named, and tried
    met: int = 0
    ruled_out: int = 0
    wrongly_ruled_out: int = 0  # where the most rows that were tried met the target


def tally(draw: Draw, rows: int, trials: int, most_rows: int, seed: int = 0) -> Tally:
    """Each target is drawn evenly from between half of the least limit and that limit itself."""
    rng, found = np.random.default_rng(seed), Tally()
    with_most = least_limit(draw(most_rows, rng))
    for _ in range(trials):
        proof = draw(rows, rng)
        target = least_limit(proof) * rng.uniform(0.5, 1)
        found.asked += 1
        if (needed := proof.rows_needed(target)) and needed <= most_rows:
            found.named += 1
            found.met += least_limit(draw(needed, rng)) <= target
        elif proof.floor_range[0] >= target:
            found.ruled_out += 1
            found.wrongly_ruled_out += with_most <= target
    return found


def least_limit(proof: Proof) -> float:
    if isinstance(proof, DecisionProof):
        return float(proof.limits.min())
    return proof.guarantee.value or 0


def hold_out(error: float) -> Draw:
    def draw(rows: int, rng: np.random.Generator) -> Proof:
        wrong = rng.binomial(rows, error)
        return mvbounds.HoldOutCertificate(
            np.array([[rows - wrong, wrong], [0, 0]]), _CLASSES, _DELTA
        )

    return draw


def cross_fit(error: float) -> Draw:
    def draw(rows: int, rng: np.random.Generator) -> Proof:
        answers = np.array_split((rng.random(rows) < error).astype(np.int8), 3)
        return CrossFitProof.of(list(map(np.zeros_like, answers)), answers, _CLASSES, _DELTA)

    return draw


def weighted(votes: mvbounds.Votes, weighting: str, bound: str) -> Draw:
    """Rows drawn from these votes, with replacement. The weights are chosen anew each time."""

    def draw(rows: int, rng: np.random.Generator) -> Proof:
        taken = rng.integers(votes.n_rows, size=rows)
        some = mvbounds.Votes.from_codes(
            votes.codes[taken], votes.label_codes[taken], votes.classes, votes.names
        )
        return certify_quietly(some, weighting, _DELTA, None).quoting([bound])

    return draw


def rule(shares: Floats, labels: Codes, flagged: int | None = None) -> Draw:
    """`Defer`, or `Flag` of a class, on rows drawn with replacement from these class shares."""

    def draw(rows: int, rng: np.random.Generator) -> Proof:
        taken = rng.integers(len(labels), size=rows)
        some, truth = shares[taken], labels[taken]

        def decide(rule: DecisionRule) -> Answers:
            return rule.decide(some)

        classes = np.arange(shares.shape[1])
        facts = {"target": 0.01, "delta": _DELTA, "classes": classes, "scope": Scope()}
        if flagged is None:
            return DeferProof.of(decide, truth, **facts)
        return FlagProof.of(decide, truth, flagged, **facts)

    return draw
