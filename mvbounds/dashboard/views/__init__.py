"""The pieces that pages show."""
