"""`Design`: a regression's columns, made of numbers, gaps, categories and words.

It is fitted on the training rows alone. So a category or a word that only counted rows have is as
unknown to it as one that only new rows have.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from mvbounds.caching import cached_property
from mvbounds.datasets.inputs import Inputs
from mvbounds.precision import Narrowing
from mvbounds.theory.votes.pairs import Floats
from mvbounds.training.categories import BagCategories, Spellings
from mvbounds.training.workload import MOST_WORDS, most_columns

_TEXT_SCALE = 10  # a word's TF-IDF is small, so it would be shrunk far too much as it is
_LEAST_ROWS = 2  # that have a word or a category. So the model holds no word that one row has alone
_MOST_CHARACTERS = 5_000_000  # to find the words in, since counting them holds every one
_FARTHEST = 1e3  # standard deviations


def _vectoriser(**options: Any) -> TfidfVectorizer:
    """Every option is spelled out, since a saved model depends on it."""
    return TfidfVectorizer(
        lowercase=True, token_pattern=r"(?u)\b\w\w+\b", sublinear_tf=True, norm="l2", **options
    )


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words of a column of text, and how rare each is."""

    words: str  # with a space between them
    idf: Floats

    @classmethod
    def of(cls, texts: NDArray[np.object_], most: int) -> "Vocabulary":
        texts = texts[np.cumsum(list(map(len, texts))) <= _MOST_CHARACTERS]
        with suppress(ValueError):  # no word comes twice
            fitted = _vectoriser(min_df=_LEAST_ROWS, max_features=most).fit(texts)
            return cls(" ".join(fitted.get_feature_names_out()), fitted.idf_)
        return cls("", np.ones(0))

    @cached_property
    def _fitted(self) -> TfidfVectorizer:
        vectoriser = _vectoriser(vocabulary=self.words.split())
        vectoriser.idf_ = self.idf
        return vectoriser

    def tf_idf(self, texts: NDArray[np.object_]) -> Any:
        if not self.words:
            return sparse.csr_matrix((len(texts), 0))
        places, distinct = pd.factorize(texts)
        return _TEXT_SCALE * self._fitted.transform(distinct)[places]


@dataclass(frozen=True, eq=False)
class Design:
    """Standardised numbers, a mark for each gap, one column a category, and TF-IDF."""

    numbers: NDArray[np.intp]  # the positions of the matrix's columns that are used as numbers
    centres: Floats
    scales: Floats
    gapped: NDArray[np.intp]  # those among them that had gaps
    categories: BagCategories
    vocabularies: dict[str, Vocabulary]
    narrowing: Narrowing

    @classmethod
    def of(cls, rows: Inputs, spellings: Spellings, n_classes: int) -> "Design":
        """With many classes it keeps only the commonest words, categories or sparse columns."""
        matrix = (narrowing := Narrowing.of(rows.matrix)).apply(rows.matrix)
        most = most_columns(n_classes, len(spellings) + len(rows.texts))
        met = {i: _commonest(matrix[:, i], most) for i in spellings}
        words = {name: Vocabulary.of(t, min(most, MOST_WORDS)) for name, t in rows.texts.items()}
        none, ones = np.arange(0), np.ones(0)
        bare = cls(none, ones, ones, none, BagCategories(met, spellings, np.nan), words, narrowing)
        if sparse.issparse(matrix):  # its zeros stay zeros, and its other values come to about 1
            used = _commonest(matrix.indices[matrix.data != 0], most).astype(np.intp)
            values = matrix[:, used].astype(float)
            squares = np.ravel(values.power(2).sum(axis=0)) / values.getnnz(axis=0)
            return replace(bare, numbers=used, centres=0 * squares, scales=np.sqrt(squares))
        used = np.setdiff1d(np.flatnonzero(~np.isnan(matrix).all(axis=0)), list(spellings))
        values = matrix[:, used].astype(float)
        scales = np.nanstd(values, axis=0)
        return replace(
            bare,
            numbers=used.astype(np.intp),
            centres=np.nanmean(values, axis=0),
            scales=np.where(scales > 0, scales, np.inf),
            gapped=np.flatnonzero(np.isnan(values).any(axis=0)),
        )

    @property
    def width(self) -> int:
        words = (vocabulary.idf for vocabulary in self.vocabularies.values())
        met = self.categories.met.values()
        return len(self.numbers) + len(self.gapped) + sum(map(len, met)) + sum(map(len, words))

    def columns(self, rows: Inputs) -> Any:
        """Rows × `width`, which is sparse unless all the columns are numbers."""
        matrix = self.narrowing.apply(rows.matrix)
        values = matrix[:, self.numbers].astype(float)
        if sparse.issparse(values):
            return values @ sparse.diags(1 / self.scales)
        standard = np.nan_to_num((values - self.centres) / self.scales).clip(-_FARTHEST, _FARTHEST)
        numbers = np.hstack([standard, np.isnan(values[:, self.gapped])])
        ranks = self.categories.recode(matrix)
        others = [_one_hot(ranks[:, i], len(met)) for i, met in self.categories.met.items()]
        others += [words.tf_idf(rows.texts[name]) for name, words in self.vocabularies.items()]
        return sparse.hstack([sparse.csr_matrix(numbers), *others], "csr") if others else numbers


def _commonest(codes: NDArray[Any], most: int) -> NDArray[np.int32]:
    found, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    first = np.argsort(-counts, kind="stable")[:most]
    return np.sort(found[first[counts[first] >= _LEAST_ROWS]]).astype(np.int32)


def _one_hot(ranks: NDArray[np.float32], width: int) -> Any:
    """A gap and an unknown category both get zeros, since new rows cannot tell them apart."""
    rows = np.flatnonzero(~np.isnan(ranks))
    cells = (np.ones(len(rows)), (rows, ranks[rows].astype(np.intp)))
    return sparse.csr_matrix(cells, shape=(len(ranks), width))
