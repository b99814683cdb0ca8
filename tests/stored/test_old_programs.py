"""The links, scripts and commands of every release still work. A seed's figures may change."""

import contextlib
import json
import runpy
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from mvbounds.cli.commands import main
from tests.stored.releases import FIXTURES, TABLES, assert_kept, recorded

pytestmark = pytest.mark.filterwarnings("ignore::mvbounds.GuaranteeWarning")

LINKS = [*recorded("release-1.0/links.json").values(), *recorded("release-1.1/links.json").values()]


@pytest.mark.parametrize("script", sorted(FIXTURES.glob("*/*.py.txt")), ids=lambda path: path.name)
def test_an_exported_script_runs(script):
    with contextlib.chdir(TABLES):
        rebuilt = runpy.run_path(str(script), run_name="__main__")
    assert rebuilt["certificate"].guarantee.status == "ok"


@pytest.mark.parametrize("release", ["1.1", "1.2"])
def test_the_same_votes_get_the_same_certificate(release, capsys):
    with contextlib.chdir(TABLES):
        main(["certify", "votes.csv", "--test", "test-votes.csv", "--json"])
    then = recorded(f"release-{release}/certificate.json")
    assert_kept(json.loads(capsys.readouterr().out), then, 1e-4)  # as a search may round


@pytest.mark.slow
@pytest.mark.parametrize("then", LINKS, ids=lambda then: then["link"])
def test_a_link_opens_the_same_state(then):
    address = urlsplit(then["link"])
    app = AppTest.from_file(FIXTURES.parents[1] / "app.py", default_timeout=120)
    app.query_params.update(given := parse_qsl(address.query))
    app.switch_page(f"pages/{address.path[1:] or 'bounds'}.py").run()
    assert not app.exception
    assert not app.error
    assert dict(set(given) - {("groups", "true")}).keys() <= set(app.query_params)  # the default
    shown = {"pin": app.query_params.get("pin", ""), **app.session_state}  # a pin has no control
    assert {key: shown[key] for key in then["state"]} == then["state"]
