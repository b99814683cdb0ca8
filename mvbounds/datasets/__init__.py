"""Data sets: the bundled ones, features as numbers, groups, and the checks on rows."""
