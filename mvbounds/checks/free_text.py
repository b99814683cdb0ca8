"""Tell free text, such as messages, from names and categories. This never looks at a label."""

import pandas as pd

from mvbounds.checks.identifiers import is_named_like_id, is_text

_LEAST_TEXTS, _DISTINCT = 20, 0.2  # a column with fewer distinct values holds categories
_WORDS, _SMALL_WORDS = 6, 3  # names and addresses have few words, and those start with a capital
_SAMPLED = 200


def free_text_among(table: pd.DataFrame) -> list[str]:
    plain = table.head(0).select_dtypes(exclude=["number", "bool"])
    return [name for name in plain if is_free_text(name, table[name])]


def is_free_text(name: str, column: pd.Series) -> bool:
    """Many values that seldom repeat, and have the length or the small words of a sentence."""
    if not is_text(column) or is_named_like_id(name):
        return False
    counts = column.value_counts(sort=False)
    values, lone = counts.index[counts > 0], int((counts == 1).sum())
    if lone < _LEAST_TEXTS and len(values) < max(_LEAST_TEXTS, _DISTINCT * counts.sum()):
        return False
    sample = values[:: len(values) // _SAMPLED + 1]
    starts = [word[0] for text in sample for word in str(text).split() if word[0].isalpha()]
    small = sum(not letter.isupper() for letter in starts)
    return len(starts) >= _WORDS * len(sample) or small >= _SMALL_WORDS * len(sample)
