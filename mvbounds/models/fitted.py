"""`votes_from_ensemble`: certify a fitted scikit-learn ensemble without retraining it.

Out-of-bag rows are valid only if they had no part in a member's training, and if the bags were
drawn without regard to labels. Whatever cannot be verified here is refused.
"""

from functools import partial
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from mvbounds.checks.dependence import examine
from mvbounds.checks.finding import announce
from mvbounds.checks.rows import Rows
from mvbounds.checks.telling_identifiers import used_identifiers
from mvbounds.datasets.features import as_pandas
from mvbounds.datasets.groups import separate_groups
from mvbounds.exceptions import InputError, own_errors
from mvbounds.models.fitted_parts import seen_rows
from mvbounds.models.held_out_rows import counted_rows
from mvbounds.models.members import (
    BAGGED,
    member_predictions,
    members_with_rows,
    named_members,
    without_earlier_steps,
)
from mvbounds.theory.votes.codes import encode_labels
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.table import Votes
from mvbounds.training.learner_output import check_are_classes, count_rows
from mvbounds.training.learners import has_part
from mvbounds.training.voter import take
from mvbounds.training.warning_filters import keeping_filters

_TREES = (DecisionTreeClassifier, ExtraTreeClassifier)
_OTHER_ROWS = "X and y are not the rows that it was fitted on, in the order that it saw them"
_ROUTED = "metadata routing gave its members every row"


@own_errors
@keeping_filters()
def votes_from_ensemble(
    fitted: Any, X: Any, y: ArrayLike, held_out: bool = False, *, groups: Any = None
) -> Votes:
    """The votes of a fitted scikit-learn ensemble's members.

    Parameters
    ----------
    fitted : estimator, list or dict
        A RandomForest, ExtraTrees or Bagging classifier. With `held_out`, also a Voting, Stacking
        or AdaBoost classifier, or any fitted classifiers in a list or by name.
    X : array-like, sparse matrix or DataFrame of shape (rows, features)
        Its training rows, in the order of `fit`. Each member is scored out-of-bag.
    y : array-like of shape (rows,)
        Their classes.
    held_out : bool
        Whether X and y are instead rows that it never saw.
    groups : str, array-like or False, optional
        As in `certify_model`. Bags were drawn from single rows, so without `held_out` it can only
        be False, and rows that belong together get no guarantee.

    Returns
    -------
    Votes
        Each member's predictions on the rows that may score it, ready for `certify`.

    Examples
    --------
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> data = mvbounds.load_dataset("moons", rows=200)
    >>> forest = RandomForestClassifier(5, random_state=0).fit(data.X, data.y)
    >>> mvbounds.votes_from_ensemble(forest, data.X, data.y)
    Votes(200 rows, 5 voters, 2 classes)
    """
    X, y, groups = map(as_pandas, (X, y, groups))
    if not hasattr(X, "shape") and not isinstance(X, list | tuple):
        raise InputError(f"X must be a table or an array of rows, not a {type(X).__name__}.")
    classes, codes = encode_labels(y)
    if count_rows(X) != len(codes):
        raise InputError(f"X has {count_rows(X):,} rows, but y has {len(codes):,} labels.")
    names = None
    if groups is not None and groups is not False:
        if not held_out:
            _refuse("its bags were drawn from single rows, and not from groups")
        features, groups = separate_groups(X, groups, len(codes), y)
        X = X if groups.name in getattr(fitted, "feature_names_in_", ()) else features
    if held_out:
        ensemble, rows = without_earlier_steps(fitted, X)
        predictions, mask = member_predictions(ensemble, rows), None
        _check_not_positions(ensemble, classes)
        examined, truth = ensemble, y
        if not isinstance(ensemble, BAGGED):
            members = named_members(ensemble)
            names, examined = list(members), list(members.values())
            if isinstance(ensemble, AdaBoostClassifier) and hasattr(rows, "to_numpy"):
                rows = rows.to_numpy()
            if hasattr(ensemble, "named_estimators_") and getattr(ensemble, "cv", None) != "prefit":
                truth = pd.Index(ensemble.classes_).get_indexer(classes)[codes]
        findings = seen_rows(examined, rows, truth)
    else:
        _check_draw(fitted)
        predictions = member_predictions(fitted, X)
        if fitted._n_samples != len(codes):
            _refuse(_OTHER_ROWS)
        if classes.tolist() != fitted.classes_.tolist():
            _refuse(f"{_OTHER_ROWS}: the classes differ")
        mask, findings = _out_of_bag(fitted, X, codes), []
    check_are_classes(predictions, y)
    votes = Votes(predictions, y, mask, names=names)
    predict = partial(member_predictions, fitted)
    counted: Any = slice(None)
    if held_out:
        is_wrong = votes.mistakes(np.ones(votes.n_voters) / votes.n_voters)
        counted, scope = counted_rows(X, y, groups, is_wrong, predict)
    else:
        rows = Rows.of(X, y)
        findings += examine(rows.without(rows.identifiers), groups).ungrouped().findings
        findings += used_identifiers(rows, X, predict, ())
        scope = Scope(votes.scope.target, declared_independent=groups is False)
    announce((scope := scope.with_findings(findings)).findings, 4)
    table = (votes.codes[counted], votes.label_codes[counted], votes.classes, votes.names)
    return Votes.from_codes(*table, scope=scope, is_imported=held_out)


def _refuse(cause: str) -> NoReturn:
    raise InputError(
        f"This ensemble cannot be certified out-of-bag: {cause}. Pass held-out rows, which it "
        "never saw, with held_out=True."
    )


def _check_not_positions(members: Any, classes: NDArray[Any]) -> None:
    for member in members if isinstance(members, list | tuple) else ():
        known = np.asarray(getattr(member, "classes_", [])).tolist()
        positions = list(range(len(classes)))
        if known == positions and classes.tolist() != positions:
            raise InputError(
                "These voters predict positions 0, 1, … and not the labels, as the members of a "
                "forest do. Pass the forest itself, in place of its estimators_."
            )


def _check_draw(fitted: Any) -> None:
    if isinstance(fitted, Pipeline):
        _refuse("the pipeline's earlier steps saw every row")
    if not isinstance(fitted, BAGGED):
        _refuse(f"a {type(fitted).__name__} keeps no bags")
    if has_part(fitted, FrozenEstimator):
        _refuse("its members were fitted before any bag was drawn")
    if fitted.warm_start:
        _refuse("after warm_start, the bags that it reports can be wrong")
    class_weight = getattr(fitted, "class_weight", None)
    if class_weight not in (None, "balanced_subsample"):
        _refuse("class_weight made its bags depend on the labels")
    if not hasattr(fitted, "estimators_"):
        return  # asking it for predictions says so
    # No public attribute tells how many rows were drawn from, or with what weights.
    if not hasattr(fitted, "_sample_weight") or not hasattr(fitted, "_n_samples"):
        _refuse("this version of scikit-learn does not record how the bags were drawn")
    if fitted._sample_weight is not None and np.ptp(fitted._sample_weight) > 0:
        _refuse("sample_weight made its bags depend on the rows")


def _out_of_bag(fitted: Any, X: Any, codes: NDArray[Any]) -> NDArray[np.bool_]:
    bags = fitted.estimators_samples_  # rebuilt on every access
    if len(bags) != len(fitted.estimators_):
        _refuse("after warm_start, it reports bags for only some of its members")
    mask = np.empty((len(codes), len(bags)), bool, order="F")
    for index, (member, rows) in enumerate(members_with_rows(fitted, X)):
        counts = np.bincount(bags[index], minlength=len(codes))
        mask[:, index] = counts == 0
        _check_member(fitted, member, rows, codes, counts)
        if type(member) in _TREES:
            continue
        # One member shows whether these are the rows. If routing may have given the members every
        # row, each must show that it is what its bag alone makes.
        may_be_routed = _takes_weights(member, auto_requests=True)
        if (index == 0 or may_be_routed) and not _refits_alike(member, rows, codes, bags[index]):
            _refuse(f"{_OTHER_ROWS}, or {_ROUTED}" if may_be_routed else _OTHER_ROWS)
    if not mask.any():
        _refuse("every member trained on every row (bootstrap=False), so none is out-of-bag")
    return mask


def _check_member(
    fitted: Any, member: Any, rows: Any, codes: NDArray[Any], counts: NDArray[np.intp]
) -> None:
    """Refuse a member that out-of-bag rows could change, or whose bag is not the reported one."""
    name = type(member).__name__
    if type(member) in _TREES:
        if isinstance(fitted, BaggingClassifier) and member.class_weight == "balanced":
            _refuse("its trees balance classes over all rows, out-of-bag ones too")
        if not _leaves_match(member, rows, counts, codes):
            _refuse(f"{_OTHER_ROWS}, or warm_start changed its bags")
    elif _takes_weights(member, auto_requests=False):
        _refuse(f"Bagging can give each {name} every row, and rows of weight zero can change it")


def _takes_weights(member: Any, *, auto_requests: bool) -> bool:
    """With metadata routing or without: nothing records whether it was on at `fit`.

    From scikit-learn 1.10, steps request weights unasked. `auto_requests` counts those too.
    """
    if has_fit_parameter(member, "sample_weight"):
        return True
    setting = "enable_metadata_auto_requests"
    try:
        with config_context(**({setting: auto_requests} if setting in get_config() else {})):
            return bool(get_routing_for_object(member).consumes("fit", ["sample_weight"]))
    except NotImplementedError:  # then it cannot have been fitted with routing on
        return False


def _refits_alike(member: Any, rows: Any, codes: NDArray[Any], bag: NDArray[np.intp]) -> bool:
    """A member without leaves shows its bag only one way: a copy fitted on it must agree."""
    copy = clone(member).fit(take(rows, bag), codes[bag])
    method = next(
        m for m in ("decision_function", "predict_proba", "predict") if hasattr(member, m)
    )
    ours, theirs = getattr(copy, method)(rows), getattr(member, method)(rows)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, atol=1e-6, equal_nan=True)


def _leaves_match(tree: Any, rows: Any, counts: NDArray[np.intp], codes: NDArray[Any]) -> bool:
    """Whether the bag, sent down the tree, fills each leaf as it did at `fit`."""
    in_bag, nodes = np.flatnonzero(counts), tree.tree_
    leaves, is_leaf = tree.apply(take(rows, in_bag)), nodes.children_left < 0
    # Under metadata routing, Bagging passes a bag with its repeats, and not as weights.
    repeats = None if nodes.n_node_samples[0] == len(in_bag) else counts[in_bag]
    filled = np.bincount(leaves, repeats, minlength=nodes.node_count)
    if not np.array_equal(filled[is_leaf], nodes.n_node_samples[is_leaf]):
        return False
    return bool((nodes.value[leaves, 0, codes[in_bag]] > 0).all())
