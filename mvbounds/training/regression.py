"""The blended vote's second opinion: a logistic regression, kept as plain arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from mvbounds.datasets.inputs import Inputs
from mvbounds.theory.votes.codes import Codes
from mvbounds.theory.votes.pairs import Floats
from mvbounds.training.design import Design

_ROW_WEIGHT = 0.3  # the same as C = 0.3, an argument that scikit-learn 1.10 deprecates
_STEPS, _TOLERANCE = 100, 3e-4
_BLOCK_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Regression:
    """Each class's score is linear in the design's columns."""

    design: Design
    coefficients: Floats  # the design's columns × classes
    intercepts: Floats  # −∞ for a class that it never met

    @classmethod
    def of(cls, design: Design, columns: Any, labels: Codes, n_classes: int) -> "Regression":
        """`columns` are the design's, on the rows to learn from."""
        counts = np.bincount(labels, minlength=n_classes)
        met, coefficients = np.flatnonzero(counts), np.zeros((columns.shape[1], n_classes))
        intercepts = np.full(n_classes, -np.inf)
        intercepts[met] = np.log(counts[met])
        if len(met) > 1 and len(coefficients):
            fitted = LogisticRegression(max_iter=_STEPS, tol=_TOLERANCE)
            fitted.fit(columns, labels, sample_weight=np.full(len(labels), _ROW_WEIGHT))
            scored = met[-len(fitted.intercept_) :]  # of two classes, the first stays at 0
            intercepts[met] = 0
            coefficients[:, scored], intercepts[scored] = fitted.coef_.T, fitted.intercept_
        return cls(design, coefficients, intercepts)

    def probabilities(self, rows: Inputs) -> Floats:
        found = np.empty((len(rows), len(self.intercepts)))
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            found[block] = self.probabilities_of(self.design.columns(rows.take(block)))
        return found

    def probabilities_of(self, columns: Any) -> NDArray[np.float64]:
        return np.asarray(softmax(columns @ self.coefficients + self.intercepts, axis=1))
