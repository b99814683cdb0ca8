"""What a model looks at, in words."""

from collections.abc import Iterable

from mvbounds.text import counted, listing, percent, quoted
from mvbounds.theory.votes.column_use import ColumnUse

_SHOWN, _NAMED = 6, 3
_LEAST_LOSS = 1e-4
_OF_THE_FIRST = 0.2  # a column that loses less than this share of the first one's loss is not named
_HARDLY_RANKS = 0.55


def foremost(use: ColumnUse) -> dict[str, float]:
    """The few columns without which it ranks worst, the most needed first."""
    ranked = sorted(use.losses.items(), key=lambda pair: -pair[1])[:_SHOWN]
    return {name: loss for name, loss in ranked if loss >= _LEAST_LOSS}


def listed(use: ColumnUse, most: int) -> str:
    if not use.names:
        return "It takes no column, since only the blended vote reads free text."
    words = f" {vocabulary(use.texts)}" if use.texts else ""
    return f"It takes {counted(len(use.names), 'column')}: {listing(use.names, most)}.{words}"


def vocabulary(texts: Iterable[str]) -> str:
    return (
        "The saved model holds a vocabulary: words that come in two rows or more of "
        f"{listing(texts)}, which may include names and numbers."
    )


def mattering(use: ColumnUse) -> str:
    """Nothing, if no column was shuffled or there is only one."""
    if not use.rows or len(use.names) == 1:
        return ""
    if use.ranking < _HARDLY_RANKS:
        return "It hardly tells the classes apart, so no column can be said to matter."
    if not (losses := foremost(use)):
        return "No one column matters much: without any one of them, it does about as well."
    least = _OF_THE_FIRST * max(losses.values())
    first, *others = [name for name, loss in losses.items() if loss >= least][:_NAMED]
    then = f", and then on {' and '.join(map(quoted, others))}" if others else ""
    return f"It leans most on {quoted(first)}{then}."


def giveaway(use: ColumnUse) -> str:
    if not use.giveaways:
        return ""
    subject = "The column {} alone" if len(use.giveaways) == 1 else "Each of {} alone"
    return (
        f"{subject.format(listing(use.giveaways))} nearly gives the label away. If it is filled in "
        "only once the outcome is known, new cases will lack it, and the guarantee does not cover "
        "them. Then leave it out."
    )


def how_measured(use: ColumnUse) -> str:
    if not use.rows:
        return ""
    tried = "Each column was"
    if len(use.losses) < len(use.names):
        tried = f"The {len(use.losses)} columns that follow the label most closely were each"
    return (
        f"A case of a class scores higher for it than a case of another class in "
        f"{percent(use.ranking)} of pairs. {tried} shuffled among {use.rows:,} held-out cases, and "
        "a bar is the fall in that figure. This describes the model, and shows no cause. Columns "
        "that say the same can hide each other."
    )
