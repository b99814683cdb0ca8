"""`VoteRecord`: the votes that the bounds use, paired with the same voters' votes on test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mvbounds.checks.finding import Finding, about, refuse
from mvbounds.checks.votes import FALSE_ALARM, chance_of_likeness, miscoded_voters
from mvbounds.exceptions import InputError
from mvbounds.io.votes_tables import unlabelled_note
from mvbounds.text import counted, listing
from mvbounds.theory.votes.codes import check_spelling, recode, sorted_classes
from mvbounds.theory.votes.table import Votes

_SURE = 1e-9


@dataclass(frozen=True, eq=False)
class VoteRecord:
    """The votes that the bounds use and, if there are test rows, the votes on those."""

    votes: Votes
    test_votes: Votes | None = None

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
        refuse(about(miscoded_voters(codes, labels, classes, votes.names), "test rows"))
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
        return sum(array.nbytes for array in whole) + tables * 8 * voters**2

    def head(self, voters: int) -> "VoteRecord":
        """The first voters alone: the very ensemble that a smaller run would train."""
        if voters == self.n_voters:
            return self
        return VoteRecord(self.votes.head(voters), self.test_votes and self.test_votes.head(voters))


def _apart_from(votes: Votes, test: Votes) -> Votes:
    """`votes`, with a finding if the test rows may be among them. Refused if they surely are."""
    ours = recode(np.column_stack([votes.label_codes, votes.codes]), votes.classes, test.classes)
    theirs = np.column_stack([test.label_codes, test.codes])
    if ours.shape == theirs.shape and (ours == theirs)[ours >= 0].all():
        ours = theirs  # the same rows in the same order, with the empty cells filled
    chance = chance_of_likeness(ours, theirs)
    if chance < _SURE:
        raise InputError(
            "The test votes repeat rows of the votes that choose the weights. The test error and "
            "the hold-out bound need separate rows."
        )
    if chance >= FALSE_ALARM:
        return votes
    scope = votes.scope.with_findings([Finding("repeated votes", "withheld", about="test rows")])
    table = (votes.codes, votes.label_codes, votes.classes, votes.names, votes.unlabelled_codes)
    return Votes.from_codes(*table, votes.notes, scope, votes.is_imported)
