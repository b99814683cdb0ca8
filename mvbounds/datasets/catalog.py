"""The table of data sets that come with the product."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from mvbounds import limits
from mvbounds.datasets import synthetic
from mvbounds.exceptions import InputError, check_share, check_whole, choose, own_errors
from mvbounds.paths import SAMPLE_DATA

if TYPE_CHECKING:  # listing the sets needs neither pandas nor scikit-learn
    import pandas as pd

    from mvbounds.datasets.dataset import Dataset

SYNTHETIC_ROWS = 5000
SYNTHETIC_NOISE = 0.05
_VISITS = 6
_NEW_GROUPS = 5000
_ONE_IMAGE = (
    "The rows are overlapping windows of one Landsat image, so they are not independent, and the "
    "bounds say nothing of another image."
)


@dataclass(frozen=True)
class Entry:
    """A row of the table. With neither `generate` nor `load`, it is a file in sample_data."""

    label: str
    summary: str
    generate: synthetic.Generator | None = None
    load: str | None = None  # the name of scikit-learn's loader
    rows: int = SYNTHETIC_ROWS
    group_column: str | None = None  # then what `generate` draws is groups, of several rows each
    notes: tuple[str, ...] = ()


DATASETS = {
    "pendigits": Entry("Pendigits", "Digits written with a stylus, as eight pen positions."),
    "letter": Entry("Letter", "Capital letters in distorted fonts, as 16 shape statistics."),
    "satimage": Entry(
        "SatImage", f"Land cover, from 3×3 patches. {_ONE_IMAGE}", notes=(_ONE_IMAGE,)
    ),
    "shuttle": Entry("Shuttle", "Radiator states of the space shuttle, from nine sensors."),
    "adult": Entry("Adult", "Income above $50K, from the 1994 US census. Categories and gaps."),
    "magic": Entry("MAGIC", "Gamma rays against hadrons in a simulated telescope."),
    "spambase": Entry("Spambase", "Spam, from the frequencies of words and characters."),
    "mushroom": Entry("Mushroom", "Edible or poisonous, from 22 categories. Nearly noiseless."),
    "digits": Entry("Digits", "Handwritten digits, as 8×8 images.", load="load_digits"),
    "breast_cancer": Entry(
        "Breast cancer", "Tumours, from cell nuclei. Few rows.", load="load_breast_cancer"
    ),
    "moons": Entry("Moons", "Synthetic: two half circles in the plane.", synthetic.moons),
    "twonorm": Entry("Twonorm", "Synthetic: two Gaussians in 20 dimensions.", synthetic.twonorm),
    "patients": Entry(
        "Patients",
        f"Synthetic: {_VISITS} visits by each patient, so the rows are not independent.",
        synthetic.patients,
        rows=24_000,
        group_column="patient_id",
    ),
}


@own_errors
def load_dataset(
    name: str, *, rows: int | None = None, noise: float | None = None, seed: int | None = None
) -> Dataset:
    """Load a data set that comes with mvbounds.

    Parameters
    ----------
    name : str
        "pendigits", "letter", "satimage", "shuttle", "adult", "magic", "spambase", "mushroom",
        "digits" or "breast_cancer", or the synthetic "moons", "twonorm" or "patients".
    rows : int, optional
        The size of a synthetic set.
    noise : float, optional
        The chance that a synthetic set's label is flipped, 0.05 by default.
    seed : int, optional
        Decides a synthetic set's rows, 0 by default. Another gives fresh rows from the same source.

    Returns
    -------
    Dataset
        The same rows on every call.

    Examples
    --------
    >>> mvbounds.load_dataset("moons", rows=200).recipe
    {'rows': 200, 'noise': 0.05}
    """
    from mvbounds.datasets.dataset import Dataset

    entry = choose(DATASETS, name, "bundled data set")
    if entry.generate:
        rows = check_whole(entry.rows if rows is None else rows, "The number of rows", 10)
        noise = SYNTHETIC_NOISE if noise is None else noise
        noise = check_share(noise, "The label noise", zero=True, one=True)
        recipe = {"rows": rows, "noise": noise} | ({"seed": seed} if seed else {})
        seed = check_whole(0 if seed is None else seed, "The seed", 0)
        return Dataset(*_generate(entry, rows, noise, _VISITS, seed), name, recipe=recipe)
    if rows is not None or noise is not None or seed is not None:
        raise InputError(f"Only synthetic sets take a size, noise and a seed, and {name} is real.")
    return Dataset(*_stored(name), name, list(entry.notes))


def is_bundled(data: Dataset) -> bool:
    """Whether this is a real set as it comes, which keeps the paper's protocol."""
    entry = DATASETS.get(data.name)
    return bool(entry and not entry.generate and data.digest == load_dataset(data.name).digest)


def new_groups(name: str, noise: float) -> tuple[pd.DataFrame, pd.Series]:
    """Features and labels of fresh groups from a synthetic set that has groups, a row for each."""
    return _generate(DATASETS[name], _NEW_GROUPS, noise, visits=1, seed=1)


def label_of(name: str) -> str:
    """How a data set is shown: a bundled set's label, or else the name itself."""
    return DATASETS[name].label if name in DATASETS else name


@cache
def _stored(name: str) -> tuple[pd.DataFrame, pd.Series]:
    import pandas as pd

    if load := DATASETS[name].load:
        from sklearn import datasets

        bunch = getattr(datasets, load)(as_frame=True)
        return bunch.data, pd.Series(bunch.target_names[bunch.target], name="class")
    table = pd.read_csv(SAMPLE_DATA / f"{name}.csv.bz2")
    return table.iloc[:, :-1], table.iloc[:, -1]


def _generate(
    entry: Entry, rows: int, noise: float, visits: int, seed: int
) -> tuple[pd.DataFrame, pd.Series]:
    """Draw a synthetic set. In a set with groups, noise flips the label of a whole group."""
    import pandas as pd

    assert entry.generate
    rng, each = np.random.default_rng(seed), visits if entry.group_column else 1
    limits.check_table_size(rows, entry.generate(1, rng)[0].shape[1] + 1)
    points, labels = entry.generate(math.ceil(rows / each), rng)
    labels ^= rng.random(len(labels)) < noise
    if entry.group_column:
        points = synthetic.visits(points, each, rng)[:rows]
    features = pd.DataFrame(points, columns=[f"x{i + 1}" for i in range(points.shape[1])])
    if entry.group_column:
        ids = rng.choice(max(10**7, rows), len(labels), replace=False)
        features.insert(0, entry.group_column, ids.repeat(each)[:rows])
    return features, pd.Series(labels.repeat(each)[:rows], name="class")
