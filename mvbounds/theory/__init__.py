"""Votes, pair statistics, bounds and weights: arithmetic only, with no learners and no files."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
