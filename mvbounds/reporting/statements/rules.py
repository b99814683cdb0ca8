"""What a statement says of `Defer` and `Flag`."""

from decimal import Decimal

from mvbounds.reporting.statements.outlook import outlook
from mvbounds.text import at_most, confidence, counted, percent, quoted
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.flag import FlagProof


def promise(proof: DecisionProof, examples: str) -> str:
    """The first sentence, for a rule whose limit is below 100%."""
    start = f"With {confidence(proof.delta)} confidence, this {proof.scope.predictor}"
    limit, share = at_most(proof.limits[proof.point]), percent(proof.share)
    if isinstance(proof, FlagProof):
        missed, rows = proof.mistakes[proof.point], proof.tried[0]
        return (
            f"{start} misses at most {limit} of the class {quoted(proof.flagged_class)} among "
            f"{examples}, and flags an estimated {share} of all cases to do so; in the held-out "
            f"{proof.scope.unit}s it missed {percent(missed / rows)}, against "
            f"{percent(proof.plain_misses / rows)} without the rule."
        )
    if not proof.threshold:
        return f"{start} errs on at most {limit} of {examples}, and defers none."
    return (
        f"{start} errs on at most {limit} of the cases that it answers, which are an estimated "
        f"{share} of all {examples}; answering every one, it would err on at most "
        f"{at_most(proof.limits[0])}."
    )


def in_words(proof: DecisionProof) -> str:
    """The rule, as a sentence."""
    is_flag = isinstance(proof, FlagProof)
    bar = f"{'at least' if is_flag or proof.has_round_thresholds else 'more than'} "
    bar += threshold_words(proof.threshold)
    if proof.columns is None:
        bar = f"{bar} of the vote"
    else:
        bar = f"a {'score' if proof.scope.is_blend else 'probability'} of {bar}"
    if isinstance(proof, FlagProof):
        name = quoted(proof.flagged_class)
        return f"It says {name} wherever that class has {bar}, and nowhere else."
    if not proof.threshold:
        return "It answers every case with its top class."
    return f"It answers where its top class has {bar}, and leaves the rest to a person."


def threshold_words(threshold: float) -> str:
    """To three digits of its distance from 0 or from 100%, so that 99.996% is not 100%."""
    if threshold <= 0.9 or threshold == 1:
        return percent(threshold)
    return f"{100 - Decimal(percent(1 - threshold).removesuffix('%'))}%"


def price(proof: DecisionProof) -> str:
    """A flag's second limit, and what chance alone would catch."""
    if not isinstance(proof, FlagProof) or proof.guarantee.status != "ok":
        return ""
    by_chance = 1 - proof.share
    is_beaten = bool(proof.limits[proof.point] >= by_chance)
    return (
        f"{false_alarms(proof)} Flagging as many cases at random would miss {percent(by_chance)}"
        f"{', so the limit is no better than that' * is_beaten}."
    )


def false_alarms(proof: FlagProof) -> str:
    """It has a δ of its own, so it does not hold together with the guarantee at that confidence."""
    if proof.false_flags_limit >= 1:
        return "There is no limit on the share of the flags that are false alarms."
    return (
        f"A separate guarantee, also with {confidence(proof.delta)} confidence, is that at most "
        f"{at_most(proof.false_flags_limit)} of the flags are false alarms."
    )


def shortfall(proof: DecisionProof) -> str:
    """If the target is out of reach: that it is, and what would reach it."""
    if proof.meets_target or proof.scope.withheld:
        return ""
    start = f"The target of {percent(proof.target)} is out of reach"
    if proof.guarantee.status != "ok":
        return f"{start}."
    held_out = counted(proof.n_held_out, f"held-out {proof.scope.unit}")
    return (
        f"{start} on {held_out}, and this is the least limit that they give. "
        f"{outlook(proof, proof.target)}"
    )
