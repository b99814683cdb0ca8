"""The bounds: one module a family, which holds its formula and its objective."""
