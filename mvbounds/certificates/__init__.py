"""The certificates that users hold: a proof from `theory/`, with its words and its files."""
