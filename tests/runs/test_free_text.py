"""Free text reaches the blended vote by every way in, and nothing else changes."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import mvbounds
from mvbounds import Flag, GuaranteeWarning, InputError
from mvbounds.checks.free_text import is_free_text
from mvbounds.cli.commands import main
from tests.runs.test_blend import again

WORDS = [f"{first}{second}" for first in ("pa", "lo", "mé", "ti") for second in "bcdfghklmnprst"]


def messages(rows, seed):
    """Only the message tells the label."""
    rng = np.random.default_rng(seed)
    label = rng.choice(["calm", "urgent"], rows, p=[0.7, 0.3])
    telling = np.where((label == "urgent") ^ (rng.random(rows) < 0.03), "Fire,", "thanks")
    texts = [" ".join(rng.permutation([word, *rng.choice(WORDS, 7)])) for word in telling]
    age = rng.normal(40, 9, rows).round(2)
    return pd.DataFrame({"message": texts, "age": age, "label": label})


def of(table, **options):
    return mvbounds.run((table.drop(columns="label"), table["label"]), 5, **options)


@pytest.mark.parametrize(
    ("value", "is_text"),
    [
        ("please call me back about order {}", True),
        ("PLEASE CALL ME BACK ABOUT ORDER {}", True),
        ("das ist gut {}", True),
        ("Braund{}, Mr. Owen Harris", False),
        ("{} High Street, Springfield, IL", False),
        ("someone{}@example.com", False),
        ("{} 17 23 42 19 88 7", False),
    ],
)
def test_sentences_are_text_and_names_are_not(value, is_text):
    assert is_free_text("field", pd.Series([value.format(i) for i in range(50)])) == is_text


def test_a_few_long_answers_are_categories():
    answers = [f"I agree with this to the degree {i % 25}" for i in range(500)]
    assert not is_free_text("answer", pd.Series(answers))


@pytest.mark.parametrize("columns", [["message"], ["message", "age"], ["id", "message"]], ids=str)
def test_the_blend_learns_from_it(columns):
    table, new = messages(1000, 0).assign(id=np.arange(1000)), messages(2000, 1)
    result = of(table[[*columns, "label"]])
    assert result.data.feature_names == [name for name in columns if name != "id"]
    model = again(result.model("tightest"))
    assert (model.predict(new) != new["label"]).mean() < model.certificate.guarantee.value < 0.08
    assert not model.check(new, new["label"]).contradicted
    with pytest.raises(InputError, match="lack the feature columns “message”"):
        model.predict(new.drop(columns="message"))


def test_the_papers_vote_neither_reads_nor_stores_it():
    table = messages(400, 2)
    result, without = of(table), of(table.drop(columns="message"))
    assert (result.votes.codes == without.votes.codes).all()
    model = again(result.model())
    assert model.predict(table[["age"]]).tolist() == without.model().predict(table).tolist()
    assert "thanks" not in stored_text(model)


def stored_text(model):
    model.save(file := io.BytesIO())
    return zipfile.ZipFile(file).read("schema.json").decode()


def test_the_vocabulary_has_no_word_of_one_row_or_of_counted_rows_alone():
    table = messages(400, 3)
    counted = of(table).held_out("blend")
    table.loc[counted, "message"] += " heldout"
    table.loc[table.index.difference(counted)[0], "message"] += " secret"
    stored = stored_text(of(table).model("blend"))
    assert ("thanks" in stored, "heldout" in stored, "secret" in stored) == (True, False, False)


def test_another_text_gives_another_digest():
    table = messages(100, 4)
    other = table.assign(message=table["message"][::-1].to_numpy())
    assert of(table).data.digest != of(other).data.digest


@pytest.mark.parametrize("columns", [["message"], ["message", "age"]], ids=str)
@pytest.mark.parametrize("copied", [40, 600])
def test_copied_messages_stay_together_and_stay_a_feature(columns, copied):
    table = messages(600, 5)
    table["label"] = np.random.default_rng(0).permutation(table["label"])
    table = pd.concat([table, table[:copied].assign(age=table["age"][::-1].to_numpy()[:copied])])
    with pytest.warns(GuaranteeWarning):
        result = of(table[[*columns, "label"]].sample(frac=1, random_state=0, ignore_index=True))
    assert result.data.groups.nunique() == 600
    assert result.data.text_names == ("message",)


def test_rows_without_a_message_withhold_nothing():
    table = messages(600, 5)
    table = pd.concat([table, table[:200].assign(age=table["age"] + 0.001)], ignore_index=True)
    table.loc[300:450, "message"] = None
    with pytest.warns(GuaranteeWarning):
        result = of(table.sample(frac=1, random_state=0, ignore_index=True))
    assert result.data.groups.nunique() == 600
    assert result.certificate("blend").guarantee.value < 0.25


@pytest.mark.parametrize("columns", [["message"], ["message", "age"]], ids=str)
def test_test_rows_bring_their_text_and_may_not_be_the_training_rows(columns):
    table, test = messages(500, 6)[[*columns, "label"]], messages(300, 7)
    result = of(table, test=(test, test["label"]))
    assert result.test_error("blend") < 0.08
    assert (result.model("blend").predict(test) != test["label"]).mean() == result.test_error(
        "blend"
    )
    with pytest.raises(InputError, match="must be separate"):
        of(table, test=(table, table["label"]))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_from_a_file_to_predictions(suffix, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    form, table, new = suffix.replace("xlsx", "excel"), messages(600, 8), messages(200, 9)
    table.loc[::9, "message"] = new.loc[::9, "message"] = None
    for name, rows in (("table", table), ("new", new)):
        getattr(rows, f"to_{form}")(f"{name}.{suffix}", index=False)
    rule = ["--flag", "urgent", "--max-missed", "0.3"]
    assert main(["run", f"table.{suffix}", "--voters", "5", *rule, "--save", "m.skops"]) == 0
    assert "holds a vocabulary" in capsys.readouterr().err
    assert main(["predict", "m.skops", f"new.{suffix}", "--out", f"out.{suffix}"]) == 0
    expected = of(table).model(Flag("urgent", 0.3)).predict(new)
    assert getattr(pd, f"read_{form}")(f"out.{suffix}")["prediction"].tolist() == expected.tolist()
    assert main(["check", "m.skops", f"new.{suffix}"]) == 0


@pytest.mark.parametrize("change", ["{text}{marks}", "{text} http://t.co/x{row}", "{start} {text}"])
def test_near_copies_stay_together(change):
    table = messages(300, 10).drop(columns="age")
    table["label"] = np.random.default_rng(0).permutation(table["label"])
    table = pd.concat([table] * 4, ignore_index=True)
    starts = ["", "RE:", "FW:", "CORRECTED -"]
    table["message"] = [
        change.format(text=text, row=i, marks="!" * (i // 300), start=starts[i // 300])
        for i, text in enumerate(table["message"])
    ]
    with pytest.warns(GuaranteeWarning):
        result = of(table.sample(frac=1, random_state=0, ignore_index=True))
    assert 300 <= result.data.groups.nunique() <= 310
    assert result.certificate("tightest").guarantee.value > 0.3


def test_the_few_wordings_of_a_form_are_no_groups():
    kinds = np.random.default_rng(0).integers(30, size=900)
    texts = [f"please look at order {1000 + i} about {WORDS[k]}" for i, k in enumerate(kinds)]
    result = of(pd.DataFrame({"message": texts, "label": kinds % 3}))
    assert (result.data.groups, result.test_error("blend")) == (None, 0)


@pytest.mark.parametrize("columns", [["message"], ["message", "age"]], ids=str)
@pytest.mark.parametrize("instead", [np.nan, 5])
def test_rows_that_have_lost_their_text_get_no_guarantee(columns, instead):
    model = again(of(messages(300, 11)[[*columns, "label"]]).model("blend"))
    with pytest.warns(GuaranteeWarning, match="“message” are missing"):
        model.predict(messages(100, 12).assign(message=instead))


@pytest.mark.parametrize("heading", ["message", "the message"])
def test_a_file_of_messages_alone_is_one_column(heading, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, new = (messages(200, seed).rename(columns={"message": heading}) for seed in (13, 14))
    if " " in heading:  # messages that all have as many words would be a table
        new[heading] += [" and; more" * (i % 3) for i in range(200)]
    (model := of(table[[heading, "label"]]).model("blend")).save("m.skops")
    new[[heading]].to_csv("new.csv", index=False)
    assert main(["predict", "m.skops", "new.csv", "--out", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["prediction"].tolist() == model.predict(new).tolist()


@pytest.mark.parametrize(
    "estimator", [mvbounds.MajorityVoteClassifier, mvbounds.CrossFitClassifier]
)
def test_an_estimator_neither_learns_nor_stores_messages(estimator):
    table = messages(150, 15)
    table.loc[::3, "message"] = "no comment"
    fitted = estimator().fit(table[["age", "message"]], table["label"], groups=False)
    assert [finding.kind for finding in fitted.certificate_.findings] == ["free text"]
    assert "thanks" not in stored_text(fitted.model_)
    with pytest.raises(InputError, match="TfidfVectorizer"):
        estimator().fit(table[["message"]], table["label"])


@pytest.mark.parametrize("others", [["store"], ["store", "channel"]], ids=str)
def test_rows_whose_texts_differ_are_no_copies(others):
    rng, table = np.random.default_rng(0), messages(3000, 16)
    table = table.assign(store=rng.integers(400, size=3000), channel=rng.choice(["a", "b"], 3000))
    assert of(table[["message", *others, "label"]]).findings == []


def test_a_few_messages_among_stock_answers_are_not_stored():
    table = messages(1000, 17)
    is_stock = table.index % 10 > 0
    table.loc[is_stock, "message"] = [f"no comment {i % 11}" for i in range(900)]
    result = of(table)
    assert (result.data.text_names, result.findings) == (("message",), [])
    assert table["message"][0] not in stored_text(result.model("tightest"))
