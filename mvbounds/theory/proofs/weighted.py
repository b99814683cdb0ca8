"""The proof of a weighted vote, by the PAC-Bayes bounds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mvbounds.caching import cached_property
from mvbounds.exceptions import InputError, as_list, choose
from mvbounds.theory.bounds.bound import Bound
from mvbounds.theory.bounds.evidence import Evidence
from mvbounds.theory.bounds.kl import kl_divergence
from mvbounds.theory.bounds.multi_class_tandem import MTND
from mvbounds.theory.bounds.own import with_own, without_formula
from mvbounds.theory.bounds.rule import BoundRule
from mvbounds.theory.bounds.tandem import TND
from mvbounds.theory.bounds.whole_rows import DIRECT
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.votes.confusion import scored_confusion
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.weights.solvers import Search
from mvbounds.theory.weights.weightings import weightings_with

CUSTOM = "custom"


@dataclass(frozen=True, eq=False, repr=False)
class WeightedProof(Proof):
    """Weights, their evidence, and the bounds that it gives."""

    weighting: str
    delta: float
    weights: Floats
    names: tuple[str, ...]
    moments: Evidence
    search: Search | None
    scope: Scope
    classes: NDArray[Any]
    all_rows: int
    quoted: str | None = None  # in place of the weighting's own bound
    delta_parts: int = 1
    own: tuple[BoundRule, ...] = ()

    @cached_property
    def bounds(self) -> dict[str, Bound]:
        """Every bound, by id. Each holds on its own: use `tightest` to pick among them."""
        return {
            i: formula.evaluate(self.moments, self.delta) for i, formula in self.formulas.items()
        }

    @property
    def scored_rows(self) -> int:
        return int(getattr(self.moments, self.quoted_formula.count))

    @property
    def n_rows(self) -> int:
        return self.all_rows

    @property
    def counts_whole_vote(self) -> bool:
        return self.moments.whole_rows >= self.n_rows

    @property
    def is_proved(self) -> bool:
        return not self.quoted_formula.is_own

    @property
    def counts_own_mistakes(self) -> bool:
        return self.quoted_formula is DIRECT

    def quoting(self, bound_ids: Iterable[str] | None) -> Self:
        built_in = (i for i in self.bounds if not self.formulas[i].is_own)
        ids = list(built_in) if bound_ids is None else as_list(bound_ids)
        named = list(dict.fromkeys(choose(self.formulas, i, "bound") for i in ids))
        formulas = [formula for formula in named if not formula.why_not(self.moments)]
        if not formulas:
            raise InputError("Name at least one bound that applies to these votes.")
        # Whether the direct bound applies depends on the weights, and the count must not.
        has_whole_rows = self.moments.whole_rows > 0
        counted = [
            r for r in named if r in formulas or (has_whole_rows and r.count == "whole_rows")
        ]
        # MTND is never above TND, so TND can fail only where MTND does, and takes no part of δ.
        delta_parts = self.delta_parts * (len(counted) - (TND in counted and MTND in counted))
        best = min(
            formulas, key=lambda formula: formula.capped(self.moments, self.delta / delta_parts)[0]
        )
        return replace(self, quoted=best.id, delta_parts=delta_parts)

    @property
    def quoted_formula(self) -> BoundRule:
        """The weighting's own bound, which is TND for uniform and custom weights."""
        weighting = weightings_with(self.own).get(self.weighting)
        return self.formulas[self.quoted or (weighting.bound if weighting else "tnd")]

    @property
    def formulas(self) -> dict[str, BoundRule]:
        """The built-in bounds and the user's own, by id."""
        return with_own(self.own)

    def __getstate__(self) -> dict[str, Any]:
        """A user's formula is code, which a pickle leaves behind. Its values stay."""
        return super().__getstate__() | {
            "own": tuple(without_formula(formula) for formula in self.own)
        }

    def _bound(self, delta: float) -> Bound:
        return self.quoted_formula.evaluate(self.moments, delta)

    def _projected(self, growth: float, shift: float = 0) -> float:
        delta = self.delta / self.delta_parts
        return self.quoted_formula.projected(self.moments, delta, growth, shift)

    def _confusion(self) -> NDArray[np.int64]:
        votes = self.moments.votes
        return scored_confusion(votes.codes, votes.label_codes, self.weights, len(votes.classes))

    def _limits_by_class(self, delta: float) -> list[float]:
        formula, prior = self.quoted_formula, self.moments.prior
        limits = (
            formula.value(Evidence.of(votes, self.weights, prior), delta)
            for votes in self.moments.votes.by_class()
        )
        return [1.0 if limit is None else limit for limit in limits]

    @property
    def effective_voters(self) -> float:
        """exp(entropy of the weights): M for uniform weights, 1 for a single voter."""
        return len(self.weights) * math.exp(-kl_divergence(self.weights))

    def figures(self) -> dict[str, float | None]:
        moments = {key: self.named_moments()[key] for key in ("g", "t", "s", "kl", "n", "m")}
        values = {
            i: formula.value(self.moments, self.delta) for i, formula in self.formulas.items()
        }
        return values | moments | {"effective_voters": self.effective_voters}

    def named_moments(self) -> dict[str, float | None]:
        """Each by its letter in the formulas, or None if no row measured it."""
        moments = self.moments
        return {
            "g": moments.gibbs if moments.rows else None,
            "t": moments.tandem if moments.pair_rows else None,
            "s": moments.split if moments.pair_rows else None,
            "a": moments.same_wrong if moments.pair_rows else None,
            "kl": moments.kl,
            "n": moments.rows,
            "m": moments.pair_rows,
            "s_pooled": moments.disagreement if moments.disagreement_rows else None,
            "m_pooled": moments.disagreement_rows or None,
        }
