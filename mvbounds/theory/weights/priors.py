"""Priors: how the weight is shared before any scored row is seen."""

from collections.abc import Sequence
from typing import Any

from mvbounds.exceptions import InputError
from mvbounds.theory.votes.matching import by_voter
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.tally import check_weights


def check_prior(prior: Any, names: Sequence[str]) -> Floats | None:
    """One weight per voter, by position or by name. None stands for the uniform prior."""
    if prior is None:
        return None
    try:
        checked = check_weights(by_voter(prior, names, "prior's weights"), len(names))
    except InputError as error:
        raise InputError(f"The prior cannot be used. {error}") from error
    return None if checked.min() == checked.max() else checked
