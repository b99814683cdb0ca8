"""One run: its settings, its training, its result, and sweeps over its settings."""
