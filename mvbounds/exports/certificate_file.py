"""The certificate as a JSON document."""

import json
import platform
from importlib.metadata import version

from mvbounds.runs import Result
from mvbounds.version import __version__

FORMAT_VERSION = 1


def versions() -> dict[str, str]:
    """The releases that decide a result."""
    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn", "pandas")}
    return {"mvbounds": __version__, "python": platform.python_version(), **libraries}


def certificate_json(result: Result, weighting: str) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        **result.context_dict(),
        **result.vote(weighting).to_dict(),
        "warnings": result.warnings,
    }
    return json.dumps(document, indent=2, allow_nan=False)
