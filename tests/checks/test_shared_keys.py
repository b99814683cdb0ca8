"""Rows that share a column's value or an identifier's stem become groups. Features do not."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mvbounds.checks.shared_keys import agrees_beyond_chance
from tests.checks.tables import examined, found, noisy, same_groups, visits
from validity.dependent_tables import stolen_cards

X, Y, PERSON = visits(100, 8)
VISIT = pd.Series(PERSON).groupby(PERSON).cumcount().to_numpy()


@pytest.mark.parametrize(
    "values", [PERSON, PERSON + 100 * Y, [f"n{i}" for i in PERSON], PERSON / 7], ids=type
)
def test_people_under_a_plain_name_are_found_by_the_trees(values):
    result = examined(X.assign(Name=values), Y)
    [finding] = result.findings
    assert (finding.kind, finding.column, finding.consequence) == ("key", "Name", "repaired")
    assert finding.new_error == pytest.approx(0.5, abs=0.12)
    assert same_groups(result.groups, PERSON)


@pytest.mark.parametrize(
    "name", ["patient_id", "patient_id_hash", "ID#", "Customer number", "USUBJID", "subject"]
)
def test_an_identifier_needs_no_trees_in_a_small_table(name):
    rng, person = np.random.default_rng(0), np.arange(96) % 24
    [finding] = examined(pd.DataFrame({"x": rng.random(96), name: person}), person % 2).findings
    assert (finding.column, finding.new_error) == (name, None)


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    ("name", "people", "consequence"),
    [
        ("patient_id", 2, "withheld"),
        ("patient_id", 6, "withheld"),
        ("MouseID", 6, "withheld"),
        ("subject", 9, "repaired"),
        ("id", 15, "repaired"),
        ("mrn", 19, "repaired"),
    ],
)
def test_a_few_named_people_are_found(name, people, consequence, as_text):
    table, _, person = visits(people, 60)
    table[name] = [f"m{i}" for i in person] if as_text else person
    [finding] = examined(table, person % 2).findings
    assert (finding.kind, finding.column, finding.consequence) == ("key", name, consequence)


@pytest.mark.parametrize("odd", [None, 99])
def test_one_blank_or_stray_id_does_not_hide_a_few_people(odd):
    table, _, person = visits(6, 100)
    ids = pd.Series([odd, *person[1:]], dtype=float)
    [finding] = examined(table.assign(patient_id=ids), person % 2).findings
    assert (finding.column, finding.consequence) == ("patient_id", "withheld")


def test_a_few_people_are_found_in_a_stem_and_by_the_trees():
    table, _, person = visits(6, 15)
    ids = [f"{300 + one}_{row}" for row, one in enumerate(person)]
    assert found(table.assign(MouseID=ids), person % 2) == [("stem", "MouseID")]
    table, _, person = visits(12, 100)
    table["x3"] = np.random.default_rng(1).normal(size=1200)
    labels = (table["x3"] > 0) ^ (person % 2 == 0)
    assert found(table.assign(MouseID=person), labels) == [("key", "MouseID")]


def test_a_few_people_count_if_they_only_sway_the_label_and_a_few_codes_do_not():
    table, _ = noisy(2000)
    code = (rng := np.random.default_rng(0)).integers(4, size=2000)
    labels = rng.random(2000) < np.array([0.1, 0.2, 0.8, 0.9])[code]
    assert found(table.assign(plan_id=code), labels) == []
    assert found(table.assign(patient_id=code), labels) == [("key", "patient_id")]


def test_a_small_count_is_a_feature_even_if_it_decides_the_label():
    table, _, years = visits(16, 60)
    assert found(table.assign(**{"education-num": years}), years % 2) == []


def test_a_key_does_not_hide_the_copies_inside_its_groups():
    table = pd.concat([X.assign(product=PERSON)] * 2, ignore_index=True)
    assert found(table, np.r_[Y, Y]) == [("copies", None), ("key", "product")]


def test_nor_if_only_three_of_the_people_have_the_rarer_class():
    rng, person = np.random.default_rng(0), np.arange(120) % 20
    assert found(pd.DataFrame({"x": rng.random(120), "subject": person}), person < 3)


def test_independent_labels_hardly_ever_agree_beyond_chance():
    rng = np.random.default_rng(0)
    draws = (
        (rng.integers(values, size=60), (rng.random(60) < share).astype(int))
        for values in (10, 30, 100)
        for share in (0.05, 0.5)
        for _ in range(100)
    )
    assert not any(agrees_beyond_chance(*draw, None) for draw in draws)


@pytest.mark.parametrize("form", ["{}_{}", "phon_R01_S{}_{}", "P{}V{}", "{}-{}.png", "img{1}_p{0}"])
def test_people_are_found_in_a_part_of_an_identifier(form):
    result = examined(X.assign(sample=list(map(form.format, PERSON, VISIT))), Y)
    assert [(f.kind, f.column) for f in result.findings] == [("stem", "sample")]
    assert same_groups(result.groups, PERSON)


def test_stems_that_repeat_by_chance_or_spell_the_class_do_not_count():
    rows, y = noisy(3000)
    stems = np.random.default_rng(0).integers(3000, size=3000)
    assert not found(rows.assign(customerID=[f"{s}-X{i}" for i, s in enumerate(stems)]), y)
    assert not found(rows.assign(file=[f"{label}_{i}" for i, label in enumerate(y)]), y)


def test_an_identifier_whose_rows_have_nothing_in_common_makes_no_groups():
    rows, y = noisy(1500)
    assert not found(rows.assign(user_id=np.arange(1500) % 150), y)


def test_people_who_each_have_every_class_are_found():
    task = np.random.default_rng(1).normal(size=len(Y))
    assert found(X.assign(task=task, subject=PERSON), (task > 0) ^ Y) == [("key", "subject")]


def test_groups_in_a_rare_class_alone_are_found_with_or_without_a_name():
    table = stolen_cards(np.random.default_rng(0))
    assert found(table.X, table.y) == [("key", "card_id")]
    unnamed = table.X.drop(columns="card_id").assign(
        k=pd.factorize(table.X["card_id"])[0] * 0.37 % 9
    )
    [finding] = examined(unnamed, table.y).findings
    assert (finding.column, finding.in_class) == ("k", "fraud")


def test_keys_are_found_in_an_index_a_wide_table_and_a_sparse_one():
    assert found(X.set_axis(pd.Index(PERSON, name="Name")), Y) == [("key", "Name")]
    noise = np.random.default_rng(0).normal(0, 0.02, (len(Y), 60))
    assert found(np.c_[np.tile(X, 20) + noise, PERSON].round(2), Y) == [("key", "60")]
    assert found(sparse.csr_matrix(np.c_[X, PERSON + 1]), Y) == [("key", "3")]


def test_one_key_does_not_hide_another():
    rows, y = noisy(800, seed=1)
    table = pd.concat(
        [X.assign(patient_id=PERSON), *[rows.set_axis([*X, "patient_id"], axis=1)] * 2]
    )
    table["patient_id"] = np.r_[PERSON, 1000 + np.arange(1600)]
    result = examined(table.reset_index(drop=True).astype({"patient_id": str}), np.r_[Y, y, y])
    assert same_groups(result.groups, np.r_[PERSON, np.tile(100 + np.arange(800), 2)])


def test_named_groups_stand_and_what_crosses_them_is_recorded():
    assert not found(X.assign(Name=PERSON), Y, PERSON // 2)
    result = examined(X.assign(Name=PERSON), Y, PERSON * 2 + VISIT % 2)
    assert [(f.column, f.consequence) for f in result.findings] == [("Name", "overruled")]
    assert same_groups(result.groups, PERSON * 2 + VISIT % 2)


@pytest.mark.parametrize("values", [24, 50, 1000])
def test_a_feature_that_determines_the_label_is_no_key(values):
    rng = np.random.default_rng(0)
    x = rng.integers(values, size=4000)
    for labels in (x > values / 2, x * 5 // values, np.sin(12 * x / values) > 0):
        assert not found(np.c_[x, rng.normal(size=(4000, 3))], labels)


def test_long_numbers_that_float32_would_merge_are_keys():
    assert same_groups(examined(X.assign(phone=4_155_550_000 + PERSON), Y).groups, PERSON)


def test_a_decimal_identifier_has_a_stem_and_a_measurement_has_none():
    assert same_groups(examined(X.assign(sample_id=PERSON + VISIT / 10), Y).groups, PERSON)
    rows, y = noisy(3000)
    assert not found(rows.assign(NO=(100 + 20 * rows["a"]).round(1)), y)


def test_a_few_repeats_among_distinct_numbers_are_tested():
    rng = np.random.default_rng(0)
    cards, (honest, _) = np.arange(90) // 5, noisy(1500)
    stolen = rng.normal(size=(18, 4))[cards] + rng.normal(0, 0.01, (90, 4))
    rows = pd.DataFrame(np.r_[stolen, honest]).assign(
        card=rng.choice(10**7, 1518, replace=False)[np.r_[cards, 18:1518]]
    )
    order = rng.permutation(1590)
    assert found(rows.take(order).reset_index(drop=True), order < 90) == [("key", "card")]
