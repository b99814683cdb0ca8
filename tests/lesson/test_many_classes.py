"""The optional step's numbers and words, against votes that can be counted in the head."""

import numpy as np
import pytest

from mvbounds import Votes
from mvbounds.lesson import answers, captions, figures
from mvbounds.lesson.many_classes import RealVote


def real(predictions, labels):
    voters = len(predictions[0])
    return RealVote.of(Votes(predictions, labels), np.full(voters, 1 / voters))


def test_a_wrong_majority_that_splits_loses():
    vote = real([[7] * 4 + [1] * 3 + [9] * 3, [1] * 10], [7, 1])
    # On the first of two rows, W = 0.6 and each wrong class has 0.3.
    assert figures.ceilings(vote.ceilings()).data[0].x == pytest.approx([0, 0.5, 0.54, 0.72])
    assert "since with 3 classes" in captions.ceilings(vote)
    assert "falls from 72% to 54%" in captions.ceilings(vote)


def test_the_answers_five_voters_break_4a():
    vote = real([[0, 1, 2, 3, 4]], [4])
    assert (vote.error, 4 * vote.same_wrong, vote.multi_class_bound) == pytest.approx(
        (1, 0.64, 1.6)
    )
    assert "4a is only 64%" in answers.only_allies(vote)
    assert "on every example with W ≥ ½" in captions.ceilings(vote)


def test_with_two_classes_only_a_tie_leaves_a_gap():
    vote = real([[0, 1], [1, 1]], [0, 1])
    assert vote.multi_class_bound == vote.wrong.tandem_bound
    assert "some ties go to the right class" in captions.ceilings(vote)
    assert "MTND equals TND" in captions.ceilings(vote)
