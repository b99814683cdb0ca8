import numpy as np
import pandas as pd
import pytest

from mvbounds import GuaranteeWarning, InputError, Votes, certify
from mvbounds.runs.vote_record import VoteRecord

NAMES = list("abcdef")


def draw(rng, rows, voters=6, error=0.2):
    """Voters that err together on the hard rows."""
    labels = rng.integers(2, size=rows)
    wrong = rng.random((rows, voters)) < 2 * error * rng.random((rows, 1))
    return labels[:, None] ^ wrong, labels


TABLE, LABELS = draw(np.random.default_rng(0), 300)
MASK = np.random.default_rng(1).random(TABLE.shape) < 0.5
FRAME, FLAGS = pd.DataFrame(TABLE, columns=NAMES), pd.DataFrame(MASK, columns=NAMES)


def test_masked_cells_are_not_scored():
    hidden = np.ma.array(TABLE, mask=~MASK)
    for votes in (
        Votes(hidden, LABELS),
        Votes(list(hidden), LABELS),
        Votes(hidden, LABELS, np.ones_like(MASK)),
        Votes(TABLE, LABELS, np.ma.array(np.ones_like(MASK), mask=~MASK)),
    ):
        assert votes.codes.tolist() == np.where(MASK, TABLE, -1).tolist()
    assert ((Votes(TABLE, LABELS, unlabelled=hidden).unlabelled_codes >= 0) == MASK).all()


def test_masked_cells_that_are_needed_are_refused():
    votes = Votes(TABLE, LABELS)
    with pytest.raises(InputError, match=r"label of row .* is missing"):
        Votes(TABLE, np.ma.array(LABELS, mask=MASK[:, 0]))
    with pytest.raises(InputError, match="missing prediction"):
        certify(votes).predict(np.ma.array(TABLE, mask=MASK))
    with pytest.raises(InputError, match="weights"):
        certify(votes, np.ma.masked_equal(np.arange(6), 3))


def test_pandas_objects_are_matched_by_name():
    back = NAMES[::-1]
    for table, names in ((FRAME, None), (TABLE, NAMES), (FRAME, list("uvwxyz"))):
        votes = Votes(table, LABELS, FLAGS[back], names=names, unlabelled=FRAME[back])
        assert (votes.mask == MASK).all()
        assert (votes.unlabelled_codes == TABLE).all()
    weights, votes = pd.Series(range(6), NAMES)[back], Votes(FRAME, LABELS)
    for given in (weights, weights.to_dict(), pd.Series(range(6))):
        assert certify(votes, given).weights == pytest.approx(np.arange(6) / 15)
    for given in (weights.rename({"a": "z"}), {**weights, "z": 1}, dict(enumerate(weights))):
        with pytest.raises(InputError, match="voters"):
            certify(votes, given)
    with pytest.raises(InputError, match="lack the voters"):
        Votes(FRAME, LABELS, FLAGS.rename(columns={"a": "z"}))


def test_rows_are_matched_by_their_index():
    order = np.random.default_rng(2).permutation(300)
    frame, flags, labels = (
        x.rename("r{}".format, axis=0) for x in (FRAME, FLAGS, pd.Series(LABELS))
    )
    votes = Votes(frame, labels.iloc[order], flags.iloc[order[::-1]])
    assert (votes.mask == MASK).all()
    assert (votes.labels == LABELS).all()
    for shuffled in (pd.Series(LABELS).iloc[order], pd.Series(LABELS, order)):
        assert (Votes(FRAME, shuffled).labels == LABELS).all()
    for table, mask in ((FRAME, FLAGS.iloc[order]), (frame, flags.rename({"r0": "other"}))):
        with pytest.raises(InputError, match="row indexes"):
            Votes(table, LABELS, mask)


@pytest.mark.parametrize("kind", ["shifted", "blank", "one voter", "copies"])
def test_unlabelled_rows_of_another_kind_cannot_change_dis(kind):
    rng = np.random.default_rng(3)
    table, labels = draw(rng, 2000, 30, 0.1)
    spare = {
        "shifted": draw(rng, 5000, 30, 0.13)[0],
        "blank": np.tile(np.arange(30) % 2, (500, 1)),
        "one voter": draw(rng, 500, 30, 0.1)[0] ^ (rng.random((500, 30)) < np.eye(30)[0] / 4),
        "copies": table[::-1],
    }[kind]
    with pytest.warns(GuaranteeWarning, match="left out of DIS"):
        certificate = certify(Votes(table, labels, unlabelled=spare))
    assert certificate.bounds == certify(Votes(table, labels)).bounds


@pytest.mark.parametrize(("voters", "part"), [(3, 1), (20, 1), (20, 0.2)])
def test_test_votes_that_chose_the_weights_are_refused(voters, part):
    rng = np.random.default_rng(4)
    table, labels = draw(rng, 1000, voters)
    rows = rng.permutation(1000)[: int(1000 * part)]
    with pytest.raises(InputError, match="separate rows"):
        VoteRecord.with_test(Votes(table, labels), Votes(table[rows], labels[rows]))


def test_the_same_rows_are_found_behind_a_mask_and_a_few_draw_a_warning():
    with pytest.raises(InputError, match="separate rows"):
        VoteRecord.with_test(Votes(TABLE, LABELS, MASK), Votes(TABLE, LABELS))
    table, labels = draw(np.random.default_rng(5), 100, 60, 0.4)
    votes = Votes(table[:53], labels[:53])
    assert not votes.warnings
    record = VoteRecord.with_test(votes, Votes(table[41:], labels[41:]))
    assert [finding.kind for finding in record.votes.scope.findings] == ["repeated votes"]
    assert not votes.warnings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "more", "voters", "error", "scored"),
    [
        (300, 300, 3, 0.02, 1),
        (500, 2000, 20, 0.2, 0.37),
        (1000, 15, 10, 0.05, 1),
        (40, 900, 8, 0.1, 1),
    ],
)
def test_honest_votes_seldom_draw_a_warning(rows, more, voters, error, scored):
    rng, alarms = np.random.default_rng(6), 0
    for _ in range(100):
        mask = rng.random((rows, voters)) < scored
        spare = draw(rng, more, voters, error)[0]
        votes = Votes(*draw(rng, rows, voters, error), mask, unlabelled=spare)
        test = Votes(*draw(rng, more, voters, error))
        alarms += bool(VoteRecord.with_test(votes, test).votes.warnings)
    assert alarms <= 3
