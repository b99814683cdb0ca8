"""The published figures that a study can be compared with.

Means and standard deviations over the 50 runs that Masegosa, Lorenzen, Igel and Seldin published
with their NeurIPS 2020 paper (StephanLorenzen/MajorityVoteBounds), for the four data sets that
are the same tables as ours.
"""

import pandas as pd

PUBLISHED_RUNS = 50
QUANTITIES = ("test_error", "fo", "tnd")

# (mean, standard deviation) of the test error, of FO and of TND
_FIGURES = {
    ("letter", "uniform"): ((0.03602, 0.00318), (0.41503, 0.00237), (0.46613, 0.00378)),
    ("letter", "fo"): ((0.14998, 0.03528), (0.38803, 0.006), (0.66872, 0.1047)),
    ("letter", "tnd"): ((0.03784, 0.00339), (0.4042, 0.00266), (0.45143, 0.00409)),
    ("pendigits", "uniform"): ((0.00854, 0.00185), (0.16515, 0.00183), (0.15211, 0.00241)),
    ("pendigits", "fo"): ((0.04752, 0.01531), (0.14163, 0.00465), (0.29144, 0.05914)),
    ("pendigits", "tnd"): ((0.00856, 0.0017), (0.15883, 0.00186), (0.14446, 0.00227)),
    ("satimage", "uniform"): ((0.08386, 0.00723), (0.40328, 0.00413), (0.5091, 0.00611)),
    ("satimage", "fo"): ((0.13876, 0.02657), (0.37473, 0.00832), (0.67484, 0.10083)),
    ("satimage", "tnd"): ((0.08437, 0.00718), (0.3931, 0.00403), (0.48897, 0.0057)),
    ("shuttle", "uniform"): ((0.00015, 0.00011), (0.00379, 0.00011), (0.00827, 0.00025)),
    ("shuttle", "fo"): ((0.00022, 0.00015), (0.00252, 0.00028), (0.00969, 0.00062)),
    ("shuttle", "tnd"): ((0.00013, 0.00011), (0.00355, 0.0001), (0.00778, 0.0002)),
}


def published_frame() -> pd.DataFrame:
    """One row per data set, weighting and quantity."""
    return pd.DataFrame(
        [
            (*key, quantity, *figure)
            for key, figures in _FIGURES.items()
            for quantity, figure in zip(QUANTITIES, figures, strict=True)
        ],
        columns=["dataset", "weighting", "quantity", "published", "published_sd"],
    )
