"""A saved model holds all that it decides and states, and is checked when it is opened."""

import copy
import io
import warnings
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import skops.io

import mvbounds
from mvbounds import Defer, Flag, InputError, LimitError, load_model
from mvbounds.stored import model_file
from tests.helpers import file
from tests.stored.test_model_file import saved

METHODS = ["tnd", "holdout", "cross_fit", Defer(0.4), Flag("petit", 0.5)]


@pytest.fixture(scope="module")
def result(people):
    return mvbounds.run((people.iloc[:, :-1], people.iloc[:, -1]), 3, max_depth=6, n_jobs=1)


def records_in(content):
    return skops.io.loads(content, trusted=skops.io.get_untrusted_types(data=content))


def with_records(content, stored):
    with zipfile.ZipFile(edited := io.BytesIO(skops.io.dumps(stored)), "a") as entries:
        entries.writestr("mvbounds.json", zipfile.ZipFile(file(content)).read("mvbounds.json"))
    return file(edited.getvalue())


def fields_in(value):
    """Each record's values, with the name of each field. Of several alike, only the first's."""
    if isinstance(value, dict) and "mvbounds kind" in value:
        for name, inner in value["state"].items():
            yield value["state"], name
            yield from fields_in(inner)
    elif isinstance(value, list | tuple | dict) and value:
        yield from fields_in(next(iter(value.values() if isinstance(value, dict) else value)))


def edits_of(value):
    yield from (None, "text", -1, 0.5, 10**6, (), {})
    if isinstance(value, list | tuple | np.ndarray):
        yield from (value[:-1], value[::-1])
    if isinstance(value, np.ndarray) and value.dtype.kind in "if":
        yield from (value + 0.5, value + 100, -value - 1, value[np.newaxis], value * np.nan)


@pytest.mark.parametrize("method", METHODS[3:], ids=str)
def test_a_saved_rule_keeps_its_threshold_and_limits_whatever_the_code_says(
    method, result, monkeypatch
):
    model = result.model(method)
    content, stated = saved(model), model.certificate.to_dict()
    monkeypatch.setattr("mvbounds.theory.proofs.defer.PERCENTS", (11, 100))
    monkeypatch.setattr("mvbounds.theory.bounds.band.level", lambda *_: 0.123)
    monkeypatch.setattr("mvbounds.theory.proofs.decision.upper_limit", lambda *_: 0.123)
    again = load_model(file(content))
    assert again.certificate.to_dict() == stated
    assert again.predict(result.data.X).tolist() == model.predict(result.data.X).tolist()


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("class_codes", lambda codes: codes + 1),
        ("class_codes", lambda codes: codes[::-1]),
        ("children_left", lambda children: children.astype(float)),
        ("weights", lambda weights: 2 * weights),
        ("threshold", lambda threshold: 0.123),
    ],
)
def test_an_edited_field_is_refused_when_the_file_is_opened(name, edit, result):
    stored = records_in(content := saved(result.model(Defer(0.4))))
    assert load_model(with_records(content, stored))
    values = next(values for values, field in fields_in(stored) if field == name)
    values[name] = edit(values[name])
    with pytest.raises(InputError, match="damaged"):
        load_model(with_records(content, stored))


@pytest.mark.parametrize("method", METHODS[:3])
def test_a_guarantee_below_what_the_counts_allow_is_refused(method, result):
    stored = records_in(content := saved(result.model(method)))
    stated = stored["state"]["certificate"]["state"]["guarantee"]
    stated["state"] = stated["state"] | {"value": 0.001, "status": "ok"}
    with pytest.raises(InputError, match="damaged"):
        load_model(with_records(content, stored))


@pytest.mark.slow
@pytest.mark.parametrize("method", [*METHODS, "blend"], ids=str)
def test_whatever_is_edited_the_file_is_refused_or_works(method, result, monkeypatch):
    stored = records_in(content := saved(result.model(method)))
    monkeypatch.setattr(model_file, "_trusted_content", lambda *_: copy.deepcopy(stored))
    X, refused = result.data.X[:20], 0
    parts = {"tnd": stored, "blend": stored["state"]["voters"][-1]}
    fields = list(fields_in(parts.get(method, stored["state"]["certificate"])))
    for values, name in fields:
        for edit in (*edits_of(values[name]), values[name]):  # the last puts it back
            values[name] = edit
            with warnings.catch_warnings(action="ignore"):
                try:
                    model = load_model(file(content))
                except InputError:
                    refused += 1
                    continue
                assert model.predict_proba(X).shape == (20, 2), name
                assert len(model.predict(X)) == 20 and model.certificate.statement, name
    assert refused > 4 * len(fields)


def test_a_file_that_unpacks_past_the_limit_is_refused(result, monkeypatch):
    with zipfile.ZipFile(
        padded := file(saved(result.model())), "a", zipfile.ZIP_DEFLATED
    ) as zipped:
        zipped.writestr("padding.npy", bytes(2**21))
    monkeypatch.setenv("MVBOUNDS_MAX_FILE_MIB", "1")
    assert len(padded.getvalue()) < 2**18
    with pytest.raises(LimitError):
        load_model(file(padded.getvalue()))


def test_every_field_of_a_finding_is_kept(result):
    findings = (
        mvbounds.Finding("order", "overruled", "day", "test rows", 0.1, 0.3, in_class="é"),
        mvbounds.Finding("stem", "repaired", "id", in_class=1, rows=7, parts=(0, 1)),
        mvbounds.Finding("identifier", "note", names=("a", "b"), detail="“words”"),
    )
    model = result.model()
    scope = model.certificate.scope.with_findings(findings)
    model = replace(model, certificate=replace(model.certificate, scope=scope))
    assert load_model(file(saved(model))).certificate.findings == list(findings)
