"""Tell by their distance whether test rows are strangers to the training rows."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from mvbounds.checks.finding import Finding
from mvbounds.checks.rows import GAP, Integers, Rows

_TRIED_ROWS = 1000
_FAR_CLOSER = 3  # times the distance of the next training row
_LEVEL = 1e-4
_SET_ASIDE = 4  # one unit in so many plays the stranger
_LEEWAY = 1 / 6  # of the way from strangers to relatives
_DOUBT = 0.05  # the chance that test rows beyond that pass for strangers


def near_copies(both: Rows, training: Integers, test: Integers) -> list[Finding]:
    """Whether test rows have a twin in training more often than the training rows themselves do."""
    from scipy.stats import hypergeom

    if len(training) < 3 or not (cells := _standardised(both, training)).size:
        return []

    def twins(rows: Integers, is_own: bool) -> int:
        """A twin has the row's label, and lies far closer than the next training row."""
        distances, places = _nearest(cells, training, rows, 2, is_own)
        is_close = _FAR_CLOSER * distances[:, 0] + 1e-6 < distances[:, 1]
        return int((is_close & (both.labels[places[:, 0]] == both.labels[rows])).sum())

    ours, theirs = _tried(training), _tried(test)
    natural, found = twins(ours, True), twins(theirs, False)
    chance = hypergeom.sf(found - 1, len(ours) + len(theirs), natural + found, len(theirs))
    if chance >= _LEVEL or found / len(theirs) < 2 * natural / len(ours):
        return []
    count = round(found * len(test) / len(theirs))
    return [Finding("near copies", "withheld", about="test rows", rows=count)]


def are_strangers(both: Rows, training: Integers, units: Integers, test: Integers) -> bool:
    """Whether test rows are shown to lie as far from training as rows of other units do.

    `units` numbers the training rows' stretches or groups. After a random split, test rows lie as
    near as a unit's own rows do.
    """
    is_aside = units % _SET_ASIDE == 1
    kept, aside = training[~is_aside], training[is_aside]
    if len(kept) < 2 or not len(aside) or not (cells := _standardised(both, training)).size:
        return False
    relatives, strangers, given = (
        _nearest(cells, kept, _tried(rows), 1, rows is kept)[0] for rows in (kept, aside, test)
    )
    near = np.median(relatives)
    of_relatives, of_strangers = np.mean(relatives <= near), np.mean(strangers <= near)
    most = of_strangers + _LEEWAY * (of_relatives - of_strangers)
    most = min(most, of_relatives / 2)  # where strangers lie about as near, distance shows nothing
    return bool(bdtr(np.count_nonzero(given <= near), len(given), most) < _DOUBT)


def _standardised(both: Rows, training: Integers) -> NDArray[np.float64]:
    """The features that vary in training, but for dates. A gap stands at the mean."""
    cells = np.where(both.matrix == GAP, np.nan, both.matrix).astype(float)
    cells[:, [both.names.index(name) for name in both.dates if name in both.names]] = 0
    known = np.ma.masked_invalid(cells[training])
    spread = known.std(axis=0).filled(0)
    return np.nan_to_num((cells - known.mean(axis=0).filled(0))[:, spread > 0] / spread[spread > 0])


def _tried(rows: Integers) -> Integers:
    return np.random.default_rng(0).permutation(rows)[:_TRIED_ROWS]


def _nearest(
    cells: NDArray[np.float64], among: Integers, rows: Integers, count: int, is_own: bool
) -> tuple[NDArray[np.float64], Integers]:
    """The distances to each row's nearest rows, and those rows. A row is not its own neighbour."""
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=count + is_own, algorithm="brute").fit(cells[among])
    distances, places = (found[:, is_own:] for found in search.kneighbors(cells[rows]))
    return distances, among[places]
