"""Audits of validity: draw data where the truth is known, and count the guarantees that fail."""
