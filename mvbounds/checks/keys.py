"""Keys: the columns, and the parts of an identifier, whose values several rows may share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mvbounds.checks.free_text import is_free_text
from mvbounds.checks.identifiers import (
    is_identifier,
    is_named_like_id,
    is_text,
    may_name_units,
    names_units,
)
from mvbounds.checks.rows import Integers, Rows, group_keys, value_codes
from mvbounds.checks.similar_texts import text_codes

FEW_VALUES = 20  # a column that is not named like an identifier must repeat more values than this
_FEW_NAMED, _FEW_IDS, _MOSTLY_DISTINCT = 1, 8, 0.9
_LONG = 2**24  # a number above this may be a key, as a phone number is
_WORD, _RUN = re.compile(r"[^\W_]+"), re.compile(r"\d+|[^\W\d_]+")
_MOST_PARTS = 10
_MOST_FINE_FEATURES, _MOST_COARSE_FEATURES, _MOST_TEXTS = 6, 2, 4
_COARSE = 25  # sampled rows a value
_SAMPLED_ROWS, _SAMPLED_CELLS = 3000, 500_000


@dataclass(frozen=True, eq=False)
class Key:
    """A code for each row, in the order of the values."""

    column: str
    codes: Integers
    is_identifier: bool  # or the start of one. Its values then say nothing but whose row it is.
    is_text: bool
    parts: tuple[int, ...] = ()
    is_named: bool = False  # like an identifier, or the start of one, however few its values

    @property
    def repeats_enough(self) -> bool:
        sizes = np.bincount(self.codes)
        names_rows = self.is_identifier or len(sizes) > _MOSTLY_DISTINCT * len(self.codes)
        few = _FEW_NAMED if self.is_named else _FEW_IDS if names_rows else FEW_VALUES
        return bool(np.count_nonzero(sizes > 1) > few)


def keys_of(rows: Rows) -> list[Key]:
    """The columns that are no features, and the features that are most likely to be keys."""
    if rows.features.empty:
        return []
    named = [name for name in rows.names if is_named_like_id(name)]
    texts = [name for name, plain in zip(rows.names, rows.is_number, strict=False) if not plain]
    texts.sort(key=lambda name: -rows.largest[rows.names.index(name)])
    long = [name for name, most in zip(rows.names, rows.largest, strict=False) if most > _LONG]
    suspects = [*named, *texts[:_MOST_TEXTS], *long[:_MOST_TEXTS], *_most_alike(rows)]
    keys = (
        key for name in dict.fromkeys([*rows.beside, *suspects]) for key in _keys_in(name, rows)
    )
    return [key for key in keys if key.repeats_enough]


def stems(column: pd.Series, start: int, stop: int) -> Integers:
    """A code for these parts of each identifier. 309_14 has the parts 309 and 14."""
    return _codes(_parts(column), start, stop)


def _keys_in(name: str, rows: Rows) -> Iterator[Key]:
    column = rows.column(name)
    if name in rows.dates:
        yield Key(name, value_codes(column), False, False)
        return
    if is_free_text(name, column):  # trial trees cannot read it, so its labels must tell
        yield Key(name, text_codes(column), True, True)
        return
    is_words = is_text(column)
    is_id = names_units(name, column) or is_identifier(name, column)
    yield Key(name, value_codes(column), is_id, is_words, is_named=may_name_units(name, column))
    if column.dtype.kind == "f" and is_named_like_id(name) and not is_id:  # 247.3 may be a visit
        yield Key(name, value_codes(column // 1), False, False, (0, 1))
    top = column.dropna().head(FEW_VALUES).astype(str)
    if not (is_id and is_words) or top.str.count(" ").median() > 1:  # a sentence has no stem
        return
    parts = _parts(column)
    count = min(max(map(len, parts)), _MOST_PARTS)
    spans = [(0, stop) for stop in range(1, count)] + [(i, i + 1) for i in range(1, count)]
    for start, stop in spans:
        codes = _codes(parts, start, stop)
        if codes.max() >= 2 * len(rows.classes):  # or it may just spell the class, as cat_17 does
            yield Key(name, codes, start == 0, True, (start, stop), is_named=start == 0)


def _parts(column: pd.Series) -> list[list[str]]:
    """What stands between separators or, where there is none, each run of digits or letters."""
    return [(_RUN if key.isalnum() else _WORD).findall(key) for key in group_keys(column).tolist()]


def _codes(parts: list[list[str]], start: int, stop: int) -> Integers:
    stems = pd.Series([" ".join(each[start:stop]) or None for each in parts], dtype="str")
    codes = pd.factorize(stems)[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def _most_alike(rows: Rows) -> list[str]:
    """The features whose equal values most often go with equal labels, in a sample of rows."""
    n, width = len(rows), len(rows.names)
    size = max(min(_SAMPLED_ROWS, _SAMPLED_CELLS // width), int(8 * np.sqrt(n)))
    sample = np.sort(np.random.default_rng(0).permutation(n)[:size])
    # A value's bits and its row's place sort as one number, which is quicker than argsort.
    cells = rows.matrix.T[:width, sample].view(np.uint32).astype(np.uint64, order="C")
    cells <<= np.uint64(32)
    cells |= np.random.default_rng(1).permutation(len(sample)).astype(np.uint64)
    labels = np.empty(len(sample), np.int32)
    labels[cells[0].astype(np.uint32)] = rows.labels[sample]
    cells.sort(axis=1)
    is_pair = (cells[:, 1:] ^ cells[:, :-1]) < 2**32
    ordered = labels[cells.astype(np.uint32)]
    pairs = np.count_nonzero(is_pair, axis=1)
    agreeing = np.count_nonzero(is_pair & (ordered[:, 1:] == ordered[:, :-1]), axis=1)
    chance = (np.bincount(rows.labels) ** 2).sum() / n**2
    values = len(sample) - pairs
    ranked = np.argsort((chance * pairs - agreeing) / (pairs + FEW_VALUES), kind="stable")
    ranked = ranked[((pairs > 0) & (values > FEW_VALUES))[ranked]]
    # Ordinary features are often coarse and telling, and must not crowd out the fine ones.
    is_coarse = values[ranked] <= len(sample) / _COARSE
    fine, coarse = (
        ranked[~is_coarse][:_MOST_FINE_FEATURES],
        ranked[is_coarse][:_MOST_COARSE_FEATURES],
    )
    return [rows.names[j] for j in (*fine, *coarse)]
