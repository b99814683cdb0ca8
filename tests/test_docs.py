"""The manual's examples run, its links lead somewhere, and its tables follow the code's."""

import json
import re
import runpy
import shlex
import warnings
from contextlib import nullcontext
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

import mvbounds
from mvbounds import limits
from mvbounds.checks.finding import Kind
from mvbounds.cli.commands import main
from mvbounds.dashboard.state.address import SHARED
from mvbounds.datasets.catalog import DATASETS
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.theory.bounds.catalog import BOUNDS
from mvbounds.theory.weights.weightings import WEIGHTINGS
from mvbounds.training.kinds import VOTER_KINDS
from scripts.browser_harness import ROOT

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "sample_data" / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
TEXT = {page: page.read_text(encoding="utf-8") for page in PAGES}
EXAMPLE = re.compile(r"```(python|sh)\n(.*?)```", re.S)
FLAG = r"(?<![\w-])--[a-z][a-z-]+(?![\w.-])"  # those with a dot are Streamlit's
PITFALLS = ROOT / "docs" / "pitfalls.md"
APP_LINKS = sorted(
    {link for text in TEXT.values() for link in re.findall(r"\((http://localhost\S+?)\)", text)}
)


def doc(name):
    return TEXT[ROOT / "docs" / f"{name}.md"]


def section(name, heading):
    return doc(name).partition(f"# {heading}\n")[2].partition("\n#")[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(TEXT[p]) and p != PITFALLS], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in EXAMPLE.findall(TEXT[page]):
        if language == "python":
            with pytest.warns(mvbounds.GuaranteeWarning) if "# warns" in code else nullcontext():
                exec(code, names)
        else:
            assert all(main(shlex.split(line)[1:]) == 0 for line in code.splitlines())
    assert capsys.readouterr().out


@pytest.mark.slow
def test_each_pitfall_breaks_the_guarantee_and_its_remedy_keeps_it(capsys):
    opening, *sections = TEXT[PITFALLS].split("\n## ")
    exec(EXAMPLE.search(opening)[2], names := {})
    examples = EXAMPLE.findall("".join(sections))
    assert len(examples) == 5
    for _, example in examples:
        wrong, right = example.split("# Right")
        for code in (wrong, right):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", mvbounds.GuaranteeWarning)
                exec(code, names)
            guarantee, error = map(int, re.findall(r"(\d+)%", capsys.readouterr().out))
            assert (guarantee < error) == (code is wrong), code
            assert not caught, code  # what a check can see is no pitfall


def anchors(text):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", text, flags=re.S), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_between_pages():
    broken = []
    for page, text in TEXT.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(TEXT[target])):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_pages_that_the_code_names_exist():
    files = [*ROOT.glob("mvbounds/**/*.py"), *ROOT.glob("pages/*.py"), *ROOT.glob("notebooks/*.*")]
    named = {n for file in files for n in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8"))}
    assert [name for name in named if ROOT / name not in TEXT] == []


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_every_json_key_is_documented():
    data = mvbounds.load_dataset("moons", rows=200)
    result = mvbounds.run(data, n_voters=3, n_jobs=1, cross_fit=True)
    methods = ["tnd", "holdout", "cross_fit", mvbounds.Defer(0.3), mvbounds.Flag(1, 0.3)]
    keys = keys_in([result.to_dict(), *(json.loads(certificate_json(result, m)) for m in methods)])
    ids = {*BOUNDS, *WEIGHTINGS, "holdout"}
    assert [key for key in keys - ids if f"`{key}`" not in doc("models")] == []


@pytest.mark.slow
@pytest.mark.parametrize("link", APP_LINKS)
def test_links_into_the_app_open_the_state_that_they_name(link):
    address, app = urlsplit(link), AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(wanted := dict(parse_qsl(address.query)))
    if "data" in wanted:  # it shares no training with another link
        app.query_params.setdefault("voters", "5")
    app.switch_page(f"pages/{address.path[1:] or 'bounds'}.py").run()
    assert not app.exception
    assert set(wanted) <= set(app.query_params)  # an unknown value would have been dropped
    assert all(key in app.session_state for key in wanted)


def test_every_row_of_the_codes_tables_is_documented():
    assert all(f"| `{i}` | {kind.label} |" in doc("formulas") for i, kind in BOUNDS.items())
    assert [i for i in WEIGHTINGS if f"`{i}`" not in section("bounds", "Weightings")] == []
    assert [i for i in METHODS if f"| `{i}` |" not in section("bounds", "Methods")] == []
    assert [k for k in get_args(Kind) if f"`{k}`" not in section("checks", "Findings")] == []
    assert [k for k in SHARED if f"`{k}`" not in section("dashboard", "Links")] == []
    assert [n for n in [*mvbounds.__all__, *DATASETS, *VOTER_KINDS] if n not in doc("api")] == []
    for limit in (value for value in vars(limits).values() if isinstance(value, limits.Limit)):
        values = f"{limit.local:,} | {limit.hosted:,}".replace("inf", "none")
        assert re.search(rf"`{limit.variable}` .* {re.escape(values)} ", doc("hosting"))


def test_the_validity_table_has_every_bound_method_and_rule():
    names = [*BOUNDS, *METHODS, *(rule.__name__ for rule in DECISIONS.values())]
    rows = re.findall(r"^\|.*?\|", section("performance", "Known true errors"), re.M)
    assert [name for name in names if f"`{name}`" not in "".join(rows)] == []


def test_every_flag_in_the_manual_is_one_of_the_command(capsys):
    for command in ("app", "run", "certify", "study", "compare", "predict", "check"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    flags = set(re.findall(FLAG, "".join(TEXT.values())))
    of_dask = {"--host", "--nworkers", "--nthreads"}
    assert flags - set(re.findall(FLAG, capsys.readouterr().out)) == of_dask


def test_the_reproduction_is_the_stored_study():
    assert runpy.run_path(ROOT / "scripts" / "reproduction_table.py")["markdown"]() in doc(
        "reproduction"
    )


def test_the_stored_cross_fit_bounds_are_as_tight_as_promised():
    study = mvbounds.read_study(ROOT / "sample_data" / "study.csv")
    means = study.query("weighting == 'cross_fit'").groupby("dataset")["guarantee"].mean()
    assert (means <= [0.086, 0.026, 0.165, 0.0012]).all()
