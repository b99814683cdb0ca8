"""What predicts: the certified model, the estimators, and ensembles that were fitted elsewhere."""
