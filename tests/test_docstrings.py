"""Every example in the package's docstrings runs, and prints what it shows."""

import doctest
import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mvbounds

PACKAGE = Path(mvbounds.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.slow
@pytest.mark.parametrize("module", MODULES)
def test_examples(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testmod(
        importlib.import_module(module),
        globs={"mvbounds": mvbounds, "np": np, "pd": pd},
        verbose=False,
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE,
    )
    assert outcome.attempted
    assert not outcome.failed
