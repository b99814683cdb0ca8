"""Growing voters: sampling units, bags, folds, the kinds of voter, and what they cost."""
