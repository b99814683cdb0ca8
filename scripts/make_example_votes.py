"""Rebuild the example votes tables in sample_data/: python scripts/make_example_votes.py

Ten learners of different kinds each train on their own half of the training rows of Spambase.
"""

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mvbounds
from mvbounds.paths import SAMPLE_DATA

LEARNERS = {
    "logistic": LogisticRegression(max_iter=1000),
    "discriminant": LinearDiscriminantAnalysis(),
    "naive Bayes": BernoulliNB(),
    "neighbours": KNeighborsClassifier(),
    "SVM": SVC(),
    "neural net": MLPClassifier(
        (32,), early_stopping=True, learning_rate_init=0.01, random_state=0
    ),
    "tree": DecisionTreeClassifier(random_state=0),
    "forest": RandomForestClassifier(random_state=0),
    "extra trees": ExtraTreesClassifier(random_state=0),
    "boosting": HistGradientBoostingClassifier(random_state=0),
}


def main() -> None:
    data, rng = mvbounds.load_dataset("spambase"), np.random.default_rng(0)
    X, X_test, y, y_test = train_test_split(data.X, data.y, test_size=0.2, random_state=0)
    scored, tested, mask = {}, {}, {}
    for name, learner in LEARNERS.items():
        in_bag = rng.random(len(y)) < 0.5
        model = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), learner)
        model.fit(X[in_bag], y[in_bag])
        scored[name], tested[name], mask[name] = model.predict(X), model.predict(X_test), ~in_bag
    votes = mvbounds.Votes(pd.DataFrame(scored), y, pd.DataFrame(mask))
    mvbounds.write_votes(votes, SAMPLE_DATA / "example_votes.csv")
    test_votes = mvbounds.Votes(pd.DataFrame(tested), y_test)
    mvbounds.write_votes(test_votes, SAMPLE_DATA / "example_test_votes.csv")


if __name__ == "__main__":
    main()
