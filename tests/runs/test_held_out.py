"""`Result.held_out` names the very rows that each guarantee counts."""

import numpy as np
import pytest

import mvbounds
from mvbounds import Defer
from tests.helpers import make_votes, random_votes
from tests.runs.test_blend import draw

OPTIONS = [{}, {"validation_share": 0.3}, {"groups": np.arange(900) // 3}, {"test_share": 0}]


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: "".join(options))
def test_each_method_counts_the_labels_of_its_rows(options):
    X, y = draw(900, 0)
    result = mvbounds.run((X, y), 5, **{"groups": False} | options)
    assert y[result.held_out()].tolist() == result.votes.labels.tolist()
    for method in ("cross_fit", "blend", "tightest", *["holdout"] * bool(result.test_votes)):
        rows, certificate = result.held_out(method), result.certificate(method)
        assert rows.is_unique and len(rows) == certificate.n_rows
        if method != "tightest":
            counts = y[rows].value_counts().sort_index()
            assert counts.tolist() == certificate.per_class()["rows"].tolist()
    assert result.held_out(Defer(0.1)).equals(result.held_out("blend"))
    if result.test_votes:
        said = result.model().predict(X.loc[rows := result.held_out("holdout")])
        assert (said != y[rows]).mean() == result.test_error()
        assert rows.intersection(result.held_out()).empty


def test_a_files_rows_keep_their_numbers_when_some_have_no_label(tmp_path):
    X, y = draw(300, 1)
    y = y.mask(np.arange(300) % 7 == 0).reset_index(drop=True)
    X.reset_index(drop=True).join(y).to_csv(path := tmp_path / "table.csv", index=False)
    result = mvbounds.run(path, 3, target="label", groups=False)
    assert y[result.held_out("holdout")].tolist() == result.test_votes.labels.tolist()
    (test := tmp_path / "test.csv").write_text(path.read_text().replace("1", "2"))
    result = mvbounds.run(path, 3, target="label", groups=False, test=test)
    assert result.held_out("blend").tolist() == y.dropna().index.tolist()


def test_a_votes_table_counts_its_whole_rows_or_its_test_rows():
    votes, mask = make_votes(), random_votes()[2]
    result = mvbounds.result_from_votes(votes)
    assert result.held_out(Defer(0.1)).tolist() == np.flatnonzero(mask.all(axis=1)).tolist()
    tested = mvbounds.result_from_votes(votes, make_votes(seed=1, rows=70, scored=1))
    assert tested.held_out(Defer(0.1)).tolist() == list(range(70))
