"""A small upload stays small: in memory, in what a page sends, and in what a click costs."""

import gc
import io
import platform
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.ensemble import RandomForestClassifier

import mvbounds
from benchmarks.large_uploads import bare_rows, csv, labelled, long_names, results, votes
from mvbounds.dashboard.forms import column_form, table_form
from mvbounds.dashboard.running import turns
from mvbounds.dashboard.running.pool import JobPool
from mvbounds.dashboard.running.weighing import parts_of
from mvbounds.dashboard.views import takeaways, widgets
from mvbounds.exports.report_run import report_html
from mvbounds.plots.classes import confusion_heatmap
from mvbounds.reporting.margins import margins_frame
from mvbounds.text import listing
from mvbounds.theory.votes.threshold_rules import DeferRule
from tests.dashboard.test_pages import go, upload, visit, widget, words

pytestmark = pytest.mark.slow

TABLE = labelled(400)
STRANGERS = pd.concat([labelled(400, seed=1), labelled(300, 3000, seed=2)], ignore_index=True)
X, Y = STRANGERS[["x"]], STRANGERS["label"]


@pytest.fixture(autouse=True)
def hosted(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_PROFILE", "hosted")


def data():
    return mvbounds.Dataset(TABLE[["x"]], TABLE["label"])


def forest(table=TABLE):
    return RandomForestClassifier(3).fit(table[["x"]], table["label"])


def saved(table):
    return io.BytesIO(csv(table))


@pytest.mark.parametrize(
    "way_in",
    [
        lambda: mvbounds.run(data(), 3, test=saved(STRANGERS)),
        lambda: mvbounds.run(data(), 3, test=(X, Y)),
        lambda: mvbounds.certify_model(forest(), X, Y),
        lambda: mvbounds.certify_model(forest(STRANGERS), TABLE[["x"]], TABLE["label"]),
        lambda: mvbounds.model_from_fitted(forest(), X, Y),
        lambda: mvbounds.read_votes(saved(pd.DataFrame({"label": Y, "a": "n0", "b": "n1"}))),
        lambda: mvbounds.Votes(np.column_stack([Y, Y]), ["n0"] * len(Y)),
    ],
)
def test_no_way_in_escapes_the_limit_on_classes(way_in):
    with pytest.raises(mvbounds.LimitError, match="MVBOUNDS_MAX_CLASSES"):
        way_in()


def test_a_recount_counts_new_labels_as_mistakes_without_a_table_of_them():
    model, rows = mvbounds.run(data(), 3).model(), labelled(3000, seed=1)
    labels = ["n0", *map(str, range(2999))]
    tracemalloc.start()
    error = model.check(rows[["x"]], labels).error
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (error > 0.999, peak < 3000**2) == (True, True)


def sent(node):
    """The bytes of a page's elements."""
    if children := getattr(node, "children", None):
        return sum(map(sent, children.values()))
    return node.proto.ByteSize() if getattr(node, "proto", None) else 0


def test_no_page_sends_a_long_name_whole():
    """One name is longer than all that a page should send."""
    length, table = 120_000, labelled(24, 3)
    table["label"] = table["label"] + "y" * length
    table["c" * length] = ["a" * length, "b"] * 12
    content = csv(table.rename(columns={"x": "x" * length}))
    app = upload(visit("data", voters="3", rule="Catch one class"), content)
    for page in ("data", "bounds", "errors", "weights", "tighten", "decide", "export"):
        assert [error.value for error in go(app, page).error] == []
        assert sent(app.main) < length, page
    assert sent(upload(app, content).main) < length
    app = upload(visit("data", have="Predictions"), votes(300, 3, 3, length))
    for page in ("data", "bounds", "errors", "weights", "tighten", "export"):
        assert [error.value for error in go(app, page).error] == []
        assert sent(app.main) < length, page


def test_a_report_does_not_grow_with_its_names():
    def size(length):
        table = mvbounds.read_table(io.BytesIO(long_names(length, 9).files["table"]))
        result = mvbounds.run(table, 3)
        return len(report_html(result, result.method("tnd"), ["tnd"], ["tnd"], None))

    assert size(50_000) < size(300) + 10_000


def test_long_names_that_differ_only_in_the_middle_stay_apart():
    classes = [f"{'a' * 500}{middle}{'z' * 500}" for middle in "12"]
    drawn = confusion_heatmap(pd.DataFrame(np.eye(2), classes, classes)).data[0].x
    assert (len(set(drawn)), max(map(len, drawn)) < 100) == (2, True)


def test_a_download_that_would_repeat_a_long_class_in_every_row_is_refused(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_JOB_MIB", "50")
    for length, is_refused in ((2, False), (20_000, True)):
        app = upload(visit("data", voters="9"), csv(labelled(400, 2, length)))
        go(app, "export").selectbox("method").set_value("weighted").run()
        assert ("Writing this file" in words(app)) == is_refused  # the votes
        upload(app, bare_rows(1000))
        assert [e.value.count("Writing this file") for e in app.error] == [1] * is_refused


def test_too_many_pairs_to_write_leave_those_that_are_drawn(monkeypatch):
    listed = []
    monkeypatch.setattr(widgets, "download_csv", lambda _, pairs, *a, **k: listed.append(pairs))
    app = upload(visit("data", have="Predictions"), votes(300, 260, 2, 150))
    for mib, voters, said in (("400", 260, "every pair"), ("50", 250, "their pairs")):
        monkeypatch.setenv("MVBOUNDS_MAX_JOB_MIB", mib)
        listed.clear()
        assert said in words(go(app, "errors"))
        assert len(listed[0]()) == voters * (voters - 1) // 2


def test_a_failed_job_lets_go_of_what_it_held():
    held = []

    def read():
        held.append(weakref.ref(table := np.zeros(9)))
        raise ValueError(len(table))

    def work(_):
        try:
            read()
        except ValueError as error:
            raise mvbounds.InputError("Refused") from error

    gc.disable()
    try:
        with JobPool(1).attend("key", work) as job:
            assert isinstance(job.future.exception(30), mvbounds.InputError)
            assert held[0]() is None
    finally:
        gc.enable()


def test_a_result_is_weighed_at_about_what_its_votes_come_to_hold():
    result = mvbounds.run(mvbounds.load_dataset("moons", rows=50_000), 3, max_depth=4)
    weight = list(parts_of(result, {}).values())[-1]
    _ = result.votes.statistics, result.weightings
    tracemalloc.start()
    for weighting in result.weightings:
        result.certified(weighting)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < weight < 2 * held


def test_many_rows_make_a_page_large_however_few_its_voters_are():
    assert turns.is_large(990_000, 1, 2) and turns.is_large(60_000, 1, 100)
    assert not turns.is_large(20_000, 200, 26)


def test_a_change_of_target_goes_through_the_rows_once(monkeypatch):
    app, passes, count = visit("decide"), [], DeferRule.count
    monkeypatch.setattr(DeferRule, "count", lambda *given: passes.append(1) or count(*given))
    app.number_input("max_error").set_value(7.0).run()
    assert len(passes) == 1


@pytest.mark.parametrize("confirms", [False, True])
def test_a_click_on_the_data_page_reads_no_column_again(confirms, monkeypatch):
    app = upload(visit("data"), csv(TABLE), confirms=confirms)
    monkeypatch.setattr(column_form, "Cells", None)
    for name in ("_roles", "_class_counts"):
        monkeypatch.setattr(table_form, name, None)
    assert not app.run().exception


def test_a_listing_reads_only_the_values_that_it_shows():
    class Endless(list):
        def __iter__(self):
            yield from "abcde"
            raise AssertionError

    assert listing(Endless(range(9))) == "“a”, “b”, “c”, “d”, “e” and 4 more"


def test_only_a_corner_of_many_predicted_rows_is_sent():
    rows = labelled(300, seed=1).join(pd.DataFrame(np.ones((300, 150))).add_prefix("c"))
    app = upload(visit("export"), csv(rows.rename(columns={"x": "x1", "c0": "x2"})))
    shown = app.dataframe[0].value
    assert (shown.shape, shown.columns[0]) == ((100, 100), "prediction")
    assert "the first 100 of 300 rows" in words(app)


def test_a_results_file_has_short_names_and_a_limit_on_its_data_sets():
    def shown(*size):
        app = visit("study", study="A results file")
        app.file_uploader[0].set_value([("a.csv", results(*size).files["study"], "text/csv")])
        return app.run()

    app = shown(2, 1, 120_000)
    assert (len(app.get("plotly_chart")) > 1, sent(app.main) < 120_000) == (True, True)
    assert "101 data sets" in words(shown(101, 1))


def test_margins_take_less_than_four_bytes_a_vote():
    said = np.random.default_rng(0).random((20_000, 200)) < 0.8
    result = mvbounds.result_from_votes(mvbounds.Votes(said * 1, np.ones(20_000, int)))
    result.certificate("uniform")
    tracemalloc.start()
    margins = margins_frame(result)["margin"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert margins.to_numpy() == pytest.approx(2 * said.mean(axis=1) - 1)
    assert peak < 4 * said.size


def test_a_model_with_too_many_names_to_save_is_refused():
    rows = "".join(f"{i % 2} {1 + i % 2}:{1 + i} 70000:1\n" for i in range(200))
    app = go(upload(visit("data", voters="3"), rows.encode(), "wide.svm"), "export")
    widget(app.button, "Make the model file").click().run()
    assert "Saving the names" in words(app)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc is asked.")
def test_what_a_job_freed_between_the_pieces_that_it_kept_goes_back_to_the_system():
    before = psutil.Process().memory_info().rss
    with JobPool(1).attend(
        "key", lambda _: [b"x" * (50_000 + i % 2) for i in range(4000)][::50]
    ) as job:
        assert len(job.future.result(30)) == 80
    assert psutil.Process().memory_info().rss - before < 100e6  # of 200 MB


def test_a_sentence_tells_apart_long_names_that_start_alike():
    start = "Thinking about your most recent visit to one of our shops, how likely are you to "
    assert listing([f"{start}{end}?" for end in ("return", "complain")]).endswith("to complain?”")


def test_one_rare_long_class_does_not_keep_the_votes_from_being_written(monkeypatch):
    monkeypatch.setenv("MVBOUNDS_MAX_JOB_MIB", "1")
    labels = np.array(["no", "yes"] * 999 + ["x" * 500] * 2, object)
    offered = []
    monkeypatch.setattr(takeaways, "download", lambda name, *_: offered.append(name))
    takeaways.download_votes(mvbounds.Votes(np.tile(labels, (5, 1)).T, labels), "votes.csv")
    assert offered == ["votes.csv"]
