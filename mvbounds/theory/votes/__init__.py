"""Votes as class codes, their pair counts, and the hard vote."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
