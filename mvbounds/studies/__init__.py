"""Repeated runs: their plan, where they execute, and their results file."""
