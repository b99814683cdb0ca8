"""`Recount`: exact binomial tests of a proof's limits on newly labelled rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom, hypergeom

from mvbounds.theory.bounds.holdout import HoldOut
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.flag import FlagProof
from mvbounds.theory.votes.decision_rule import Answers


@dataclass(frozen=True)
class Claim:
    """One limit, the count of it on the new rows, and whether that count contradicts it."""

    counted: HoldOut
    limit: float
    is_broken: bool


@dataclass(frozen=True)
class Recount:
    """Were every limit true of these rows, one would be broken with a chance below δ."""

    proof: Proof
    claims: list[Claim]  # the guarantee, and for a flag the limit on its false alarms too
    by_class: dict[int, Claim]  # by the position of each class that these rows hold
    answered: int
    rows: int

    @classmethod
    def of(cls, proof: Proof, answers: Answers, labels: NDArray[np.intp]) -> "Recount":
        """`labels` are positions among the classes, or −1 for a class that the vote lacks."""
        main = [(proof.rule.mistakes(answers, labels), proof.guarantee.value or 0)]
        if isinstance(proof, FlagProof):
            main.append(
                (labels[answers.codes == proof.code] != proof.code, proof.false_flags_limit)
            )
        truth, said = (codes[~answers.is_deferred] for codes in (labels, answers.codes))
        limits = {code: proof.class_limits[code] for code in np.unique(truth[truth >= 0]).tolist()}
        # Each claim that has a limit gets an equal part of δ, and the classes share one such part.
        limited = sum(limit < 1 for limit in limits.values())
        level = proof.delta / max(sum(limit < 1 for _, limit in main) + min(limited, 1), 1)
        by_class = {
            code: _tested(said[truth == code] != code, limit, level / max(limited, 1))
            for code, limit in limits.items()
        }
        claims = [_tested(wrong, limit, level) for wrong, limit in main]
        return cls(proof, claims, by_class, len(truth), len(labels))

    @property
    def is_contradicted(self) -> bool:
        return any(claim.is_broken for claim in (*self.claims, *self.by_class.values()))

    @property
    def answers_fewer(self) -> bool:
        """By Fisher's test. The share answered was only an estimate, so it contradicts nothing."""
        proof, now = self.proof, self.answered
        chance = hypergeom.cdf(now, self.rows + proof.n_rows, now + proof.scored_rows, self.rows)
        return bool(chance < proof.delta)


def _tested(is_wrong: NDArray[np.bool_], limit: float, level: float) -> Claim:
    counted = HoldOut.of(is_wrong)
    return Claim(counted, limit, bool(binom.sf(counted.mistakes - 1, counted.rows, limit) < level))
