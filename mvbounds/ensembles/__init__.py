"""Bags, voters, fitted scikit-learn ensembles, and the scikit-learn estimators."""
