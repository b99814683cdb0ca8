"""Bundled and synthetic data sets, and reading users’ files."""
