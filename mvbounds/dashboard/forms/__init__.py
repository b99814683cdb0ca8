"""The forms that take a visitor's files and choices."""
