"""Votes as class codes, their pair counts, and the hard vote."""
