"""A text file that is valid is read as CSV says, under the header that holds the known names."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from mvbounds import InputError, LimitError, read_rows, read_table, read_votes, run
from mvbounds.exports.predictions import predictions_file
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.later_frames import typed_rows
from mvbounds.theory.votes.decision_rule import MAJORITY
from tests.helpers import file, workbook

COUNT = 48
RNG = np.random.default_rng(0)
SIZE = RNG.uniform(1, 9, COUNT).round(2).tolist()
ANSWER = RNG.choice(["no", "yes"], COUNT).tolist()
PIECES = ["Late again.", ",", ", ", ";", "\t", " ", '"', "\\", "\n", "5", "it's", "x,y,z"]


def comments(cell):
    table = pd.DataFrame({"size": SIZE, "comment": ["slow", "fine"] * 24, "label": ANSWER})
    table.loc[7, "comment"] = cell
    return table


def test_a_quoted_cell_may_look_like_rows_and_the_note_shows_where():
    table = comments("Late again.\nNo bag, no call, nothing.\nStill waiting")
    data = read_table(file(table.to_csv(index=False)))
    assert (data.X["comment"].tolist(), data.y.tolist()) == (table["comment"].tolist(), ANSWER)
    assert "Kept 2 line breaks inside 1 quoted cell, first on line 9: “Late again" in data.notes[0]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_text_that_pandas_writes_comes_back(cells, separator, quoting):
    table = comments("ok")
    table.loc[3 : len(cells) + 2, "comment"] = cells
    text = table.to_csv(index=False, sep=separator, quoting=quoting)
    read = read_sheet(file(text), ReadOptions()).columns
    assert read["comment"].str.strip().tolist() == [cell.strip() for cell in table["comment"]]
    assert read["label"].tolist() == ANSWER


def test_a_cell_may_be_as_long_as_a_book():
    table = comments("A long, long story. " * 20_000 + "The end.")
    assert read_table(file(table.to_csv(index=False))).X["comment"][7] == table["comment"][7]


def test_apostrophes_are_quotes_only_if_all_of_them_are():
    table = comments("'fine'").replace("slow", "it's slow")
    assert read_table(file(table.to_csv(index=False))).X["comment"][7] == "'fine'"


def test_line_breaks_in_cells_do_not_count_as_rows(monkeypatch):
    text = comments("line\n" * 300 + "end").to_csv(index=False)
    monkeypatch.setenv("MVBOUNDS_MAX_CELLS", str(3 * COUNT))
    assert len(read_table(file(text)).y) == COUNT
    with pytest.raises(LimitError, match="49 × 3"):
        read_table(file(text + '1,5" disk,no\n'))


def regions(quote, gap):
    words = {"NA": f"{quote}NA{quote}", "EU": f"{quote}EU{quote}", "": gap}
    rows = (
        f"{words[region]},{size},{quote}{'yes' if region == 'NA' else 'no'}{quote}\n"
        for region, size in zip(["NA", "EU", ""] * 16, SIZE, strict=True)
    )
    return ",".join(f"{quote}{n}{quote}" for n in ("region", "z", "label")) + "\n" + "".join(rows)


@pytest.mark.parametrize("text", [regions('"', "NA"), regions('"', '""'), regions("", "")])
def test_na_is_a_category_where_gaps_are_written_otherwise(text):
    data = read_table(file(text))
    expected = ["NA", "EU", "a gap"] * 16
    assert data.X["region"].astype(object).fillna("a gap").tolist() == expected
    for later in (regions('"', "NA"), regions("", "")):
        rows = read_rows(file(later), data)[0]
        assert rows["region"].astype(object).fillna("a gap").tolist() == expected
    [doubt] = typed_rows(ColumnLayout.of(data), pd.read_csv(file(text)))[1]
    assert (doubt.consequence, "keep_default_na=False" in doubt.detail) == ("withheld", True)


def test_na_is_a_gap_where_it_is_the_only_sign_for_one():
    assert read_table(file(regions("", "NA"))).X["region"].isna().sum() == 32


def test_a_class_that_needs_quotes_does_not_make_na_a_gap():
    table = pd.DataFrame({"size": SIZE, "label": ["Asia, East", "NA"] * 24})
    assert read_table(file(table.to_csv(index=False))).y.tolist() == table["label"].tolist()


def saved(rows, as_workbook):
    if as_workbook:
        return file(workbook(data=[[cell or None for cell in row] for row in rows]))
    return file("".join(",".join(map(str, row)) + "\n" for row in rows))


def survey(with_id):
    ways = [["Online", ""], ["", "By phone"]]
    rows = [
        ["Id", "Visits", "How did you book?", "", "Would you return?"],
        ["", "Open answer", "Online", "By phone", "Choice"],
        *([1001 + i, 1 + i % 7, *ways[i % 2], ANSWER[i]] for i in range(COUNT)),
    ]
    return [row if with_id else row[1:] for row in rows]


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize("with_id", [False, True])
def test_the_header_is_the_line_that_holds_the_target(with_id, as_workbook):
    data = read_table(saved(survey(with_id), as_workbook), "would you return?")
    assert (data.y.tolist(), data.X["Visits"].tolist()[:3]) == (ANSWER, [1, 2, 3])
    assert any("second header row, “Open answer" in note for note in data.notes)
    assert len(read_rows(saved(survey(with_id), as_workbook), data)[0]) == COUNT


def test_a_second_header_is_no_case_before_the_target_is_chosen():
    assert read_sheet(saved(survey(True), False), ReadOptions()).n_rows == COUNT


def test_predictions_stand_beside_their_rows_under_a_second_header():
    data = read_table(saved(survey(False), False), "Would you return?")

    def decide(rows):
        return MAJORITY.decide(np.eye(2)[(rows["Visits"] > 3).astype(int)])

    source, layout = saved(survey(False), False), ColumnLayout.of(data)
    made = predictions_file(source, layout, ["few", "many"], MAJORITY, decide)
    back = pd.read_csv(io.BytesIO(made.content), skiprows=[1])
    assert back["prediction"].tolist() == ["many" if n > 3 else "few" for n in back["Visits"]]


@pytest.mark.parametrize("as_workbook", [False, True])
def test_one_name_is_a_header_if_it_is_the_target_or_the_user_says_so(as_workbook):
    rows = [["grade", "", ""], *zip(ANSWER, SIZE, SIZE[::-1], strict=True)]
    assert read_table(saved(rows, as_workbook), "grade").y.tolist() == ANSWER
    sheet = read_sheet(saved(rows, as_workbook), ReadOptions(header=True))
    assert sheet.columns["grade"].tolist() == ANSWER
    assert read_table(saved(rows, as_workbook), "column 1").y.tolist() == ANSWER


def test_a_title_that_is_the_targets_name_is_no_header():
    data = read_table(file("label,,\n" + comments("ok").to_csv(index=False)), "label")
    assert data.feature_names == ["size", "comment"]


@pytest.mark.parametrize("target", [ANSWER[0], str(SIZE[0])])
def test_a_value_that_is_given_as_the_target_makes_no_header(target):
    with pytest.raises(InputError, match="There is no column"):
        read_table(file(comments("ok").to_csv(index=False, header=False)), target)


def test_a_votes_table_gets_the_header_that_holds_its_target():
    rows = [["truth", "", ""], *zip(ANSWER, ANSWER[::-1], ANSWER[1:] + ANSWER[:1], strict=True)]
    assert read_votes(saved(rows, False), "truth").labels.tolist() == ANSWER


@pytest.mark.parametrize(
    ("trained", "tested"),
    [
        ("{:04}", "{}"),
        ("{}", "{:06}"),
        ("{:04}", "{}.0"),
        ("{}", "'{:04}"),
        ("P {}", "p  {}"),
        ("{}000", "{},000"),
        ("{}", "{}.000"),
    ],
)
def test_a_group_is_the_same_however_a_spreadsheet_writes_it(trained, tested):
    def table(form, seed):
        size = np.random.default_rng(seed).normal(size=COUNT)
        patients = [form.format(i // 2) for i in range(COUNT)]
        return file(pd.DataFrame({"size": size, "patient": patients, "y": ANSWER}).to_csv())

    with pytest.raises(InputError, match="Every group of the test rows is among the training"):
        run(read_table(table(trained, 1), groups="patient"), 3, test=table(tested, 2))


def test_a_total_among_unlabelled_rows_is_pointed_out():
    data = read_table(file(comments("ok").to_csv(index=False)))
    notes = read_rows(file("comment,size\nslow,1.5\nfine,2\nTotal,3.5\n"), data)[1]
    assert "The last row, “Total”, may be a total" in notes[-1]


@pytest.mark.parametrize(
    ("trained", "tested"), [("2024-03-{:02}", "{:02}/03/2024"), ("10{:02}", "1.0{:02}")]
)
def test_groups_in_another_format_never_pass_for_new_ones(trained, tested):
    def table(form):
        days = [form.format(1 + i // 2) for i in range(COUNT)]
        return file(
            pd.DataFrame({"size": RNG.normal(size=COUNT), "day": days, "y": ANSWER}).to_csv()
        )

    with pytest.raises(InputError, match="Write both the same way"):
        run(read_table(table(trained), groups="day"), 3, test=table(tested))


@pytest.mark.parametrize("first", ["A7,,,West,yes", "A7,n.d.,n.d.,North,yes"])
def test_a_first_case_without_numbers_is_no_header(first):
    rows = "".join(f"B{i},{size},{i % 5},North,{ANSWER[i]}\n" for i, size in enumerate(SIZE))
    assert len(read_table(file(f"id,size,dose,site,label\n{first}\n{rows}")).y) == COUNT + 1


@pytest.mark.parametrize("name", ["text", "Message text"])
@pytest.mark.parametrize("form", ["word{} more", "late {}, again", "late {}; again", "w {} x 9"])
@pytest.mark.parametrize("is_typed", [False, True])
def test_one_column_under_its_name_is_never_split(name, form, is_typed):
    texts = [form.format(i) for i in range(COUNT)]
    text = (
        "\n".join([name, *texts]) if is_typed else pd.Series(texts, name=name).to_csv(index=False)
    )
    layout = ColumnLayout((), (), texts={name: ()})

    def decide(rows):
        assert rows[name].tolist() == texts
        return MAJORITY.decide(np.ones((COUNT, 2)))

    made = predictions_file(file(text), layout, ["a", "b"], MAJORITY, decide)
    assert read_sheet(file(made.content), ReadOptions()).columns[name].tolist() == texts


def test_a_title_of_one_cell_that_is_the_targets_name_is_no_header():
    assert (
        read_table(file("label\n" + comments("ok").to_csv(index=False)), "label").y.tolist()
        == ANSWER
    )
