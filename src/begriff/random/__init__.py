"""Random contexts. `seed` is a whole number, a NumPy generator, or None for a fresh draw."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
