"""`Ensemble`: the votes that the bounds use, paired with the same voters' votes on test rows."""

from dataclasses import dataclass

import pandas as pd

from mvbounds.data.votes_table import unlabelled_note
from mvbounds.exceptions import InputError
from mvbounds.text import counted, listing
from mvbounds.theory.coding import check_spelling, recode, sorted_classes
from mvbounds.theory.votes import Votes


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The votes that the bounds use and, if there are test rows, the votes on those."""

    votes: Votes
    test_votes: Votes | None = None

    @classmethod
    def with_test(cls, votes: Votes, test: Votes) -> "Ensemble":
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
        return cls(votes, Votes.from_codes(codes, labels, classes, votes.names, notes=notes))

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
        tables = 9 if len(self.votes.unlabelled_codes) else 5
        return sum(array.nbytes for array in whole) + tables * 8 * voters**2

    def head(self, voters: int) -> "Ensemble":
        """The first voters alone: the very ensemble that a smaller run would train."""
        return Ensemble(self.votes.head(voters), self.test_votes and self.test_votes.head(voters))
