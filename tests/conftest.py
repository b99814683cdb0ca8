import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import mvbounds

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith("tests/browser/"):
            item.add_marker("browser")


@pytest.fixture(scope="session", autouse=True)
def no_search_for_components():
    """Each new AppTest would search every installed package for components. The app has none."""
    with pytest.MonkeyPatch.context() as patch:
        if module := sys.modules.get("streamlit.testing.v1.app_test"):
            manager = module.BidiComponentManager
            patch.setattr(manager, "discover_and_register_components", lambda *_, **__: None)
        yield


@pytest.fixture(scope="session")
def moons():
    """A quick two-class run, on which every bound applies and none is vacuous."""
    return mvbounds.run(mvbounds.load_dataset("moons", rows=3000, noise=0.02), n_voters=15)


@pytest.fixture(scope="session")
def people():
    """A table with decimals, thousands, a category, gaps and accented labels."""
    rng, rows = np.random.default_rng(0), 600
    height, town = rng.normal(1.7, 0.1, rows).round(2), rng.choice(["Köln", "Århus", "Rome"], rows)
    table = pd.DataFrame(
        {
            "height": height,
            "income": rng.uniform(200, 90_000, rows).round(1),
            "town": town,
            "größe": np.where((height > 1.7) ^ (town == "Rome"), "élevé", "petit"),
        }
    )
    table.loc[5::17, "income"] = np.nan
    return table
