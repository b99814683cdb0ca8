"""How a user's learner is written down, so that a study can know it again."""

import hashlib
import secrets
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import cloudpickle


def with_named_functions(text: str, learner: Any) -> str:
    """A learner's repr, with each importable function's name in the place of its address.

    Two scripts may use one name for different functions, so a script's has its fingerprint too.
    """
    for part in _parts(learner):
        module, name = getattr(part, "__module__", ""), getattr(part, "__qualname__", "")
        if name and getattr(sys.modules.get(module), name, None) is part and " at 0x" in repr(part):
            mark = f"#{fingerprint(part)}" if module == "__main__" else ""
            text = text.replace(repr(part), f"{module}.{name}{mark}")
    return text


def fingerprint(thing: Any) -> str:
    """A hash of its code and of the values that it uses. What cannot be read is like no other."""
    try:
        return hashlib.sha256(cloudpickle.dumps(thing)).hexdigest()[:12]
    except Exception:  # a user's object may refuse to be pickled in any way
        return secrets.token_hex(6)


def _parts(thing: Any) -> Iterator[Any]:
    yield thing
    inner: Any = ()
    if isinstance(thing, list | tuple):
        inner = thing
    elif isinstance(thing, dict):
        inner = thing.values()
    elif isinstance(thing, partial):
        inner = (thing.func, thing.args, thing.keywords)
    elif hasattr(thing, "get_params") and not isinstance(thing, type):
        inner = thing.get_params(deep=False).values()
    for part in inner:
        yield from _parts(part)
