"""A second file is aligned with the first, or refused with the reason."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds import InputError, read_rows, read_table
from mvbounds.cli.commands import main

QUICK = ["--voters", "3", "--jobs", "1"]


def rows(seed, count=60):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "y": rng.integers(0, 2, count),
            "a": rng.integers(0, 2, count),
            "b": rng.uniform(10, 20, count).round(3),
            "c": rng.uniform(100, 200, count).round(3),
        }
    )


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(table, name, header=True):
    if isinstance(table, str):
        Path(name).write_text(table)
    else:
        table.to_csv(name, index=False, header=header)
    return name


def test_rows_without_a_header_may_have_all_the_columns_of_a_table_with_one():
    new, notes = read_rows(write(rows(1), "new", False), read_table(write(rows(0), "t")))
    assert new.to_dict("list") == rows(1)[["a", "b", "c"]].to_dict("list")
    assert "by their position, for “y”, “a”, “b”, “c”" in notes[-1]


@pytest.mark.parametrize(
    ("header", "target", "features"),
    [(True, "y", ["c", "b"]), (False, "column 1", ["column 4", "column 3"])],
)
def test_features_chosen_in_another_order_are_not_swapped(header, target, features):
    data = read_table(write(rows(0), "t", header), target, features=features)
    with pytest.raises(InputError, match="order is in doubt"):
        read_rows(write(rows(1)[["b", "c"]], "new", False), data)
    new, _ = read_rows(write(rows(1), "new", False), data)
    assert new.to_numpy().tolist() == rows(1)[["c", "b"]].to_numpy().tolist()


def test_a_header_beside_a_table_without_one_is_named_as_the_cause():
    data = read_table(write(rows(0), "t", False), "column 1")
    with pytest.raises(InputError, match="The table has no header"):
        read_rows(write(rows(1), "new"), data)


def test_other_columns_and_gaps_are_noted():
    new = rows(1).assign(extra=1, b=lambda t: t.b.mask(t.index < 7))
    assert read_rows(write(new, "new"), read_table(write(rows(0), "t")))[1] == [
        "Ignored “extra”, which the model does not use.",
        "Kept 7 missing values, in “b”.",
    ]


@pytest.mark.parametrize("base", [0, 1])
def test_another_index_base_is_refused_though_only_some_features_were_chosen(base):
    def lines(first):
        return "".join(
            f"{y} {first}:{a + 1} {first + 1}:{b} {first + 2}:{c}\n"
            for y, a, b, c in rows(0).itertuples(index=False)
        )

    data = read_table(write(lines(base), "t"), features=["x1", "x2"])
    with pytest.raises(InputError, match="same index base"):
        read_rows(write(lines(1 - base), "new"), data)
    assert read_rows("t", data)[0].equals(data.X)


def test_indexes_that_never_occur_are_noted():
    data = read_table(write("1 1:1 2:2 3:3\n0 1:2 2:5 3:1\n", "t"))
    new, notes = read_rows(write("1 1:4\n", "new"), data)
    assert new.to_numpy().tolist() == [[4, 0, 0]]
    assert notes == ["The indexes “2”, “3” never occur, and were read as zeros."]


def test_check_never_takes_a_feature_for_the_labels(capsys):
    write(rows(0), "t", False)
    assert main(["run", "t", "--target", "column 1", *QUICK, "--save", "m"]) == 0
    assert main(["check", "m", write(rows(1).drop(columns="y"), "new", False)]) == 2
    assert "no column “column 1”" in capsys.readouterr().err


def test_check_keeps_the_missing_labels_of_training(capsys):
    write(rows(0).assign(y=lambda t: t.y.mask(t.index < 9, -9)), "t")
    assert main(["run", "t", "--missing-labels", "-9", *QUICK, "--save", "m"]) == 0
    new = rows(1).assign(y=lambda t: t.y.mask(t.index < 13, -9))
    main(["check", "m", write(new, "new")])
    assert mvbounds.load_model("m").check(new[13:], new.y[13:]).statement in capsys.readouterr().out


def test_each_file_of_a_command_has_its_own_sheet(capsys):
    with pd.ExcelWriter("b.xlsx") as book:
        for seed, name in enumerate(["Old", "Train", "Test", "More"]):
            rows(seed, 60 + seed).to_excel(book, sheet_name=name, index=False)
    sheets = ["--sheet", "Train", "--test-sheet", "Test", "--unlabelled-sheet", "More"]
    assert (
        main(["run", "b.xlsx", "--test", "b.xlsx", "--unlabelled", "b.xlsx", *sheets, *QUICK]) == 0
    )
    said = capsys.readouterr().err
    assert "Test rows: Read the sheet “Test”" in said
    assert "Unlabelled rows: Read the sheet “More”" in said


def test_a_flag_holds_for_the_files_that_can_use_it():
    rows(0).to_excel("b.xlsx", index=False)
    rows(1).to_csv("new", sep="~", index=False)
    assert main(["run", "b.xlsx", "--test", "new", "--separator", "~", *QUICK]) == 0


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("run t --sheet x", "“sheet” cannot apply to “t”, which is CSV"),
        ("run t --test new --sheet x", "--sheet is for reading a file, and applies to none of"),
        ("run moons --test new --sheet x", "“sheet” cannot apply to “new”"),
        ("run t --test new --test-sheet x", "“sheet” cannot apply to “new”"),
        ("run t --test-sheet x", "give it as --test"),
        ("run t --unlabelled bad", "In --unlabelled “bad”: Line 62"),
        ("certify votes --test bad", "In --test “bad”: Line 62"),
    ],
)
def test_an_idle_flag_is_refused_and_an_error_names_its_file(words, reason, capsys):
    write(rows(0), "t"), write(rows(1), "new"), write(rows(0)[["y", "a"]], "votes")
    write(rows(1).to_csv(index=False) + "1,2\n", "bad")
    assert main(words.split()) == 2
    assert reason in capsys.readouterr().err


def test_test_rows_without_labels_never_give_a_feature_for_them():
    data = read_table(write(rows(0), "t", False), "column 1")
    with pytest.raises(InputError, match="lack their labels"):
        mvbounds.run(data, 3, test=write(rows(1).drop(columns="y"), "new", False))


def test_test_rows_keep_the_missing_labels_of_training_and_need_no_header():
    data = read_table(write(rows(0), "t"), missing_labels=["-9"])
    new = rows(1).assign(y=lambda t: t.y.mask(t.index < 13, -9))
    result = mvbounds.run(data, 3, test=write(new, "new", False))
    assert result.test_votes.labels.tolist() == rows(1).y[13:].tolist()
