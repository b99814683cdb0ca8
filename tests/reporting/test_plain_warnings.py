"""A message loses what to type, and keeps its finding whatever a column is called."""

import pytest

from mvbounds import Finding
from mvbounds.reporting.plain_warnings import without_flags


@pytest.mark.parametrize("name", ["patient", "No. Of visit", "a=b", "x --groups", 'a "b". C()'])
@pytest.mark.parametrize(("kind", "consequence"), [("key", "repaired"), ("order", "withheld")])
def test_the_facts_stay_and_the_flags_go(name, kind, consequence):
    finding = Finding(kind, consequence, name, seen_error=0.1, new_error=0.3)
    assert "--no-groups" in finding.warning
    assert without_flags(finding.warning) == finding.facts


def test_the_first_sentence_stays_even_with_a_flag():
    assert without_flags("Give --test once. Or use --test-share.") == "Give --test once."
