import re

from scripts.browser_harness import ROOT


def test_benchmarks_and_scripts_import_nothing_from_the_tests():
    files = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("scripts/*.py")]
    importing = re.compile(r"^\s*(from|import) tests\b", re.MULTILINE)
    assert files
    assert [file.name for file in files if importing.search(file.read_text("utf-8"))] == []
