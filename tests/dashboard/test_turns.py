"""Pages about large results take turns in the pool, and model files share their voters."""

import io

import pytest

import mvbounds
from mvbounds.certificates import certify
from mvbounds.dashboard.running import jobs, turns
from mvbounds.dashboard.running.pool import JobPool
from mvbounds.dashboard.views import takeaways, widgets
from tests.dashboard.test_pages import trained, visit, widget, words  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("trained")]


@pytest.fixture
def large_jobs(monkeypatch):
    """Every result counts as large. It gives the large jobs, in the order that they were asked."""
    monkeypatch.setattr(turns, "_LARGE_SIZE", 0)
    monkeypatch.setattr(turns, "_QUICK_SECONDS", float("inf"))
    asked, attend = [], JobPool.attend

    def watched(pool, key, work, **more):
        if more.get("is_large"):
            asked.append(key)
        return attend(pool, key, work, **more)

    monkeypatch.setattr(JobPool, "attend", watched)
    return asked


@pytest.mark.parametrize("page", ["bounds", "errors", "weights", "tighten", "decide", "export"])
def test_a_large_page_works_only_in_its_turn(large_jobs, monkeypatch, page):
    in_turn = []

    def watch(owner, name):
        work = getattr(owner, name)

        def watched(*arguments, **more):
            if turn := turns.current():  # or it is in a job already
                in_turn.append(turn.has_begun.is_set())
            return work(*arguments, **more)

        monkeypatch.setattr(owner, name, watched)

    watch(certify, "find_weights")
    watch(widgets.st, "download_button")  # one stands beside every chart
    assert not visit(page, voters="4").error
    assert set(in_turn) == {True}


def test_a_link_that_was_drawn_skips_the_queue_unless_it_stays_slow(large_jobs, monkeypatch):
    def turns_taken(**link):
        large_jobs.clear()
        visit("decide", voters="4", **link)
        return len(large_jobs)

    assert [turns_taken(), turns_taken(), turns_taken(delta="0.02")] == [6, 0, 1]
    monkeypatch.setattr(turns, "_QUICK_SECONDS", 0)
    assert [turns_taken(), turns_taken()] == [0, 1]


def test_a_page_that_fails_frees_its_slot_and_its_downloads_queue(large_jobs):
    with pytest.raises(ZeroDivisionError), turns.page("link"):
        assert jobs.in_turn(str) is str
        jobs.take_turn(None)
        make = jobs.in_turn(lambda: "file")
        raise ZeroDivisionError
    assert (make(), len(large_jobs)) == ("file", 2)


def test_model_files_share_their_voters_and_keep_their_own_certificates(trained, monkeypatch):  # noqa: F811
    files, make = [], takeaways.model_file
    monkeypatch.setattr(takeaways, "model_file", lambda c: files.append(make(c)) or files[-1])
    for seed, delta, grown in ((0, 0.05, 3 + 5), (0, 0.02, 0), (1, 0.02, 3 + 5)):
        app = visit("export", voters="5", seed=str(seed), delta=str(delta))
        trained.clear()
        widget(app.button, "Make the model file").click().run()
        assert len(trained) == grown
        data = mvbounds.load_dataset("moons", rows=3000, noise=0.02)
        model, own = (
            mvbounds.load_model(io.BytesIO(files[-1])),
            mvbounds.run(data, 5, 1, delta, seed),
        )
        assert model.certificate.statement == own.certificate().statement
        assert (model.predict_proba(data.X) == own.model().predict_proba(data.X)).all()
