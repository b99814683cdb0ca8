"""Votes, pair statistics, bounds and weights: arithmetic only, with no learners and no files."""
