"""Every LaTeX table fits the page of an article, as pdfLaTeX itself measures it."""

import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

import mvbounds
from mvbounds.cli.commands import main
from mvbounds.exports.latex_text import ems, escape_latex
from mvbounds.paths import STORED_STUDY
from mvbounds.reporting.study_names import held_bounds
from tests.helpers import HOSTILE

pytestmark = pytest.mark.slow

GREEK = "αβγδεζηθικλμνξοπρςστυφχψω ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ άΐΏΆϵϑϕµ"
LABELS = [
    " ".join([*HOSTILE, "\\input{x} 50% ~_^# Köln 東京"]),
    GREEK,
    "W" * 300,
    "東" * 300,
    "[A rather long name] for a bound, with ρ² ≤ 1 in it",
]
RULES = [
    mvbounds.BoundRule(f"b{i}", lambda e, _: 3 * e.gibbs, label=label)
    for i, label in enumerate(LABELS)
]


@pytest.fixture
def log_of(tmp_path):
    if not shutil.which("pdflatex") and not os.environ.get("CI"):
        pytest.skip("needs pdflatex")

    def compiled(body, options=""):
        preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}\hfuzz=0pt"
        (tmp_path / "t.tex").write_text(
            f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n", "utf-8"
        )
        command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "t"]
        subprocess.run(command, cwd=tmp_path, check=True)
        return (tmp_path / "t.log").read_text("latin-1")

    return compiled


def assert_fits(log):
    assert not re.findall("Overfull.*|Float too large.*|Missing character.*", log)


@pytest.fixture(scope="module")
def stored():
    return mvbounds.read_study(STORED_STUDY)


@pytest.mark.parametrize("options", ["", "12pt"])
def test_the_default_table_is_one_piece_that_fits_a_float(stored, log_of, options):
    latex = mvbounds.study_to_latex(stored)
    assert latex.count(r"\begin{tabular") == 1
    assert re.search(r"Vote & Test error & Guarantee & FO & .* & TND & MTND \\\\", latex)
    assert int(re.search(r"\\fontsize\{(\d+)", latex)[1]) >= 8
    assert_fits(log_of(rf"\begin{{table}}\centering\caption{{Means}}{latex}\end{{table}}", options))


def test_no_figure_is_lost_among_many_columns_and_rows(stored, log_of):
    many = pd.concat([stored.assign(dataset=stored["dataset"] + f" {i}") for i in range(3)])
    bounds = held_bounds(stored)
    latex = mvbounds.study_to_latex(many, bounds=bounds)
    means = many.groupby(["dataset", "weighting"])[["test_error", "guarantee", *bounds]].min()
    assert len(re.findall(r"\d}?\$\\pm\$\d", latex)) == (means < 1).sum(axis=None)
    assert "over a page long" in latex
    assert_fits(log_of(latex))


def test_several_studies_and_the_published_means_fit(stored, log_of):
    named = {"Full bags, as the paper has them": stored, "Half": stored.assign(bag_fraction=0.5)}
    assert_fits(log_of(mvbounds.study_to_latex(named, published=True)))
    twelve = {f"{LABELS[i % 5]} {i}": stored[stored["repeat"] < 2] for i in range(12)}
    assert_fits(log_of(mvbounds.study_to_latex(twelve, weightings=["fo", "tnd"])))


def test_long_labels_and_a_single_result_fit(log_of, capsys):
    runs = [mvbounds.run("moons", 4, seed=s, validation_share=0.3, bounds=RULES) for s in (0, 1)]
    assert main(["run", "moons", "--voters", "3", "--latex", "--all"]) == 0
    tables = [
        capsys.readouterr().out,
        runs[0].to_latex(),
        runs[0].to_latex([*runs[0].weightings, mvbounds.Defer(0.1)], list(runs[0].formulas)),
        *(mvbounds.study_to_latex(mvbounds.study_from_results({n: runs})) for n in LABELS[::3]),
    ]
    assert_fits(log_of("\n".join(tables)))


def test_no_sign_is_wider_than_the_layout_reckons(log_of):
    signs = [*map(chr, range(0x21, 0x180)), *GREEK.replace(" ", ""), *"±≤∞→²₁—“…東"]
    signs = [sign for sign in signs if not sign.isspace()]
    boxes = (rf"\sbox0{{{escape_latex(s)}}}\typeout{{width \the\wd0}}" for s in signs)
    widths = re.findall(r"^width (.*)pt", log_of("\n".join([r"\footnotesize", *boxes])), re.M)
    assert [s for s, w in zip(signs, widths, strict=True) if float(w) > 8 * ems(s)] == []


def test_greek_letters_print_as_themselves():
    assert escape_latex("PAC-Bayes-λ, Ωρ²") == r"PAC-Bayes-$\lambda$, $\Omega$$\rho$$^2$"
    assert escape_latex("Αά東") == r"A$\acute{\alpha}$U+6771"
    assert "U+" not in escape_latex(GREEK)
