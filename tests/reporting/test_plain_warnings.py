"""A warning loses what to type, and keeps its finding whatever a column is called."""

import pytest

from mvbounds.datasets.given_test import asking_about
from mvbounds.datasets.probes import Probe
from mvbounds.reporting.plain_warnings import about_the_guarantee, without_keywords
from mvbounds.text import quoted


@pytest.mark.parametrize("name", ["patient", "No. Of visit", "a=b", "x --groups", 'a "b". C()'])
def test_the_question_stays_and_the_keywords_go(name):
    question = f"Will new rows come from new values of {quoted(name)}? If so, the"
    of_test_rows = asking_about(name, "They cluster.")
    start = f"They cluster. {question}"
    assert without_keywords(of_test_rows) == f"{start} hold-out bound can be false."
    assert about_the_guarantee(of_test_rows, False) == f"{start} hold-out bound can be false."
    assert about_the_guarantee(of_test_rows, True) == f"{start} guarantee can be false."
    for is_named in (True, False):
        warning = Probe(name, 0.1, 0.3).warning(False, is_named)
        assert about_the_guarantee(warning, False).endswith(f"{question} guarantee can be false.")
