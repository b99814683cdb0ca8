"""Data sets: the bundled ones, features as numbers, groups, and the checks on rows."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
