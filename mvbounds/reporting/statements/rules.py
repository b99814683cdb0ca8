"""What a statement says of `Defer` and `Flag`."""

from decimal import Decimal

from mvbounds.reporting.statements.outlook import outlook
from mvbounds.text import at_most, confidence, counted, percent, quoted
from mvbounds.theory.proofs.decision import DecisionProof
from mvbounds.theory.proofs.flag import FlagProof


def promise(proof: DecisionProof) -> str:
    """The first sentence, for a rule whose limit is below 100%. `terms` must follow it."""
    start, limit = f"This {proof.scope.predictor}", proof.limits[proof.point]
    share = percent(round(proof.share, 2) if 0.1 <= proof.share <= 0.99 else proof.share)
    if isinstance(proof, FlagProof):
        caught = f"{100 - Decimal(at_most(limit).removesuffix('%'))}%"
        return (
            f"{start} catches at least {caught} of the cases {flagged(proof)}, by flagging about "
            f"{share} of all cases."
        )
    if not proof.threshold:
        return f"{start} decides every case alone, and gets at most {at_most(limit)} wrong."
    return (
        f"{start} decides about {share} of cases alone, and gets at most {at_most(limit)} of "
        "those wrong."
    )


def terms(proof: DecisionProof, examples: str) -> str:
    """The confidence and the cases that the promise is for, and what the rule gains."""
    holds = f"That limit holds with {confidence(proof.delta)} confidence, for {examples}."
    if isinstance(proof, FlagProof):
        missed, rows = proof.mistakes[proof.point], proof.class_rows
        return (
            f"So it misses at most {at_most(proof.limits[proof.point])}. {holds} In the held-out "
            f"{proof.scope.unit}s it missed {percent(missed / rows)}, against "
            f"{percent(proof.plain_misses / rows)} without the rule."
        )
    without = f" Deciding every case, it would get at most {at_most(proof.limits[0])} wrong."
    return holds + without * bool(proof.threshold)


def flagged(proof: FlagProof) -> str:
    return of_class(proof.scope.target, proof.flagged_class)


def of_class(target: str | None, name: object) -> str:
    """What follows "the cases". A class such as “Yes” or “1” means little without its column."""
    return f"where {quoted(target)} is {quoted(name)}" if target else f"of the class {quoted(name)}"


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


def price(proof: FlagProof) -> str:
    """A flag's second limit, and what chance alone would catch."""
    if proof.guarantee.status != "ok":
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
