"""Splits, bags and folds draw whole groups, and each group is scored on one row."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from mvbounds import CrossFitClassifier, InputError, MajorityVoteClassifier, run
from mvbounds.runs.training import Split

BOTH = pytest.mark.parametrize("wrap", [MajorityVoteClassifier, CrossFitClassifier])


def panel(people, seed=0):
    """Each person's label is a coin flip, which their own other rows give away."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(people), rng.integers(2, 9, people)))
    traits = rng.normal(size=(people, 3))[who] + rng.normal(0, 0.01, (len(who), 3))
    X = pd.DataFrame(traits, columns=list("abc")).assign(person_id=[f"{seed}-{i}" for i in who])
    return X, pd.Series(rng.integers(2, size=people)[who], name="rich")


def test_a_run_counts_groups_and_does_not_learn_coin_flips():
    X, y = panel(500)
    assert run((X, y), 20, groups=False).certificate("cross_fit").guarantee.value < 0.4
    result = run((X, y), 20, groups="person_id", cross_fit=True)
    assert (result.votes.n_rows, result.test_votes.n_rows) == (400, 100)
    assert list(result.data.X) == list("abc")
    assert result.certificate("cross_fit").guarantee.value > 0.5
    assert result.certificate().moments.gibbs == pytest.approx(0.5, abs=0.06)
    split = Split.of(len(y), result.settings, result.data.group_codes)
    trained = X["person_id"].isin(X["person_id"][split.train])
    assert sorted(split.train) == np.flatnonzero(trained).tolist()
    assert not trained[split.test].any()


@pytest.mark.slow
@BOTH
def test_estimators_take_a_name_or_values_and_never_use_the_column(wrap):
    X, y = panel(300)
    models = [
        wrap(DecisionTreeClassifier(), 3, random_state=0).fit(X, y, groups=groups)
        for groups in ("person_id", X["person_id"], X["person_id"].tolist())
    ]
    assert len({model.certificate_.statement for model in models}) == 1
    assert models[0].feature_names_in_.tolist() == list("abc")
    assert models[0].bound_ > 0.5
    np.testing.assert_array_equal(models[0].predict(X), models[1].predict(X[list("abc")]))


def test_unlabelled_rows_count_once_for_each_new_group():
    (X, y), (more, _) = panel(200), panel(150, seed=1)
    result = run((X, y), 5, groups="person_id", unlabelled=pd.concat([X, more]))
    assert len(result.votes.unlabelled_codes) == 150
    with pytest.raises(InputError, match="group column too"):
        run((X, y), 5, groups="person_id", unlabelled=more[list("abc")])


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ("who", "no group column “who”"),
        ("rich", "cannot be the groups"),
        ([1, 2], "one value for each"),
        (lambda X: X["person_id"].mask(X.index < 2), "missing in “person_id” for 2 rows"),
        (lambda X: [0] * len(X), "none of the 1 group"),
    ],
)
def test_bad_groups_name_the_cause(groups, cause):
    X, y = panel(30)
    with pytest.raises(InputError, match=cause):
        run((X, y), 2, groups=groups(X) if callable(groups) else groups)


def test_the_scope_has_the_label_the_groups_as_the_file_spells_them_and_the_baseline(tmp_path):
    X, _ = panel(200)
    X.assign(label=np.where(X["a"] > 1, "yes", "no")).to_csv(path := tmp_path / "t", index=False)
    result = run(path, 3, groups="Person_ID", test_share=0)
    scope = result.certificate().scope
    assert (scope.target, scope.groups, scope.commonest_class) == ("label", "person_id", "no")
    assert scope.baseline_error == pytest.approx((result.votes.labels == "yes").mean())
