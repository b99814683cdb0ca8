"""From cells of text to numbers, dates, categories and labels."""
