"""Find the keys whose rows give each other away: by their labels alone, or by trial trees."""

from functools import partial

import numpy as np
import pandas as pd

from mvbounds.checks.keys import Key
from mvbounds.checks.rows import Integers, Rows, one_row_each
from mvbounds.checks.trial_trees import Leak, find_leak, sample_size

_LEAST_AGREEMENT = 0.15
_ONE_LABEL_A_VALUE = 0.9  # an agreement
_FAR_BEYOND_CHANCE = np.log(1e4)  # independent rows reach such odds once in as many tables
_PULLS = (0.25, 1, 4)  # how strongly a value's earlier rows may draw the next to their outcome
_LEAST_VALUES = 8
_SAMPLED_ROWS = 2400
_LEAST_ROWS_A_VALUE = 6


def needs_no_trees(key: Key, labels: Integers, groups: Integers | None) -> bool:
    """An identifier leaks if its rows agree in their labels, and a code only if it decides them."""
    agrees = partial(agrees_beyond_chance, key.codes, labels, groups)
    if not key.is_named:
        return key.is_identifier and agrees()
    if key.is_identifier and not key.parts:
        return agrees(least_values=2)
    # With few values it may be a code, and a stem may be a country's.
    return (key.is_identifier and agrees()) or agrees(_ONE_LABEL_A_VALUE, least_values=2)


def agrees_beyond_chance(
    key: Integers,
    outcomes: Integers,
    groups: Integers | None,
    least: float = _LEAST_AGREEMENT,
    least_values: int = _LEAST_VALUES,
) -> bool:
    """Whether the rows of one value have one outcome far more often than independent rows do."""
    rows = one_row_each(key, groups)
    key, outcomes = key[rows], outcomes[rows]
    size, shares = np.bincount(key)[key], np.bincount(outcomes) / len(outcomes)
    key, outcomes, size = key[size > 1], outcomes[size > 1], size[size > 1]
    if (values := (1 / size).sum()) < least_values - 0.5 or (chance := shares @ shares) > 1 - 1e-9:
        return False
    excess = _mates(key, outcomes) / (size - 1) - 2 * shares[outcomes] + chance
    if (excess / size).sum() / values <= least * (1 - chance):  # all values weigh alike
        return False
    # The odds of Pólya's urn, where each row makes its own outcome likelier, against independence.
    table = pd.DataFrame({"key": key, "outcome": outcomes})
    earlier, alike = (table.groupby(by).cumcount().to_numpy() for by in ("key", list(table)))
    odds = (
        np.log((1 + pull * alike / shares[outcomes]) / (1 + pull * earlier)).sum()
        for pull in _PULLS
    )
    return bool(max(odds) > _FAR_BEYOND_CHANCE)


def suspects(keys: list[Key], rows: Rows, groups: Integers | None) -> list[tuple[Key, bool]]:
    """The keys that are worth the trees, the likeliest first, and whether to hide each from them.

    If neighbouring values agree in their labels too, the column is an ordinary feature, or numbers
    people who are sorted by their label. Only people can be told by the other features.
    """
    found = []
    for key in keys:
        kept = one_row_each(key.codes, groups)
        codes, labels = key.codes[kept], rows.labels[kept]
        if np.count_nonzero(np.bincount(codes) > 1) < _LEAST_VALUES:
            continue
        agreement = _agreement(codes, labels)
        is_telling = agreement > _LEAST_AGREEMENT
        is_ordered = is_telling and _neighbours_agreement(codes, labels) > agreement / 2
        is_feature = key.column in rows.names and not key.parts
        if key.is_identifier or key.is_named or (key.is_text and not key.parts):
            is_worth = True
        else:
            is_worth = is_telling and (not is_ordered or agreement > _ONE_LABEL_A_VALUE)
        if is_worth:
            found.append((key.is_identifier + agreement, key, is_ordered and is_feature))
    return [(key, hides) for _, key, hides in sorted(found, key=lambda entry: -entry[0])]


def leak_by(key: Key, is_hidden: bool, rows: Rows, groups: Integers | None) -> Leak | None:
    kept = one_row_each(key.codes, groups)
    size = sample_size(rows.features.shape[1], _SAMPLED_ROWS)
    places, dealt = _sample(key.codes[kept], rows.labels[kept], size)
    features = rows.matrix[sample := kept[places]]
    if is_hidden:
        features[:, rows.names.index(key.column)] = 0
    return find_leak(
        features, rows.labels[sample], dealt, None if groups is None else groups[sample]
    )


def _mates(key: Integers, labels: Integers) -> Integers:
    """For each row, how many others have its value and its label."""
    cells = pd.factorize(key * (labels.max() + 1) + labels)[0]
    return np.bincount(cells)[cells] - 1


def _agreement(key: Integers, labels: Integers) -> float:
    """How often a row's mates have its label, in the class where that is clearest.

    It is 0 as by chance, and 1 for always. A row without mates counts as 0, and so does one with
    the commonest value, which is often a plain zero.
    """
    sizes, counts = np.bincount(key), np.bincount(labels)
    has_mates = (sizes[key] > 1) & (key != sizes.argmax())
    if not has_mates.any():
        return 0.0
    key, labels = key[has_mates], labels[has_mates]
    shares, mates = counts / counts.sum(), _mates(key, labels)
    excess = (mates / (sizes[key] - 1) - shares[labels]) / (1 - shares[labels]).clip(1e-9)
    by_class = np.bincount(labels, excess, len(counts))
    values = np.bincount(labels, (mates > 0) / (mates + 1), len(counts))
    is_clear = (values >= _LEAST_VALUES) & (by_class > 3 * np.sqrt(counts))
    return float(
        max(excess.sum() / counts.sum(), (by_class / counts.clip(1))[is_clear].max(initial=0))
    )


def _neighbours_agreement(key: Integers, labels: Integers) -> float:
    """The same, if each row's mates are the rows of the next value."""
    key = np.unique(key, return_inverse=True)[1]
    counts, sizes = np.bincount(labels), np.bincount(key)
    cells = pd.Series(key * len(counts) + labels)
    mates = (cells + len(counts)).map(cells.value_counts()).fillna(0).to_numpy()
    shares = (counts / counts.sum())[labels]
    excess = (mates / np.append(sizes, 1)[key + 1] - shares) / (1 - shares).clip(1e-9)
    by_class = np.bincount(labels, excess * (key < key.max()))
    is_clear = by_class > 3 * np.sqrt(counts)
    return float(
        max(by_class.sum() / len(key), (by_class / counts.clip(1))[is_clear].max(initial=0))
    )


def _sample(key: Integers, labels: Integers, size: int) -> tuple[Integers, Integers]:
    """Some rows each of values from every class, and new codes that keep each class's together.

    Within a class, the values that repeat come first.
    """
    rng, sizes = np.random.default_rng(0), np.bincount(key)
    rows = rng.permutation(len(key))
    each = max(_LEAST_ROWS_A_VALUE, size // int(np.count_nonzero(sizes > 1)))
    values, first = np.unique(key[rows], return_index=True)
    order = np.lexsort([rng.random(len(values)), sizes[values] == 1])
    values, of_value = values[order], labels[rows[first[order]]]
    taken = pd.Series(sizes[values].clip(max=each))
    turns = np.argsort(taken.groupby(of_value).cumsum().to_numpy(), kind="stable")
    chosen = turns[np.cumsum(taken.to_numpy()[turns]) <= size]
    dealt = np.full(len(sizes), -1)
    dealt[values[chosen[np.argsort(of_value[chosen], kind="stable")]]] = np.arange(len(chosen))
    rows = rows[dealt[key[rows]] >= 0]
    rows = rows[pd.Series(rows).groupby(key[rows]).cumcount().to_numpy() < each]
    return rows, dealt[key[rows]]
