"""Rebuild the example deep ensemble in sample_data/: python scripts/make_example_networks.py

Ten small networks, which differ only in their seed, train on half of Letter. The file holds the
class that each predicts on 5,000 of the other rows.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mvbounds
from mvbounds.paths import SAMPLE_DATA


def main() -> None:
    data = mvbounds.load_dataset("letter")
    X, X_new, y, y_new = train_test_split(
        data.X, data.y, train_size=0.5, test_size=0.25, random_state=0
    )
    warnings.simplefilter("ignore", ConvergenceWarning)  # the networks stop after 30 epochs
    arrays = {"labels": y_new.to_numpy(str)}
    for seed in range(10):
        network = MLPClassifier((96, 96), learning_rate_init=0.005, max_iter=30, random_state=seed)
        arrays[f"network {seed + 1}"] = (
            make_pipeline(StandardScaler(), network).fit(X, y).predict(X_new).astype(str)
        )
    np.savez_compressed(SAMPLE_DATA / "example_networks.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
