"""The notebooks run from top to bottom, and the homework's answers are right."""

import ast
import json
from pathlib import Path

import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
pytestmark = pytest.mark.slow


def run_notebook(name):
    """Run each code cell and draw its last value, as Jupyter would. Give the names that it set."""
    names = {}
    for cell in json.loads((NOTEBOOKS / name).read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *body, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(body, []), name, "exec"), names)
            value = eval(compile(ast.Expression(last.value), name, "eval"), names)
            getattr(value, "_repr_html_", value.__repr__)()
    return names


def test_the_tour():
    names = run_notebook("tour.ipynb")
    assert names["certificate"].guarantee.value < names["result"].certificate().guarantee.value
    assert names["result"].test_error("fo") > 2 * names["result"].test_error("tnd")


def test_the_homework():
    names = run_notebook("homework.ipynb")
    bounds = names["solved"].bounds
    assert bounds["answer"].value == pytest.approx(bounds["tnd"].value)
    assert 30 < names["caught"]["violations"][0] < 70
