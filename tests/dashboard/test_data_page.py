import io
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mvbounds
from tests.dashboard.test_pages import (
    LABEL,
    charts,
    confirm,
    counts,
    csv,
    go,
    size,
    upload,
    visit,
    widget,
    words,
)
from tests.helpers import INPUTS, file, sentence, workbook

pytestmark = pytest.mark.slow


def dropped(app):
    """The names in the notice of what went with the earlier file."""
    notices = (each.value for each in app.warning if each.value.startswith("Dropped"))
    return re.findall("“(.*?)”", " ".join(notices).replace("\\", ""))


def target(app):
    return widget(app.selectbox, LABEL).value


def test_no_guarantee_shows_for_a_guessed_label():
    app = upload(visit("data"), (INPUTS / "survived.csv").read_bytes(), confirms=False)
    assert "“Survived”" in words(app)
    for page in ("bounds", "tighten", "export", "errors"):
        assert ("% confidence" in words(go(app, page)), charts(app)) == (False, 0)
    widget(go(app, "data").selectbox, LABEL).select("Survived").run()
    assert "“Survived”" in words(go(app, "bounds"))


def test_a_label_that_the_format_declares_needs_no_click():
    app = upload(visit("data"), (INPUTS / "arff_outcome.arff").read_bytes(), confirms=False)
    assert charts(go(app, "bounds"))


def test_choices_survive_a_corrected_upload_another_sheet_and_another_date_order(people):
    app = upload(visit("data"), workbook(a=people, b=people[:400], c=people.iloc[:, :2]), "t.xlsx")
    widget(app.selectbox, LABEL).select("town").run()
    widget(app.multiselect, "Use only these columns").select("height").select("größe").run()
    widget(app.selectbox, "Date order").select("Day first").run()
    assert (size(app), target(app)) == ([600, 2], "town")
    widget(app.selectbox, "Sheet").select("c").run()
    assert "“town”, “größe”" in words(app)
    assert not charts(go(app, "bounds"))
    widget(go(app, "data").selectbox, "Sheet").select("b").run()
    assert (size(app), target(app)) == ([400, 2], "town")
    upload(app, workbook(a=people, b=people[:300]), "t (1).xlsx", confirms=False)
    assert (size(app), target(app)) == ([300, 2], "town")
    assert "sheet='b', day_first=True, target='town', features=(" in go(app, "export").code[0].value


def test_groups_that_a_corrected_file_lacks_are_not_dropped_in_silence(people):
    app = upload(visit("data"), csv(people.assign(who=people.index // 3).iloc[:, ::-1]))
    widget(app.selectbox, LABEL).select("größe").run()
    widget(app.selectbox, "Groups").select("who").run()
    upload(app, csv(people), confirms=False)
    assert "“who”" in words(app)
    assert not charts(go(app, "bounds"))
    assert size(confirm(go(app, "data"))) == [600, 3]


def test_every_column_is_listed_with_its_use(people):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 30))).add_prefix("x")
    app = upload(visit("data"), csv(wide.assign(id=range(600)).join(people)))
    roles = app.dataframe[1].value.set_index("Column")
    assert roles["Used as"].value_counts().to_dict() == {
        "Feature: numbers": 32,
        "Feature: categories": 1,
        "Left out": 1,
        "Label": 1,
    }
    assert roles.loc["income", "Missing"] == people["income"].isna().sum()


def test_the_sample_file_leads_to_a_guarantee():
    app = confirm(widget(visit("data").button, "Try a sample file").click().run())
    assert counts(go(app, "bounds"), "training rows") == [2400]


def test_a_given_test_file_is_used_and_its_script_runs(people, tmp_path, monkeypatch):
    train, test = csv(people[:400]), workbook(other=people[:30], new=people[400:].iloc[:, ::-1])
    app = upload(upload(visit("data"), train), test, "test.xlsx", position=1)
    assert ("“test.xlsx”" in words(app), "separate ones" in words(app)) == (True, True)
    widget(app.selectbox, "Sheet").select("new").run()
    expected = mvbounds.run(
        mvbounds.read_table(file(train), "größe"),
        15,
        test=mvbounds.read_table(file(csv(people[400:])), "größe"),
    )
    assert counts(go(app, "bounds"), "training rows", "test rows") == [400, 200]
    assert sentence(expected) in words(app)
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_bytes(train)
    Path("test.xlsx").write_bytes(test)
    Path("rebuild.py").write_text(go(app, "export").code[0].value, "utf-8")
    assert runpy.run_path("rebuild.py")["result"].test_error() == expected.test_error()


@pytest.mark.parametrize("position", [1, 2])
def test_a_bad_second_file_is_named_and_goes_with_its_table(people, position):
    app = upload(upload(visit("data"), csv(people)), b"a,b\n1,2\n3,4", "odd.csv", position)
    assert (charts(go(app, "bounds")), "“odd.csv”" in words(app)) == (0, True)
    upload(go(app, "data"), csv(people.iloc[:, 1:]), "other.csv")
    assert dropped(app) == ["odd.csv"]
    assert charts(go(app, "bounds"))


def test_rows_to_predict_go_with_their_table(people):
    app = upload(go(upload(visit("data"), csv(people)), "export"), b"a,b\n1,2\n3,4", "odd.csv")
    assert "“odd.csv”" in words(app)
    go(app, "data").button("remove_table").click().run()
    assert dropped(app) == ["odd.csv"]
    assert "odd.csv" not in words(go(upload(app, csv(people)), "export"))


def test_a_corrected_table_keeps_its_test_file_label_and_groups(people):
    table = people.assign(who=people.index // 2).iloc[:, ::-1]
    app = upload(visit("data", voters="3"), csv(table[:400]), confirms=False)
    widget(app.selectbox, LABEL).select("größe").run()
    widget(app.selectbox, "Groups").select("who").run()
    upload(app, csv(table[400:]), "test.csv", position=1)
    upload(app, csv(table[:380]), "mine (1).csv", confirms=False)
    assert size(app) == [380, 190, 3]
    assert ("Using test.csv" in words(app), "Dropped" in words(app)) == (True, False)
    upload(app, csv(people), "another.csv", confirms=False)
    assert dropped(app) == ["test.csv", "größe", "who"]
    assert dropped(confirm(app)) == ["test.csv", "who"]


def test_the_encoding_is_picked_by_its_preview_and_holds_for_later_files():
    def table(start):
        rows = (f"{start + i / 7},{['北京', '上海'][i % 2]},{'否是'[i % 2]}\n" for i in range(60))
        return "年龄,城市,续约\n" + "".join(rows)

    app = upload(visit("data", voters="3"), table(0).encode("gbk"), confirms=False)
    question = widget(app.radio, "Which of these reads right?")
    assert any(option.startswith("“年龄,城市,续约” Simplified") for option in question.options)
    confirm(question.set_value("Simplified Chinese (gb18030)").run())
    assert ("“否”, “是”" in words(app), "garbled" in words(app)) == (True, False)
    upload(go(app, "export"), table(0.01).encode("gbk"), "new.csv")
    assert (len(app.radio), set(app.dataframe[0].value["prediction"])) == (0, {"否", "是"})
    upload(go(app, "data"), table(0).encode(), confirms=False)
    assert "“否”, “是”" in words(app)
    assert "gb18030" in app.warning[0].value


def test_sparse_rows_reach_every_page():
    rng = np.random.default_rng(0)
    lines = (f"{i % 2} {1 + i % 2}:1 {rng.integers(3, 30_000)}:1\n" for i in range(200))
    app = upload(visit("data", voters="3"), "".join(lines).encode(), "wide.svm", confirms=False)
    assert "200 rows" in words(app)
    for page in ("bounds", "errors", "tighten", "export"):
        assert not go(app, page).error


def test_networks_outputs_and_their_labels_can_be_uploaded():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=500)
    logits = rng.normal(size=(4, 500, 3)) + 2 * np.eye(3)[labels]
    np.save(outputs := io.BytesIO(), logits)
    np.save(truth := io.BytesIO(), labels)
    app = upload(visit("data", have="Predictions"), outputs.getvalue(), "logits.npy")
    assert app.error
    upload(app, truth.getvalue(), "y.npy", position=1)
    expected = mvbounds.result_from_votes(mvbounds.Votes(logits.argmax(axis=2).T, labels))
    assert sentence(expected) in words(go(app, "bounds"))
    assert "labels='y.npy'" in go(app, "export").code[0].value
    np.save(fewer := io.BytesIO(), logits[:3])
    assert counts(upload(go(app, "data"), fewer.getvalue(), "logits.npy"), "voters") == [3]
    assert dropped(upload(app, fewer.getvalue(), "other.npy")) == ["y.npy"]


def test_options_for_another_format_go_and_the_other_choices_stay(people):
    app = upload(visit("data"), workbook(a=people, b=people[:400]), "t.xlsx")
    assert "Separator" not in [box.label for box in app.selectbox]
    widget(app.selectbox, LABEL).select("town").run()
    widget(app.selectbox, "Sheet").select("b").run()
    upload(app, csv(people[:300]), "t.csv", confirms=False)
    assert ("300 rows" in words(app), target(app)) == (True, "town")
    assert "sheet=" not in go(app, "export").code[0].value


def test_a_label_of_unsaved_formulas_is_refused_and_not_offered_for_confirmation(people):
    app = upload(visit("data"), workbook(a=people.assign(flag="=A2>1")), "t.xlsx", confirms=False)
    assert "formulas" in words(app)
    assert "likelier" not in words(app)


def test_a_left_out_column_stays_out_after_a_turn_as_the_label(people):
    app = upload(visit("data", voters="3"), csv(people))
    [columns] = [group for group in app.button_group if group.label.startswith("Columns in use")]
    columns.set_value(["height", "income"]).run()
    for label in ("town", "größe"):
        widget(app.selectbox, LABEL).select(label).run()
    assert (size(app), "by your choice: “town”" in words(app)) == ([600, 2], True)
