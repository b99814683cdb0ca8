"""The release number, and those of the libraries."""

import platform
from importlib.metadata import version

__version__ = "1.3.0"


def versions() -> dict[str, str]:
    """The releases that decide a result."""
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "pandas")}
    return {"mvbounds": __version__, "python": platform.python_version(), **libraries}


def versions_line() -> str:
    """Those releases, as a results file records them."""
    return " ".join(map("==".join, versions().items()))
