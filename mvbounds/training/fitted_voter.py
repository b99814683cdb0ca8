"""`FittedVoter`: a user's fitted model, which gets new rows in the form of its held-out ones."""

from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from mvbounds.datasets.given_test import places_among
from mvbounds.exceptions import InputError
from mvbounds.text import listing, quoted, with_text_names
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.decision_rule import Ballots
from mvbounds.theory.votes.probabilities import spread_over_classes
from mvbounds.training.learner_output import count_rows, predicted_labels
from mvbounds.training.voter import Voter

Form = Literal["pandas", "polars", "pyarrow", "array", "one column", "other"]
TABLES = ("pandas", "polars", "pyarrow")
GAP = ""  # in `spelled`, the key of what stands for a missing value


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedVoter(Voter):
    """`class_codes` has the class of each column of probabilities. It is empty without a rule."""

    classes: NDArray[Any]
    form: Form
    dtypes: dict[str, str]  # by column
    levels: dict[str, NDArray[Any]]  # of each categorical column, since a model may read its codes
    ordered: tuple[str, ...]  # the categorical columns whose levels have an order
    # For each column that holds no numbers or dates: its values that a file writes otherwise.
    spelled: dict[str, dict[str, Any]]
    reads_files: bool = True  # whether held-out rows got the same answers after a file's reading

    def ballots(self, features: Any) -> Ballots:
        """A rule needs the model's probabilities. Without one, its own `predict` decides."""
        if not len(self.class_codes):
            return Ballots(self.predict(features)[:, None])
        if not count_rows(features):
            return Ballots.of_scores(np.zeros((0, len(self.classes))))
        said = self._ask(self.model.predict_proba, features)
        return Ballots.of_scores(spread_over_classes(said, self.class_codes, self.classes))

    def predict(self, features: Any) -> Codes:
        if not count_rows(features):
            return np.arange(0)
        codes, said = pd.factorize(
            self._ask(lambda rows: predicted_labels(self.model, rows), features),
            use_na_sentinel=False,
        )
        if ((places := places_among(said.tolist(), self.classes)) < 0).any():
            raise InputError(
                f"The model predicts {listing(said[places < 0])}, which its certificate lacks. "
                "Give it a classes_ that names every class, and certify it again."
            )
        return places[codes]

    def _ask(self, method: Any, features: Any) -> Any:
        rows = self.own_rows(features)
        try:
            return method(rows)
        except InputError:
            raise
        except (ValueError, TypeError) as error:
            name = type(self.model).__name__
            raise InputError(f"The {name} cannot predict on these rows. {error}") from error

    def own_rows(self, features: Any) -> Any:
        """A table's columns are matched by name. One that has its old type is left as it is."""
        is_unnamed = self.form in TABLES and np.shape(features)[1:] == (len(self.dtypes),)
        if is_unnamed and not isinstance(features, pd.DataFrame):
            features = pd.DataFrame(features, columns=list(self.dtypes)).infer_objects()
        if self.form == "other" or not isinstance(features, pd.DataFrame):
            return features
        table = with_text_names(features)
        if absent := [name for name in self.dtypes if name not in table]:
            raise InputError(f"These rows lack the feature columns {listing(absent)}.")
        table = table[list(self.dtypes)]
        for position, name in enumerate(self.dtypes):
            if name in self.levels or str(table[name].dtype) != self.dtypes[name]:
                table.isetitem(position, self._retyped(name, table[name]))
        return self._in_form(table)

    def _in_form(self, table: pd.DataFrame) -> Any:
        if self.form == "array":
            return table.to_numpy()
        if self.form == "one column":
            column = table.iloc[:, 0]
            return column.fillna("") if self.spelled else column
        if self.form == "pandas":
            return table.set_axis(pd.Index(self.columns), axis=1)
        arrow = pa.Table.from_pandas(table, preserve_index=False)
        return arrow if self.form == "pyarrow" else import_module("polars").DataFrame(arrow)

    def _retyped(self, name: str, column: pd.Series) -> pd.Series:
        if name in self.spelled and not column.isin(self.levels.get(name, ())).all():
            column = self._respelled(name, column)
        if name in self.levels:
            levels = pd.Index(self.levels[name].tolist())
            if len(new := column[~column.isin(levels)].dropna().unique().tolist()):
                levels = levels.append(pd.Index(new))
            return column.astype(object).astype(pd.CategoricalDtype(levels, name in self.ordered))
        with suppress(ValueError, TypeError):  # such as a gap among whole numbers
            cast = column.astype(self.dtypes[name])
            if cast.dtype.kind not in "biu" or (cast == column).all():
                return cast
        return column

    def _respelled(self, name: str, column: pd.Series) -> pd.Series:
        spelled, (codes, values) = self.spelled[name], pd.factorize(column)
        lost = [value for value in values if str(value) not in spelled]
        if column.dtype.kind in "iuf" and lost:
            raise InputError(
                f"The column {quoted(name)} held text when the model was certified, but these rows "
                f"hold numbers such as {lost[0]}. Read it as text, as with dtype=str."
            )
        own = [*(spelled.get(str(value), value) for value in values), spelled.get(GAP, np.nan)]
        return pd.Series(np.array(own, object)[codes], column.index, object)
