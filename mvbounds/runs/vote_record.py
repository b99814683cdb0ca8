"""`VoteRecord`: the votes that the bounds use, paired with the same voters' votes on test rows."""

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mvbounds.exceptions import InputError
from mvbounds.io.votes_tables import unlabelled_note
from mvbounds.runs.given_test_ease import ease_warnings
from mvbounds.text import counted, listing
from mvbounds.theory.votes.checks import FALSE_ALARM, chance_of_likeness, miscoded_voters
from mvbounds.theory.votes.codes import check_spelling, recode, sorted_classes
from mvbounds.theory.votes.table import Votes

if TYPE_CHECKING:
    from mvbounds.ensembles.leaks import Leak, LeakTest

_SURE = 1e-9


@dataclass(frozen=True, eq=False)
class VoteRecord:
    """The votes that the bounds use and, if there are test rows, the votes on those."""

    votes: Votes
    test_votes: Votes | None = None
    leak: "Leak | None" = None
    leak_test: "LeakTest | None" = None
    unmeasured_warnings: tuple[str, ...] = ()  # those of the votes, before any leak was found

    @classmethod
    def measured(cls, votes: Votes, test: Votes | None, leak_test: "LeakTest") -> "VoteRecord":
        """The ensemble of these new votes, which get a warning if they show a leak."""
        before = votes.scope.warnings
        if test:
            votes.scope = votes.scope.with_warnings(ease_warnings(votes, test))
        if leak := leak_test.find(votes):
            votes.scope = leak.added_to(votes.scope)
        return cls(votes, test, leak, leak_test, before)

    @classmethod
    def with_test(cls, votes: Votes, test: Votes) -> "VoteRecord":
        """Pair two votes tables, matching their voters by name."""
        if set(votes.names) != set(test.names):
            odd = sorted(set(votes.names) ^ set(test.names))
            raise InputError(
                f"The test votes must have the same voters, but {listing(odd)} differ."
            )
        classes = sorted_classes({*votes.classes.tolist(), *test.classes.tolist()})
        codes = recode(
            test.codes[:, pd.Index(test.names).get_indexer(votes.names)], test.classes, classes
        )
        labels = recode(test.label_codes, test.classes, classes)
        check_spelling(codes, labels, classes)
        if codes.min() < 0:
            raise InputError("Test rows need a prediction from every voter: fill the empty cells.")
        spare = len(test.unlabelled_codes)
        notes = [note for note in test.notes if note != unlabelled_note(spare)]
        if spare:
            notes.append(f"Left out {counted(spare, 'row')} without a label.")
        test = Votes.from_codes(codes, labels, classes, votes.names, notes=notes)
        miscoded = miscoded_voters(codes, labels, classes, votes.names)
        votes = _warned(votes, [f"Test rows: {warning}" for warning in miscoded])
        return cls(_apart_from(votes, test), test)

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading the votes tables."""
        of_test = self.test_votes.notes if self.test_votes else ()
        return [*self.votes.notes, *(f"Test rows: {note}" for note in of_test)]

    @property
    def n_voters(self) -> int:
        return self.votes.n_voters

    @property
    def nbytes(self) -> int:
        """The votes, and the voters × voters tables that their statistics grow to.

        The head of an ensemble is a view, which keeps the whole of it alive.
        """
        arrays = [self.votes.codes, self.votes.unlabelled_codes, self.votes.label_codes]
        if self.test_votes:
            arrays += [self.test_votes.codes, self.test_votes.label_codes]
        whole = [array if array.base is None else array.base for array in arrays]
        voters = whole[0].size // self.votes.n_rows
        tables = 9 if len(self.votes.unlabelled_codes) else 8
        keys = self.leak_test.nbytes if self.leak_test else 0
        return sum(array.nbytes for array in whole) + keys + tables * 8 * voters**2

    def head(self, voters: int) -> "VoteRecord":
        """The first voters alone: the very ensemble that a smaller run would train."""
        if voters == self.n_voters:
            return self
        votes, test = self.votes.head(voters), self.test_votes and self.test_votes.head(voters)
        if not self.leak_test:
            return VoteRecord(votes, test)
        votes.scope = replace(votes.scope, warnings=self.unmeasured_warnings)
        return VoteRecord.measured(votes, test, self.leak_test)


def _apart_from(votes: Votes, test: Votes) -> Votes:
    """`votes`, with a warning if the test rows may be among them. Refused if they surely are."""
    ours = recode(np.column_stack([votes.label_codes, votes.codes]), votes.classes, test.classes)
    theirs = np.column_stack([test.label_codes, test.codes])
    if ours.shape == theirs.shape and (ours == theirs)[ours >= 0].all():
        ours = theirs  # the same rows in the same order, with the empty cells filled
    chance = chance_of_likeness(ours, theirs)
    remedy = "The test error and the hold-out bound need separate rows."
    if chance < _SURE:
        raise InputError(
            f"The test votes repeat rows of the votes that choose the weights. {remedy}"
        )
    if chance >= FALSE_ALARM:
        return votes
    found = "The test votes seem to repeat rows of the votes that choose the weights."
    return _warned(votes, [f"{found} {remedy}"])


def _warned(votes: Votes, warnings: list[str]) -> Votes:
    """A copy with further warnings, since the votes themselves may serve another result."""
    if not warnings:
        return votes
    votes = copy(votes)
    vars(votes).pop("warnings", None)
    votes.scope = votes.scope.with_warnings(warnings)
    return votes
