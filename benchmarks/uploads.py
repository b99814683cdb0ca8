"""The worst uploads on a real hosted server, through every page and download.

One visitor brings them one after another, so each meets the cache that the others have filled.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.classroom import session
from benchmarks.large_uploads import CASES, Case, csv, labelled, with_second_files
from benchmarks.measure import Figure, peak_gb
from benchmarks.visitor import Visitor
from scripts.browser_harness import serve

_PAGES = (
    ("bounds", "all=true"),
    ("errors", ""),
    ("weights", ""),
    ("sweeps", ""),
    ("tighten", ""),
    ("decide", ""),
    ("decide", "rule=Catch+one+class"),
    ("study", "study=A+new+study&study_data=Your+table"),
    ("export", "method=Tightest"),
    ("export", "method=Hold-out"),
)
_PICKERS = {
    "table": ("data", "data=Your+table&have=A+table"),
    "votes": ("data", "data=Your+votes&have=Predictions"),
    "study": ("study", "study=A+results+file"),
}
_CONFIRM = "Yes, this is the label"
_SMALL = with_second_files(lambda seed: labelled(2_000, seed=seed))


def figures() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder) / "log", MVBOUNDS_PROFILE="hosted") as (url, server),
        session(url) as socket,
    ):
        visitor, process = Visitor(url, socket), psutil.Process(server.pid)
        list(tour(visitor, "small", _SMALL))
        usual = peak_gb(server.pid)
        yield from clicks(visitor, process)
        for name, make in CASES.items():
            Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # the peak starts afresh
            sent, refused = map(max, zip(*tour(visitor, name, make()), strict=True))
            peak = peak_gb(server.pid)
            detail = f"{peak / usual:.1f} times a small table's, pages up to {sent / 1e6:.1f} MB"
            yield Figure(f"Server peak in GB: {name}", peak, detail + refused * ", a refusal", 2)


def tour(visitor: Visitor, name: str, case: Case) -> Iterator[tuple[int, bool]]:
    """The bytes of each page, and whether it refuses something."""
    with brought(visitor, name, case) as link:
        visitor.click(_CONFIRM)
        for slot in list(case.files)[1:]:
            visitor.upload(slot, slot, case.files[slot])
        yield visitor.sent, visitor.is_refused
        visitor.download_all()
        for page, more in () if "study" in case.files else _PAGES:
            visitor.open(page, f"{link}&{more}")
            visitor.click("Make the model file")
            if "predict" in case.files:
                visitor.upload("predict", "rows", case.files["predict"])
            yield visitor.sent, visitor.is_refused and page != "study"
            visitor.download_all()


@contextmanager
def brought(visitor: Visitor, name: str, case: Case) -> Iterator[str]:
    """Upload the first file, give the link to it, and then remove it with those beside it."""
    slot = next(iter(case.files))
    page, link = _PICKERS[slot]
    visitor.open(page, link := f"{link}&{case.link}")
    visitor.upload(slot, name, case.files[slot])
    assert any(one.button.label == "Remove" for one in visitor.drawn), f"{name} did not arrive"
    yield link
    visitor.open(page, link)
    visitor.click("Remove")


def clicks(visitor: Visitor, server: psutil.Process) -> Iterator[Figure]:
    """Clicks on 990,000 rows against 2,000, and a page with long names against short ones."""

    def seconds(page: str, link: str) -> float:
        times = []
        for target in range(5, 11):
            visitor.open("learn", "")
            before = sum(server.cpu_times()[:2])
            visitor.open(page, f"{link}&max_error={target}")
            times.append(sum(server.cpu_times()[:2]) - before)
        return float(min(times[1:]))

    def of_rows(rows: int) -> tuple[float, float]:
        table = labelled(rows)
        floats = table[["label", "x"]].set_axis(["kind", "size"], axis=1)
        with brought(visitor, "floats", Case({"table": csv(floats)})) as link:
            unconfirmed = seconds("data", link)
        with brought(visitor, "rows", Case({"table": csv(table)})) as link:
            visitor.click(_CONFIRM)
            return unconfirmed, seconds("decide", link)

    def tighten(length: int) -> int:
        with brought(visitor, "names", Case({"table": csv(labelled(250, 50, length))})) as link:
            visitor.click(_CONFIRM)
            visitor.open("tighten", link)
            return visitor.sent

    titles = ("Data with floats for a label", "a new target on Decide")
    for title, small, large in zip(titles, of_rows(2_000), of_rows(990_000), strict=True):
        detail = f"{large:.2f} against {small:.2f} core-seconds"
        yield Figure(f"990,000 rows / 2,000: {title}", large / small, detail, 2)
    short, long = tighten(10), tighten(96_000)
    detail = f"{long / 1e3:,.0f} kB against {short / 1e3:,.0f} kB"
    yield Figure("Tighten's bytes, classes of 96 kB / of 10", long / short, detail, 2)
