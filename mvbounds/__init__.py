"""PAC-Bayes guarantees for weighted majority votes.

The names in __init__.pyi are the whole public interface. Each loads when it is first used.
"""

import lazy_loader

from mvbounds.stored.old_pickles import restore_paths

restore_paths()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
