"""`Votes`: what each voter predicted on the rows that it may be scored on."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mvbounds import limits, text
from mvbounds.caching import cached_property
from mvbounds.checks import votes as checks
from mvbounds.checks.finding import Finding, in_order, warnings_of
from mvbounds.display import Described, as_warnings
from mvbounds.exceptions import InputError
from mvbounds.theory.votes import codes as coding
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import MAJORITY, Answers, Ballots, DecisionRule
from mvbounds.theory.votes.matching import as_frame, by_row, by_voter
from mvbounds.theory.votes.outputs import Outputs, are_outputs, true_classes
from mvbounds.theory.votes.pairs import Floats, PairCounts, Statistics
from mvbounds.theory.votes.same_wrong import count_same_wrong
from mvbounds.theory.votes.scope import Scope
from mvbounds.theory.votes.unlabelled import disagreement_differs

_MOST_KEPT_PAIRS = 2**19  # classes × voters², at 40 bytes each


class Votes(Described):
    """Predicted classes (rows × voters) beside the true labels.

    The masked cells of a masked array are not scored. Pandas objects are matched by the voters'
    names and the row index.

    Parameters
    ----------
    predictions : array-like or DataFrame of shape (rows, voters)
        The class that each voter predicts. Or networks' outputs, in any form that `read_votes`
        takes from a file: scores of shape (rows, voters, classes), one score a row for two classes,
        or a dictionary with an array for each voter. Each voter's top class is what votes.
    labels : array-like of shape (rows,)
        The true classes, or one-hot rows.
    mask : array-like of shape (rows, voters), optional
        True where a voter may be scored: on rows that had no part in its training.
    names : sequence of str, optional
        The voters' names, by default a DataFrame's columns.
    unlabelled : array-like of shape (further rows, voters), optional
        Predictions on further rows from the same distribution. Only the DIS bound uses them.

    Attributes
    ----------
    classes : ndarray
        The distinct labels and predictions, sorted.
    predictions, labels, mask, names
        The inputs, with None for a prediction that is not scored.
    n_rows, n_voters : int
        The table's size.
    losses : ndarray of shape (voters,)
        Each voter's error rate on its scored rows, or 1 if it has none.
    tandem_losses : ndarray of shape (voters, voters)
        How often both of a pair err on the rows that they share, or 1 if they share none.
    pair_counts : ndarray of shape (voters, voters)
        The rows that each pair shares. The diagonal has each voter's own.
    findings : tuple of Finding
        What the checks found about the votes, and about the rows behind them.
    notes : tuple of str
        What was assumed in reading them.
    digest : str
        A SHA-256 of every name, label and prediction.

    Examples
    --------
    >>> mvbounds.Votes([["cat", "dog"], ["dog", "dog"], ["cat", "cat"]], ["cat", "dog", "cat"])
    Votes(3 rows, 2 voters, 2 classes)
    """

    codes: Codes
    label_codes: Codes
    unlabelled_codes: Codes
    classes: NDArray[Any]
    names: tuple[str, ...]
    notes: tuple[str, ...]
    scope: Scope
    is_imported: bool  # trained elsewhere, so that the mask is only the user's word

    def __init__(
        self,
        predictions: ArrayLike,
        labels: ArrayLike,
        mask: ArrayLike | None = None,
        *,
        names: Sequence[str] | None = None,
        unlabelled: ArrayLike | None = None,
    ) -> None:
        predictions, mask, unlabelled = map(as_frame, (predictions, mask, unlabelled))
        predictions, labels, notes = _as_classes(predictions, labels)
        label_classes, label_codes = coding.encode_labels(by_row(labels, predictions, "labels"))
        table = _check_table(predictions, len(label_codes))
        # A mask's columns follow the predictions' own, even if `names` renames them.
        columns = list(predictions.columns) if isinstance(predictions, pd.DataFrame) else None
        names = _check_names(columns if names is None else names, table.shape[1])

        def aligned(values: Any, what: str) -> Any:
            own = [str(column) for column in columns or names]
            renamed = isinstance(values, pd.DataFrame) and set(map(str, values)).isdisjoint(own)
            return by_voter(values, names if renamed or len(set(own)) < len(own) else own, what)

        mask = by_row(aligned(mask, "columns of the mask"), predictions, "mask")
        scored = _unmasked(predictions, _check_mask(mask, table))
        classes, codes = coding.encode_predictions(table, scored, label_classes)
        spare = None
        if unlabelled is not None:
            extra = check_predictions(aligned(unlabelled, "unlabelled rows"), table.shape[1])
            all_classes, spare = coding.encode_predictions(extra, _unmasked(unlabelled), classes)
            classes, codes = all_classes, coding.recode(codes, classes, all_classes)
        label_codes = coding.recode(label_codes, label_classes, classes)
        coding.check_spelling(codes, label_codes, classes)
        target = labels.name if isinstance(labels, pd.Series) else None
        self.scope, self.is_imported = Scope(None if target is None else str(target)), True
        self._fill(codes, label_codes, classes, names, spare, notes)

    @classmethod
    def from_codes(
        cls,
        codes: Codes,
        label_codes: Codes,
        classes: NDArray[Any],
        names: Sequence[str] | None = None,
        unlabelled_codes: Codes | None = None,
        notes: Sequence[str] = (),
        scope: Scope | None = None,
        is_imported: bool = False,
    ) -> "Votes":
        """Wrap positions in the sorted `classes`, negative where not scored, without copying."""
        votes = cls.__new__(cls)
        votes._fill(codes, label_codes, classes, names, unlabelled_codes, notes)
        votes.scope, votes.is_imported = scope or Scope(), is_imported
        return votes

    def _fill(
        self,
        codes: Codes,
        label_codes: Codes,
        classes: NDArray[Any],
        names: Sequence[str] | None,
        spare: Codes | None,
        notes: Sequence[str],
    ) -> None:
        voters = codes.shape[1]
        limits.check_voters(voters)
        self.names = _check_names(names, voters)
        self.codes, self.label_codes, self.classes = codes.view(), label_codes.view(), classes
        self.codes.flags.writeable = self.label_codes.flags.writeable = False
        self.unlabelled_codes = np.empty((0, voters), codes.dtype) if spare is None else spare
        self.notes = tuple(notes)

    def _description(self) -> tuple[list[str], Any]:
        counts = {"row": self.n_rows, "voter": self.n_voters}
        size = ", ".join(
            f"{count} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items()
        )
        size = f"Votes({size}, {text.counted(len(self.classes), 'class', 'classes')})"
        return [size, *self.notes, *as_warnings(self.warnings)], None

    @property
    def n_rows(self) -> int:
        """The number of labelled rows."""
        return self.codes.shape[0]

    @property
    def n_voters(self) -> int:
        """The number of voters."""
        return self.codes.shape[1]

    @property
    def labels(self) -> NDArray[Any]:
        """Each row's true class."""
        return self.classes[self.label_codes]

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Rows × voters: True where a voter is scored."""
        return self.codes >= 0

    @property
    def predictions(self) -> NDArray[np.object_]:
        """Rows × voters, with None where a voter is not scored."""
        return np.array([*self.classes.tolist(), None], dtype=object)[self.codes]

    @property
    def losses(self) -> Floats:
        return self.statistics.errors.loss.copy()

    @property
    def tandem_losses(self) -> Floats:
        return self.statistics.errors.tandem.copy()

    @property
    def pair_counts(self) -> NDArray[np.int64]:
        return self.statistics.errors.shared.copy()

    @cached_property
    def statistics(self) -> Statistics:
        """The pair counts: the only pass over the rows that bounds and weights need."""
        errors = PairCounts.of(self.codes, self.label_codes)
        if len(self.classes) != 2:
            return Statistics(errors, None, count_same_wrong(self.codes, self.label_codes))
        spare = self.unlabelled_codes
        if not len(spare):
            return Statistics(errors, errors, errors.both)
        # With two classes, exactly one of a pair errs when they disagree, whatever the label is.
        extra = PairCounts.of(spare, np.zeros(len(spare), np.int8))
        is_unlike = disagreement_differs(self.codes, errors, spare, extra)
        is_copy = checks.chance_of_likeness(self.codes, spare) < checks.FALSE_ALARM
        return Statistics(errors, errors if is_unlike or is_copy else errors + extra, errors.both)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        found, statistics = [*self.scope.findings, *self.miscodings()], self.statistics
        if self.is_imported:
            errors = statistics.errors
            found += checks.flawless_voters(
                errors.both.diagonal(), errors.shared.diagonal(), self.names
            )
        if len(self.unlabelled_codes) and statistics.pooled is statistics.errors:
            found.append(Finding("unlabelled rows", "repaired"))
        return in_order([*found, *checks.failed_voters(self.scope.failures[: self.n_voters])])

    def miscodings(self) -> list[Finding]:
        """Imported voters that write the classes otherwise than the labels do."""
        if not self.is_imported:
            return []
        return checks.miscoded_voters(self.codes, self.label_codes, self.classes, self.names)

    @property
    def warnings(self) -> tuple[str, ...]:
        """The findings that are more than a note, in words."""
        return tuple(warnings_of(self.findings))

    @cached_property
    def digest(self) -> str:
        """A SHA-256 of every name, label and prediction, whatever file they came from."""
        digest = hashlib.sha256(repr((self.names, self.classes.tolist())).encode())
        for codes in (self.label_codes, *self.codes.T, *self.unlabelled_codes.T):
            digest.update(np.ascontiguousarray(codes, "<i2").data)
        return digest.hexdigest()

    def head(self, voters: int) -> "Votes":
        """The first voters alone, reusing the statistics if they are already counted."""
        if voters == self.n_voters:
            return self
        votes = Votes.from_codes(
            self.codes[:, :voters],
            self.label_codes,
            self.classes,
            self.names[:voters],
            self.unlabelled_codes[:, :voters],
            self.notes,
            self.scope,
            self.is_imported,
        )
        # With unlabelled rows, whether they count is judged anew, as in a smaller run.
        if "statistics" in vars(self) and not len(self.unlabelled_codes):
            votes.statistics = self.statistics.take(slice(voters))
        return votes

    def by_class(self) -> Iterator["Votes"]:
        """The votes on each class's rows. Their pair counts serve every weighting, if they fit."""
        if len(self.classes) * self.n_voters**2 <= _MOST_KEPT_PAIRS:
            return iter(self._kept_classes)
        return map(self._of_class, range(len(self.classes)))

    @cached_property
    def _kept_classes(self) -> list["Votes"]:
        return [self._of_class(code) for code in range(len(self.classes))]

    def _of_class(self, code: int) -> "Votes":
        rows = self.label_codes == code
        return Votes.from_codes(self.codes[rows], self.label_codes[rows], self.classes, self.names)

    def whole_rows(self, prior: Floats | None = None) -> NDArray[np.intp]:
        """The rows on which every voter is scored, but for those whose prior is zero."""
        if prior is None or prior.all():
            return self._whole_rows
        return self._rows_of(np.flatnonzero(prior))

    @cached_property
    def _whole_rows(self) -> NDArray[np.intp]:
        return self._rows_of(np.arange(self.n_voters))

    def _rows_of(self, voters: NDArray[np.intp]) -> NDArray[np.intp]:
        rows = np.arange(self.n_rows)
        for voter in voters:
            if not len(rows := rows[self.codes[rows, voter] >= 0]):
                break
        return rows

    def answers(self, weights: Floats, rule: DecisionRule = MAJORITY) -> Answers:
        """The weighted vote's decisions. Every voter must be scored on every row."""
        return rule.count(Ballots(self.codes), weights, len(self.classes))

    def mistakes(self, weights: Floats) -> NDArray[np.bool_]:
        """The rows on which the weighted vote errs. Every voter must be scored on every row."""
        return MAJORITY.mistakes(self.answers(weights), self.label_codes)


def check_predictions(predictions: ArrayLike, n_voters: int) -> NDArray[Any]:
    """`predictions` as an array, if it has one column per voter."""
    table = coding.as_array(predictions, "predictions")
    if table.ndim != 2 or table.shape[1] != n_voters:
        raise InputError(
            f"The predictions must be rows × {n_voters:,} voters, but their shape is {table.shape}."
        )
    return table


def _as_classes(predictions: Any, labels: Any) -> tuple[Any, Any, list[str]]:
    """Networks' outputs as a table of classes, with notes. Anything else is left as it is."""
    if isinstance(labels, pd.DataFrame) or coding.masked_cells(labels) is not None:
        return predictions, labels, []
    truth = coding.as_array(labels, "labels")
    if truth.ndim == 2 and min(truth.shape) > 1:
        labels = truth = true_classes(truth, None)
    if isinstance(predictions, Mapping):
        arrays = {str(name): np.asarray(array) for name, array in predictions.items()}
    elif isinstance(predictions, pd.DataFrame) or coding.masked_cells(predictions) is not None:
        return predictions, labels, []
    elif truth.ndim and are_outputs(array := coding.as_array(predictions, "predictions"), truth):
        arrays = {"outputs": array}
    else:
        return predictions, labels, []
    coding.encode_labels(truth)  # refuses labels that are no classes
    outputs = Outputs.of(arrays, truth)
    index = labels.index if isinstance(labels, pd.Series) else None
    return pd.DataFrame(outputs.voters, index), labels, outputs.notes


def _check_names(names: Sequence[Any] | None, voters: int) -> tuple[str, ...]:
    if names is not None and not np.iterable(names):
        raise InputError(f"names must hold one name for each voter, not {names!r}.")
    found = tuple((f"voter {i + 1}" for i in range(voters)) if names is None else map(str, names))
    if len(found) != voters or len(set(found)) != voters:
        raise InputError(f"Each of the {voters:,} voters needs a name of its own.")
    return found


def _unmasked(values: Any, scored: NDArray[np.bool_] | None = None) -> NDArray[np.bool_] | None:
    """`scored`, less the cells that a masked array hides."""
    if (hidden := coding.masked_cells(values)) is None:
        return scored
    return ~hidden if scored is None else scored & ~hidden


def _check_table(predictions: ArrayLike, rows: int) -> NDArray[Any]:
    table = coding.as_array(predictions, "predictions")
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"The predictions must be rows × voters, not of shape {table.shape}.")
    if len(table) != rows:
        remedy = "They look transposed: pass" if table.shape[1] == rows else "Pass"
        raise InputError(
            f"There are {rows:,} labels but {len(table):,} rows of predictions. {remedy} one row "
            "per label and one column per voter."
        )
    limits.check_voters(table.shape[1])
    return table


def _check_mask(mask: ArrayLike | None, table: NDArray[Any]) -> NDArray[np.bool_] | None:
    if mask is None:
        return None
    if coding.masked_cells(mask) is not None:
        mask = np.ma.asarray(mask).filled(False)
    flags = coding.as_array(mask, "mask")
    if flags.shape != table.shape:
        raise InputError(f"The mask has the shape {flags.shape}, not {table.shape}.")
    if flags.dtype != bool and not np.isin(flags, (0, 1)).all():
        raise InputError("The mask must be True where a voter may be scored, and False elsewhere.")
    return flags.astype(bool, copy=False)
