"""Priors, and the searches for weights."""
