"""The notebooks run from top to bottom, and the homework marks fairly."""

import ast
import json
from pathlib import Path

import pytest

from tests.audits.samples import shared_samples

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def samples():
    with shared_samples():
        yield


def sources(name, kind):
    cells = json.loads((NOTEBOOKS / name).read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == kind]


def run_notebook(name):
    """Run each code cell and draw its last value, as Jupyter would. Give the names that it set."""
    names = {}
    for source in sources(name, "code"):
        body = ast.parse(source).body
        last = body.pop() if isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), name, "exec"), names)
        if last:
            value = eval(compile(ast.Expression(last.value), name, "eval"), names)
            getattr(value, "_repr_html_", value.__repr__)()
    return names


def test_the_tour():
    names = run_notebook("tour.ipynb")
    assert names["certificate"].guarantee.value < names["result"].certificate().guarantee.value
    assert names["result"].test_error("fo") > 2 * names["result"].test_error("tnd")


@pytest.fixture(scope="module")
def unanswered():
    return run_notebook("homework.ipynb")


def test_the_homework_runs_to_its_end_with_no_task_done(unanswered):
    assert list(unanswered["marks"].values()) == ["not done"] * 3


def test_the_answers_get_full_marks():
    names = run_notebook("homework_answers.ipynb")
    assert list(names["marks"].values()) == [
        "right",
        "right",
        "right: caught by pairs share few rows",
    ]
    errors = {w: names["result"].test_error(w) for w in ("uniform", "fo", "tnd")}
    assert max(errors, key=errors.get) == "fo"


def test_the_homework_is_the_answers_with_the_answers_taken_out():
    for kind, blank in {"code": "NotImplementedError  #", "markdown": "Your answer"}.items():
        both = (sources(name, kind) for name in ("homework.ipynb", "homework_answers.ipynb"))
        pairs = list(zip(*both, strict=True))[1:]
        assert [blank in asked for asked, answered in pairs if asked != answered] == [True] * 3


def spoilt(names, function, old, new):
    """A function of the answers, with one slip."""
    (source,) = (s for s in sources("homework_answers.ipynb", "code") if f"def {function}(" in s)
    assert old in source
    scope = dict(names)
    exec(source.replace(old, new), scope)
    return scope[function]


@pytest.mark.parametrize(
    ("function", "old", "new", "told"),
    [
        ("tandem", "2 * evidence.kl", "evidence.kl", "check the KL term"),
        ("tandem", "2 * evidence.kl", "0", "check the KL term"),
        ("first_order", "evidence.kl", "2 * evidence.kl", "check the KL term"),
        ("first_order", "evidence.kl", "0", "check the KL term"),
        ("tandem", "pair_rows", "rows", "at uniform weights"),
        ("tandem", "math.log(", "math.log2(", "at uniform weights"),
        ("tandem", "math.sqrt(m)", "m", "at uniform weights"),
        ("tandem", "/ delta", "/ 0.05", "δ = 0.01"),
        ("tandem", "return ", "", "no value"),
        ("tandem", "evidence.tandem", "evidence.tandm", "AttributeError"),
    ],
)
def test_a_typical_slip_is_marked_wrong(unanswered, function, old, new, told):
    formula = spoilt(unanswered, function, old, new)
    bound = "tnd" if function == "tandem" else "fo"
    verdict = unanswered["mark"](unanswered["compare"], formula, bound)
    assert verdict.startswith("wrong")
    assert told in verdict


@pytest.mark.parametrize(("old", "new"), [("2 * evidence.kl", "evidence.kl"), ("return ", "")])
def test_a_slip_that_the_audit_misses_or_a_crash_does_not_count_as_breaking(unanswered, old, new):
    formula = spoilt(unanswered, "tandem", old, new)
    assert unanswered["mark"](unanswered["caught"], formula).startswith("wrong")
