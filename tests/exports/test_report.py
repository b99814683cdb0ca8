"""Every certificate has a report, whose first page is in plain words."""

import gzip
import pickle
import re
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import mvbounds
from mvbounds.exports.report_run import report_html
from mvbounds.text import percent

FIXTURES = Path(__file__).parents[1] / "fixtures"
JARGON = re.compile(r"δ|PAC|TND|[Vv]acuous|[Oo]ut-of-bag|Hold-out|Cross-fit|None|nan\b|_")
X = np.random.default_rng(0).normal(size=(600, 2))
Y = np.where(X[:, 0] > 0.5, "<img src=x>", "b & c")


def words(page):
    """The text of the first page and of the appendix."""
    body = re.sub(r"<script.*?</script>", "", page.partition("</head>")[2], flags=re.S)
    assert "<img" not in body
    return [unescape(re.sub(r"<[^>]*>", " ", part)) for part in body.split("<aside>")]


def reported(certificate, folder):
    certificate.report(folder / "report.html")
    return words((folder / "report.html").read_text("utf-8"))


def of_a_model(method=None):
    model = GaussianNB().fit(X[:200], Y[:200])
    return mvbounds.certify_model(model, X[200:], Y[200:], method=method)


def of_votes():
    said = [np.where(X[:, 0] > cut, "<img src=x>", "b & c") for cut in (0.4, 0.5, 0.7)]
    return mvbounds.certify(mvbounds.Votes(np.column_stack(said), Y, names=["<img a>", "b", "c"]))


CERTIFICATES = {
    "a model that defers": lambda: of_a_model(mvbounds.Defer(0.05)),
    "a model that flags": lambda: of_a_model(mvbounds.Flag("<img src=x>", 0.2)),
    "votes": of_votes,
    "the cross-fit vote": lambda: (
        mvbounds.CrossFitClassifier(GaussianNB(), random_state=0).fit(X, Y).certificate_
    ),
    "a loaded model": lambda: mvbounds.load_model(FIXTURES / "model-2" / "tnd.skops").certificate,
}


@pytest.mark.filterwarnings("ignore::mvbounds.exceptions.GuaranteeWarning")
@pytest.mark.parametrize("name", CERTIFICATES)
def test_every_certificate_has_one(name, tmp_path):
    certificate = CERTIFICATES[name]()
    first, appendix = reported(certificate, tmp_path)
    for part in (*certificate.statement.split(". "), *map(str, certificate.classes)):
        assert part in first
    for warning in certificate.warnings:
        assert warning in appendix
        assert warning.partition(". ")[0] in first
    assert not JARGON.search(first)
    assert certificate.statement in appendix
    assert ("Every threshold" in appendix) == certificate.is_on_a_curve


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("name", ["vote-default-array", "cross-fit-default-array"])
def test_a_pickle_without_counts_by_class_has_one(name, tmp_path):
    stored = (FIXTURES / "release-1.0" / f"{name}.pickle.gz").read_bytes()
    certificate = pickle.loads(gzip.decompress(stored)).certificate_
    first, appendix = reported(certificate, tmp_path)
    assert "no class has a limit" in first
    assert "Measured" not in first
    assert certificate.statement in appendix


def test_the_bars_show_the_measured_error_and_the_baseline(tmp_path):
    wrong = np.mean(GaussianNB().fit(X[:200], Y[:200]).predict(X[200:]) != Y[200:])
    first, _ = reported(of_a_model(), tmp_path)
    assert re.search(rf"Measured on 400 cases\s+{percent(wrong)}", first)
    assert re.search(rf"commonest class\s+{percent(np.mean(Y[200:] != 'b & c'))}", first)


def test_with_many_classes_the_first_page_has_the_worst_and_the_appendix_all(tmp_path):
    counts = 100 * np.eye(40, dtype=int)
    counts[:, 0] += np.arange(40)
    names = np.array([f"kind{i:02}" for i in range(40)])
    first, appendix = reported(mvbounds.HoldOutCertificate(counts, names, 0.05), tmp_path)
    assert set(re.findall(r"kind\d+", first)) == set(names[12:])
    assert set(re.findall(r"kind\d+", appendix)) == set(names)


def test_a_vacuous_guarantee_is_said_plainly(tmp_path):
    all_wrong = mvbounds.HoldOutCertificate(np.array([[0, 3], [3, 0]]), np.array([0, 1]), 0.05)
    first, _ = reported(all_wrong, tmp_path)
    assert "guarantee nothing" in first
    assert not JARGON.search(first)


@pytest.mark.filterwarnings("ignore::mvbounds.exceptions.GuaranteeWarning")
def test_the_first_page_has_each_warning_and_the_appendix_what_to_type(tmp_path):
    twice = np.r_[200:600, 200:600]
    certificate = mvbounds.certify_model(GaussianNB().fit(X[:200], Y[:200]), X[twice], Y[twice])
    first, appendix = reported(certificate, tmp_path)
    [finding] = certificate.findings
    assert (finding.kind, finding.consequence, certificate.n_rows) == ("copies", "repaired", 400)
    assert finding.facts in first
    assert finding.warning in appendix
    assert not re.search("groups=|--", first)


def test_a_missed_target_comes_straight_after_the_guarantee(tmp_path):
    first, _ = reported(of_a_model(mvbounds.Defer(0.001)), tmp_path)
    assert first.count("out of reach") == 1
    assert first.index("out of reach") < first.index("What it is about")


def test_a_run_has_its_settings_in_words(moons):
    first, appendix = words(report_html(moons, "tnd"))
    assert re.search(rf"test cases\s+{percent(moons.test_error())}", first)
    assert re.search(r"Depth of a tree\s+Unlimited", appendix)
    assert not re.search(r"None|max_depth", appendix)


@pytest.mark.parametrize("has_families", [False, True])
def test_the_heatmap_is_drawn_only_if_it_shows_more_than_chance(has_families):
    rng = np.random.default_rng(0)
    labels, wrong = rng.integers(2, size=2000), rng.random((2000, 8)) < 0.1
    if has_families:
        wrong[:, :4] |= rng.random((2000, 1)) < 0.1
    result = mvbounds.result_from_votes(mvbounds.Votes(labels[:, None] ^ wrong, labels))
    assert ("Which voters err together" in words(report_html(result, "tnd"))[1]) == has_families


def test_a_report_needs_a_path():
    with pytest.raises(mvbounds.InputError, match="needs a path"):
        of_a_model().report(3)
