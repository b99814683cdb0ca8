"""The public names explain themselves, and answer mistakes in the library's own words."""

import inspect
import io
import runpy
from pathlib import Path

import pytest

import mvbounds

REFERENCE = runpy.run_path(Path(__file__).parents[1] / "scripts" / "api_reference.py")
sections, entries = REFERENCE["sections"], REFERENCE["entries"]
PUBLIC = {name: getattr(mvbounds, name) for name in mvbounds.__all__ if name != "__version__"}
FUNCTIONS = {name: item for name, item in PUBLIC.items() if inspect.isfunction(item)}
METHODS = {
    f"{name}.{method_name}": method
    for name, item in PUBLIC.items()
    if inspect.isclass(item)
    for method_name, method in REFERENCE["public_methods"](item).items()
}


def test_the_reference_is_what_the_docstrings_say():
    written = REFERENCE["PAGE"].read_text(encoding="utf-8")
    assert written == REFERENCE["markdown"](), "run python scripts/api_reference.py"


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_an_example(name):
    assert ">>>" in sections(PUBLIC[name]).get("Examples", "")


@pytest.mark.parametrize("name", FUNCTIONS | METHODS)
def test_every_keyword_is_spelled_out_and_documented(name):
    function = (FUNCTIONS | METHODS)[name]
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    documented = entries(sections(function).get("Parameters", ""))
    assert {p.name for p in parameters} == {
        n for names, *_ in documented for n in names.split(", ")
    }
    assert all(p.kind != p.VAR_KEYWORD for p in parameters)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrong_keyword_gets_the_right_ones(name):
    with pytest.raises(mvbounds.InputError, match=f"{name} has no keyword “voters”. It takes: "):
        FUNCTIONS[name](voters=3)


@pytest.mark.parametrize(
    "wrong", [[object()], {"a": 1}, io.StringIO()], ids=["list", "dict", "file"]
)
@pytest.mark.parametrize(
    "keyword", sorted(set(inspect.signature(mvbounds.run).parameters) - {"cross_fit", "replace"})
)
def test_a_wrong_type_gets_our_message(keyword, wrong):
    with pytest.raises(mvbounds.InputError):
        mvbounds.run(**{"data": "moons", "n_voters": 1} | {keyword: wrong})


def test_every_returned_type_can_be_imported(moons):
    certificate = moons.certificate()
    returned = [moons, moons.data, moons.votes, moons.model(), moons.certificate("cross_fit")]
    returned += [certificate, certificate.guarantee, certificate.moments, certificate.search]
    assert {type(value) for value in returned} <= set(PUBLIC.values())
