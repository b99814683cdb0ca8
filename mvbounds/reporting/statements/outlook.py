"""What to do about a target that a guarantee does not meet. The remedy comes first."""

import math

from mvbounds.text import at_most, counted, percent, roughly
from mvbounds.theory.bounds.held_out_share import held_out_share, size_holding_out
from mvbounds.theory.proofs.base import Proof
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.defer import DeferProof
from mvbounds.theory.proofs.flag import FlagProof


def outlook(proof: Proof, target: float) -> str:
    """A size that would probably do, or that the rows are too few to tell, or a better vote."""
    if (needed := proof.rows_needed(target)) is not None:
        return _size(proof, percent(target), needed)
    if not proof.is_proved:  # it may read rates whose chance nothing here knows
        return f"Ask this of a built-in bound. No size can be named for {percent(target)} on yours."
    if proof.floor_range[0] >= target:
        return _better_vote(proof, percent(target))
    return _too_few(proof, percent(target))


def counted_unit(proof: Proof) -> str:
    """One of the rows that the guarantee counts, such as "test row"."""
    scope = proof.scope
    if isinstance(proof, DecisionProof):
        return f"held-out {scope.unit}"
    return f"{'test' if scope.rows_given_apart else 'scored'} {scope.unit}"


def _size(proof: Proof, aim: str, needed: int) -> str:
    unit, rows = proof.scope.unit, f"about {roughly(needed)} {counted_unit(proof)}s"
    size = f"{rows} in place of {proof.n_rows:,}"
    if table := _table_giving(proof, needed):
        size = f"a table of about {roughly(table)} {unit}s in place of {proof.scope.table_size:,}"
        size += f", which gives {rows}" * (table != needed)
    advice = f"Gather {size}. That would probably reach {aim}, and fewer may. It is a projection."
    if isinstance(proof, FlagProof):
        return (
            f"{advice} The limit now rests on {counted(proof.scored_rows, unit)} of that class, "
            "and the rule would then probably flag more cases."
        )
    if isinstance(proof, DeferProof):
        best = proof.best_point_with(needed)
        return (
            f"{advice} It rests on {counted(proof.mistakes[best], 'mistake')} in "
            f"{proof.tried[best]:,}, at a threshold that answers about "
            f"{percent(proof.curve()['share'][best])} of the cases."
        )
    return advice


def _too_few(proof: Proof, aim: str) -> str:
    units, is_a_table = f"{proof.scope.unit}s", proof.scope.table_size is not None
    gather = f"Gather more {units if is_a_table else f'{counted_unit(proof)}s'}"
    if isinstance(proof, FlagProof):
        return f"{gather} of that class: these are too few to tell how many {aim} would take."
    said = [f"{gather} and ask again: these are too few to tell whether more would reach {aim}."]
    now = proof.limits.min() if isinstance(proof, DecisionProof) else proof.guarantee.value
    if (then := proof.probable_with(10)) < (now or 0):
        said.append(f"Ten times as many would probably give {at_most(then)} or less.")
    if is_a_table:
        said.append(f"A larger table may also train a better {proof.scope.predictor}.")
    return " ".join(said)


def _better_vote(proof: Proof, aim: str) -> str:
    """The rows tell of this vote alone. One that trains on more of them is another vote."""
    unit, predictor, least = proof.scope.unit, proof.scope.predictor, proof.floor_range[0]
    ways = f"Train on more {unit}s, or try a stronger learner, to get a {predictor} that errs less."
    if not proof.counts_own_mistakes:
        ways = f"Try the hold-out bound on test {unit}s, which is usually far lower. {ways}"
    stays = f"above {percent(least)}" if least < 1 else "vacuous"
    return (
        f"{ways} More {counted_unit(proof)}s alone would not reach {aim}: for this same "
        f"{predictor}, this bound would very probably stay {stays}."
    )


def _table_giving(proof: Proof, scored_rows: int) -> int | None:
    """The size of table that has so many scored rows, if they are a part of one."""
    if (size := proof.scope.table_size) is None:
        return None
    if proof.scope.is_blend and proof.n_rows <= math.ceil(held_out_share(size) * size):
        return math.ceil(size_holding_out(scored_rows))
    return math.ceil(scored_rows * size / proof.n_rows)
