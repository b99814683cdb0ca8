"""What the sidebar's "Data set" stands for: a bundled set, an uploaded table, or votes."""

import hashlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from mvbounds.dashboard.forms import readings
from mvbounds.dashboard.forms.readings import Reading, reading_of, sheet_of
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.internals.uploads import Upload
from mvbounds.dashboard.running import jobs
from mvbounds.datasets.catalog import load_dataset
from mvbounds.datasets.checked import checked
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import InputError
from mvbounds.exports.script import Call, Origin
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.tables import read_rows, settle_equal_rows, to_dataset
from mvbounds.io.votes_tables import read_votes, to_votes, votes_sheet
from mvbounds.paths import SAMPLE_DATA
from mvbounds.progress import Progress
from mvbounds.runs.given_test import with_test
from mvbounds.runs.vote_record import VoteRecord
from mvbounds.text import quoted

TABLE, VOTES = "table", "votes"
EXAMPLES = {
    "example_votes": (SAMPLE_DATA / "example_votes.csv", SAMPLE_DATA / "example_test_votes.csv"),
    "example_networks": (SAMPLE_DATA / "example_networks.npz",),
}
OWN_SOURCES = {
    TABLE: "Your table",
    VOTES: "Your votes",
    "example_votes": "Example votes",
    "example_networks": "Example networks",
}


class FileNeeded(InputError):
    """The view needs something that the visitor has yet to do on the Data page."""


class SecondFileError(InputError):
    """A file that goes with the table or the votes cannot be used."""


@dataclass(frozen=True, eq=False)
class ChosenData:
    """The sidebar's data: a table to train on, or votes. `key` names it in the cache."""

    owner: str
    key: Hashable
    origin: Origin
    data: Dataset | None = None
    unlabelled: pd.DataFrame | None = None
    record: VoteRecord | None = None
    unlabelled_notes: tuple[str, ...] = ()


@contextmanager
def naming(upload: Upload, where: str = "on the Data page") -> Iterator[None]:
    """Let an error about a second file say which file it is, and where to remove it."""
    try:
        yield
    except InputError as error:
        name = quoted(upload.name)
        cause = str(error) if name in str(error) else f"In {name}: {error}"
        raise SecondFileError(f"{cause} You can replace or remove {name} {where}.") from error


def bundled(
    name: str,
    rows: int | None = None,
    noise: float | None = None,
    groups: str | Literal[False] | None = None,
) -> ChosenData:
    def load(progress: Progress) -> Dataset:
        return checked(load_dataset(name, rows=rows, noise=noise).with_groups(groups))

    key = (name, rows, noise, groups)
    data = jobs.compute(jobs.PUBLIC, ("data", *key), load, "Loading the data")
    origin = Origin(Call("load_dataset", name, {"rows": rows, "noise": noise}), groups=groups)
    return ChosenData(jobs.PUBLIC, key, origin, data)


def table_of(upload: Upload, reading: Reading) -> ChosenData:
    """The table alone, unchecked, and without the files that go with it."""
    sheet = sheet_of(upload, reading.options)

    def build(progress: Progress) -> Dataset:
        chosen = (reading.target, reading.features, reading.leave_out, reading.missing_labels)
        data = to_dataset(sheet, upload.name, reading.options, *chosen, groups=reading.groups)
        return settle_equal_rows(data, reading.drop_equal_rows)

    key = (upload.identity, reading)
    data = jobs.compute(jobs.visitor(), ("table", key), build, "Reading the columns")
    return ChosenData(jobs.visitor(), key, Origin(reading.call("read_table", upload)), data)


def alone(table: ChosenData) -> ChosenData:
    """The table as a run takes it, if it has no test file."""
    data = table.data
    assert data
    key = (table.key, "checked")
    found = jobs.compute(table.owner, ("table", key), lambda _: checked(data), "Checking the rows")
    return replace(table, key=key, data=found)


def with_test_rows(table: ChosenData) -> ChosenData:
    """The table as a run takes it: checked, and with any test file."""
    if not (upload := uploads.kept("test_rows")) or not (data := table.data):
        return alone(table)
    reading = reading_of(upload, "test_rows")
    key = (table.key, "test", upload.identity, reading)
    with naming(upload):
        tested = jobs.compute(
            table.owner,
            ("table", key),
            lambda _: with_test(data, upload.open(), reading.options),
            "Reading the test rows",
        )
    origin = replace(table.origin, test=reading.call("read_table", upload))
    return replace(table, key=key, origin=origin, data=tested)


def with_unlabelled_rows(table: ChosenData) -> ChosenData:
    upload, data = uploads.kept("unlabelled"), table.data
    if not upload or not data or len(data.classes) != 2:
        return table
    reading = reading_of(upload, "unlabelled")
    key = (table.key, "unlabelled", upload.identity, reading)
    with naming(upload):
        rows, notes = jobs.compute(
            table.owner,
            ("rows", key),
            lambda _: read_rows(upload.open(), data, **reading.options.chosen),
            "Reading the rows",
        )
    origin = replace(table.origin, unlabelled=reading.call("read_rows", upload))
    return replace(table, key=key, origin=origin, unlabelled=rows, unlabelled_notes=tuple(notes))


def uploaded_table() -> ChosenData:
    upload = _needed(TABLE, "a table")
    reading = reading_of(upload, TABLE)
    sheet = sheet_of(upload, reading.options)
    if not readings.is_settled(TABLE, reading, sheet):
        raise FileNeeded(
            "A guarantee is about one column. Confirm on the Data page which column is the label."
        )
    return with_unlabelled_rows(with_test_rows(table_of(upload, reading.within(sheet))))


def votes_sheet_of(upload: Upload, options: ReadOptions, labels: Upload | None = None) -> Sheet:
    return jobs.compute(
        jobs.visitor(),
        ("votes sheet", upload.identity, options, labels and labels.identity),
        lambda _: votes_sheet(upload.open(), options, labels=labels and labels.open()),
        "Reading the file",
    )


def uploaded_votes() -> ChosenData:
    upload = _needed(VOTES, "a votes table")
    reading = reading_of(upload, VOTES)  # first, since an unrelated upload drops the other files
    labels, test = uploads.kept("labels"), uploads.kept("test_votes")
    sheet = votes_sheet_of(upload, reading.options, labels)
    key: Hashable = (upload.identity, reading, labels and labels.identity)
    record = jobs.compute(
        jobs.visitor(),
        ("votes", key),
        lambda _: VoteRecord(to_votes(sheet, reading.target)),
        "Reading the votes",
    )
    origin = Origin(reading.call("read_votes", upload), labels=labels.name if labels else None)
    if not test:
        return ChosenData(jobs.visitor(), key, origin, record=record)
    test_reading = Reading(reading_of(test, "test_votes").options, reading.target)

    def pair(progress: Progress) -> VoteRecord:
        options = test_reading.options.chosen
        return VoteRecord.with_test(
            record.votes, read_votes(test.open(), reading.target, **options)
        )

    key = (key, test.identity, test_reading)
    with naming(test):
        paired = jobs.compute(jobs.visitor(), ("votes", key), pair, "Reading the test votes")
    origin = replace(origin, test=test_reading.call("read_votes", test))
    return ChosenData(jobs.visitor(), key, origin, record=paired)


def example(name: str) -> ChosenData:
    def build(progress: Progress) -> VoteRecord:
        votes, *test = map(read_votes, EXAMPLES[name])
        return VoteRecord.with_test(votes, test[0]) if test else VoteRecord(votes)

    record = jobs.compute(jobs.PUBLIC, name, build, "Reading the votes")
    main, *test = (
        Call("read_votes", path.name, sha256=hashlib.sha256(path.read_bytes()).hexdigest())
        for path in EXAMPLES[name]
    )
    origin = Origin(main, test=test[0] if test else None)
    return ChosenData(jobs.PUBLIC, name, origin, record=record)


def _needed(slot: str, what: str) -> Upload:
    upload = uploads.kept(slot)
    if upload is None:
        raise FileNeeded(
            f"This view needs {what} that you upload. A link never carries a file, so upload it on "
            "the Data page, or choose another data set in the sidebar."
        )
    return upload
