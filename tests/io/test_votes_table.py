import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from mvbounds import InputError, Votes, certify, read_table, read_votes, write_votes
from mvbounds.io.votes_tables import votes_csv
from mvbounds.io.writing import guard, to_csv, unguard
from tests.helpers import file, make_votes, random_votes

awkward = st.sampled_from(
    ["NA", "None", "?", "=1+1", "'=x", "-1", "+1", "@a", "1.50", "a,b", 'q"', "é", "x;=y", "7"]
)


@settings(max_examples=20)
@given(
    st.lists(awkward, min_size=2, max_size=4, unique=True),
    st.lists(awkward, min_size=3, max_size=3, unique=True),
    st.integers(0, 99),
)
def test_round_trip(classes, names, seed):
    predictions, labels, mask, spare = random_votes(seed, 60, classes=len(classes), unlabelled=4)
    spelled = np.array(classes, dtype=object)
    votes = Votes(
        spelled[predictions], spelled[labels], mask, names=names, unlabelled=spelled[spare]
    )
    back = read_votes(file(votes_csv(votes)))
    assert back.names == votes.names
    assert list(map(str, back.labels)) == list(votes.labels)
    assert back.predictions.astype(str).tolist() == votes.predictions.astype(str).tolist()
    assert certify(back).bounds == certify(votes).bounds
    assert back.scope.target == "label"


@pytest.mark.parametrize("name", ["votes.csv", "votes.csv.gz", "votes.csv.bz2"])
def test_files_round_trip(tmp_path, name):
    votes = make_votes(classes=12)
    write_votes(votes, tmp_path / name)
    np.testing.assert_array_equal(read_votes(tmp_path / name).codes, votes.codes)


@pytest.mark.parametrize(
    "save",
    [
        lambda t: t.to_csv(),  # an index, and 1.0 for 1 in the columns with gaps
        lambda t: t.to_csv(index=False, na_rep="NA", sep=";", decimal=","),
        lambda t: t.rename(columns={"label": "species"}).iloc[:, ::-1].to_csv(index=False),
        lambda t: t.to_parquet(),
        lambda t: "Validation predictions\n\n" + t.to_csv(index=False),
    ],
)
def test_tables_from_other_tools(save):
    predictions, labels, mask, _ = random_votes(scored=0.3)
    table = pd.DataFrame(np.where(mask, predictions, np.nan), columns=list("abc")).assign(
        label=labels
    )
    found, expected = (
        certify(read_votes(file(save(table)))),
        certify(Votes(predictions, labels, mask)),
    )
    assert found.guarantee.value == pytest.approx(expected.guarantee.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("voter,1,2,3,4,5\nlabel,a,b,a,b,a\nnet,a,b,b,b,a\n", "transposed"),
        ("label,a,b,a,b,a,b\nnet,a,b,b,b,a,b\ntree,a,a,a,b,a,b\n", "transposed"),
        ("label,net\n0,0.13\n1,0.97\n", "probabilities"),
        ("label,net\ncat,0.13\ndog,0.97\n", "probabilities"),
        ("label,net\ncat,Cat\ndog,Dog\n", "spelled unlike"),
        ("label,net,tree\ncat,0,cat\ndog,1,dog\n", "spelled unlike"),
        ("label,net\n0,-1\n1,1\n", "spelled unlike"),
        ("p,q,r\na,b,a\nb,b,a\n", "which column holds the true labels"),
        ("species,pre,net\na,a,\n,b,b\nb,b,a\n", "which column holds the true labels"),
        ("label,m0,label,m1\na,b,a,a\nb,b,b,a\n", "“label .2.” is a copy of the labels"),
        ("label,y_true,net\na,a,a\nb,b,a\n", "copy of the labels"),
        ("label,p,q\nNA,NA,a\na,NA,a\nb,b,NA\nNA,NA,NA\n", "“NA” is ambiguous"),
        ("label,net,remarks\na,a,checked\nb,a,checked\n", "“remarks” is spelled unlike"),
        ("label\na\nb\n", "at least one voter"),
    ],
)
def test_common_slips_are_caught(content, cause):
    with pytest.raises(InputError, match=cause):
        read_votes(file(content))


@pytest.mark.parametrize("cell", ["a", ""])
@pytest.mark.parametrize("label", ["NA", "#N/A", "?"])
def test_a_label_that_looks_missing_is_pointed_out(label, cell):
    votes = read_votes(file(f"label,p,q\na,b,{cell}\nb,b,a\n{label},a,b\na,a,a\n"))
    assert label in votes.classes
    assert any(f"Kept “{label}” as a class" in note for note in votes.notes)


@given(st.text("'=+-@\t 1a", max_size=5))
def test_the_formula_guard_is_undone_exactly(text):
    assert unguard(guard(text)) == text


def test_no_cell_of_an_export_starts_a_formula():
    frame = pd.DataFrame({"=name": ["=1+1", "@x", "-2+3", " =y", "a;=b"], "n": [-1.5, 1, 2, 3, 4]})
    rows = list(csv.reader(io.StringIO(to_csv(frame))))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "'@x", "'-2+3", "' =y", "a;=b"]
    assert rows[1][1] == "-1.5"
    assert '"a;=b"' in to_csv(frame)


def test_the_labels_are_written_under_the_heading_that_other_programs_expect():
    votes = read_votes(file("net,species,tree\na,a,b\nb,b,b\na,b,a\n"), "species")
    assert votes_csv(votes).splitlines()[:2] == ["label,net,tree", "a,a,b"]


@pytest.mark.parametrize("wrong", [{"separator": 1}, {"header": "no"}, {"sheet": []}, {"sep": ","}])
def test_a_wrong_option_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        read_votes(file("label,net\na,a\nb,a\n"), **wrong)


VOTES = "label,a,b\n" + "кот,кот,пёс\nпёс,пёс,пёс\nкот,пёс,кот\n" * 8


@pytest.mark.parametrize(
    "content",
    [
        VOTES.encode("cp1251"),
        (VOTES + "Total,16,16\n").encode(),
        ("Ten runs\n" + VOTES + "End of export\n").encode(),
    ],
)
def test_a_votes_table_gets_the_rows_and_the_notes_of_a_table(content):
    votes, table = read_votes(file(content)), read_table(file(content))
    assert (votes.labels.tolist(), len(votes.unlabelled_codes)) == (table.y.tolist(), 0)
    assert votes.notes and set(votes.notes) <= set(table.notes)


def test_stray_quotes_join_no_rows_of_votes():
    text = "id,label,a\n" + "".join(
        f"{chr(34) * (i in (5, 6))}clip {i},cat,dog\n" for i in range(9)
    )
    with pytest.raises(InputError, match="line 7 do not pair up"):
        read_votes(file(text))


@pytest.mark.parametrize(
    ("rows", "unlabelled"),
    [('"EU","EU",NA\n"NA",NA,"NA"\nNA,"EU","NA"\n', 4), ("0,0,.\n1,.a,1\n", 0)],
)
def test_the_gaps_of_r_and_stata_are_empty_cells(rows, unlabelled):
    votes = read_votes(file('"label","a","b"\n' + rows * 4))
    assert votes.mask.tolist() == [[True, False], [False, True]] * 4
    assert (len(votes.classes), len(votes.unlabelled_codes)) == (2, unlabelled)


def test_a_voter_that_says_minus_one_among_noughts_is_refused():
    with pytest.raises(InputError, match="“margin” code the classes otherwise"):
        read_votes(file("label,tree,margin\n" + "0,0,-1\n1,1,1\n0,1,1\n1,1,-1\n" * 9))
