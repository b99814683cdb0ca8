"""With more than two classes, wrong voters may split: the vote's error under its ceilings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from mvbounds.lesson.oracle import WrongWeight
from mvbounds.theory.votes.decision_rule import hard_vote
from mvbounds.theory.votes.pairs import Floats
from mvbounds.theory.votes.table import Votes


@dataclass(frozen=True, eq=False)
class RealVote:
    """What W says about a vote, and what it leaves out, all on the same rows."""

    wrong: WrongWeight
    error: float
    same_wrong: float  # a
    n_classes: int

    @classmethod
    def of(cls, votes: Votes, weights: Floats) -> "RealVote":
        """Over the rows on which every voter that has weight is scored."""
        rows, voters = votes.whole_rows(weights), np.flatnonzero(weights)
        codes, labels = votes.codes[np.ix_(rows, voters)], votes.label_codes[rows]
        n_classes = len(votes.classes)
        row, voter = np.nonzero(codes != labels[:, None])
        # Entries in the same place add up, to the weight on each wrong class of each row.
        shares = csr_array(
            (weights[voters[voter]], (row, codes[row, voter])), shape=(len(rows), n_classes)
        )
        return cls(
            WrongWeight.of(votes, weights),
            float(np.mean(hard_vote(codes, weights[voters], n_classes) != labels)),
            float(shares.power(2).sum() / len(rows)),
            n_classes,
        )

    @property
    def multi_class_bound(self) -> float:
        """The oracle MTND."""
        return 2 * (self.wrong.tandem + self.same_wrong)

    def ceilings(self) -> pd.DataFrame:
        """The vote's error, and three upper limits on it."""
        values = {
            "test_error": self.error,
            "step": self.wrong.majority_wrong,
            "mtnd": self.multi_class_bound,
            "tnd": self.wrong.tandem_bound,
        }
        return pd.Series(values, name="value").rename_axis("measure").to_frame()
