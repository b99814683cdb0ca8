"""The label is never a guess, and no header row or case is taken for the other."""

import pandas as pd
import pytest

from mvbounds import InputError, read_table, run, study
from mvbounds.cli.commands import main
from tests.helpers import INPUTS, file


@pytest.mark.parametrize(
    ("name", "guess"), [("type_first.csv", "habitat"), ("spill_columns.csv", "Unnamed: 4")]
)
def test_a_label_by_position_is_refused_until_it_is_named(name, guess):
    for read in (read_table, run, lambda path: study(path, 1)):
        with pytest.raises(InputError, match=f'target="{guess}".*--target'):
            read(INPUTS / name)
    assert read_table(INPUTS / name, guess).y.name == guess


@pytest.mark.parametrize("command", [["run"], ["study", "--repeats", "1", "--out", "study.csv"]])
def test_the_command_line_asks_for_a_label_that_only_its_position_shows(
    command, people, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    people.to_csv("people.csv", index=False)
    words = [*command, "people.csv", "--voters", "3", "--jobs", "1"]
    assert main(words) == 2
    said = capsys.readouterr()
    assert "“größe”" in said.err and "--target" in said.err
    assert (said.out, [path.name for path in tmp_path.iterdir()]) == ("", ["people.csv"])
    assert main([*words, "--target", "größe"]) == 0


@pytest.mark.parametrize(
    ("header", "likeliest", "is_refused"),
    [
        ("age,sex,kind", "kind", True),
        ("age,sex,Survived", "Survived", True),
        ("label,age,target", "target", True),
        ("age,Class,satisfaction", "Class", True),
        ("Class,age,Survived", "Survived", True),
        ("pos_x,y,defect", "y", True),
        ("age,job,y", "y", False),
        ("class,age,habitat", "class", False),
        ("default,response,class", "class", False),
        ("churn,label,result", "label", False),
    ],
)
def test_only_a_clear_name_settles_the_label(header, likeliest, is_refused):
    table = file(header + "\n" + "1,0,1\n0,1,0\n" * 5)
    if is_refused:
        with pytest.raises(InputError, match=f'target="{likeliest}"'):
            read_table(table)
    else:
        assert read_table(table).y.name == likeliest


@pytest.mark.parametrize("title", [b"", b"Messages,,,,\n"])
def test_a_header_with_blank_names_is_no_title(title):
    data = read_table(file(title + (INPUTS / "blank_names.csv").read_bytes()), "v1")
    assert data.y.tolist() == pd.read_csv(INPUTS / "blank_names.csv")["v1"].tolist()


def test_a_surveys_extra_header_rows_are_no_cases():
    data = read_table(INPUTS / "qualtrics.csv", "Q3")
    expected = pd.read_csv(INPUTS / "qualtrics.csv", skiprows=[1, 2])
    assert (len(data.y), data.classes.tolist()) == (48, ["no", "yes"])
    assert data.X["Q2"].tolist() == expected["Q2"].tolist()


def test_extra_header_rows_above_words_alone_are_no_cases():
    top = "Q1,Q2\nWhich colour?,Would you renew?\nid1,id2\n"
    data = read_table(file(top + "red,yes\nblue,no\n" * 12), "Q2")
    assert data.y.tolist() == ["yes", "no"] * 12


def test_times_are_hours():
    times = pd.to_timedelta(pd.read_csv(INPUTS / "clock.csv")["time"] + ":00")
    hours = (times / pd.Timedelta(hours=1)).tolist()
    assert read_table(INPUTS / "clock.csv").X["time"].tolist() == pytest.approx(hours)
    text = "time,class\n12:30 AM,a\n12:15 pm,b\n1:00:36 PM,a\n36:00,b\n,a\n"
    assert read_table(file(text)).X["time"].fillna(-1).tolist() == [0.5, 12.25, 13.01, 36, -1]


def test_brackets_mean_a_negative_number():
    written = pd.read_csv(INPUTS / "brackets.csv")["profit"]
    expected = [-float(cell[1:-1]) if cell[0] == "(" else float(cell) for cell in written]
    assert read_table(INPUTS / "brackets.csv").X["profit"].tolist() == expected
    text = 'profit,class\n$2.5,a\n"($1,200.50)",b\n$(3),a\n'
    assert read_table(file(text)).X["profit"].tolist() == [2.5, -1200.5, -3]


def test_a_minus_sign_may_follow_an_amount_but_not_a_grade():
    data = read_table(file("profit;grade;class\n1.200,50-;2-;a\n3,5;1-;b\n0,25-;2;a\n"))
    assert data.X["profit"].tolist() == [-1200.5, 3.5, -0.25]
    assert data.X["grade"].tolist() == ["2-", "1-", "2"]
