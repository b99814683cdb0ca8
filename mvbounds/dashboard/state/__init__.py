"""What a visitor has chosen, uploaded and trained."""
