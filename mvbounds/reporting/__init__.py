"""A result as tidy frames, tables of text and captions."""
