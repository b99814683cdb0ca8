"""Read a user's bounds from a Python file. It is code, so only an operator may name it."""

import os
import runpy
import sys
from pathlib import Path

import cloudpickle

from mvbounds import text
from mvbounds.exceptions import InputError
from mvbounds.theory.bounds.own import checked_bounds
from mvbounds.theory.bounds.rule import BoundRule


def load_plugin(path: str | os.PathLike[str]) -> tuple[BoundRule, ...]:
    """Every `BoundRule` that the file leaves at its top level.

    It is run as no importable module, so that its functions are sent whole to worker processes.
    So are those of the files beside it, which it may import.
    """
    folder = Path(path).resolve().parent
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    known = set(sys.modules)
    try:
        names = runpy.run_path(os.fspath(path), run_name="mvbounds_plugin")
    except (Exception, SystemExit) as error:
        raise InputError(
            f"The plugin {text.quoted(path)} cannot be loaded. {type(error).__name__}: {error}"
        ) from error
    for name in sys.modules.keys() - known:
        if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
            cloudpickle.register_pickle_by_value(sys.modules[name])
    bounds = [value for value in names.values() if isinstance(value, BoundRule)]
    if not bounds:
        raise InputError(
            f"The plugin {text.quoted(path)} defines no bound. Add a line such as: "
            'rule = mvbounds.BoundRule("mine", formula)'
        )
    return checked_bounds(bounds)
