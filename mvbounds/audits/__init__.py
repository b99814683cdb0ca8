"""Audits of validity: draw data where the truth is known, and count the guarantees that fail."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
