"""What the sidebar's "Data set" stands for: a bundled set, an uploaded table, or votes."""

import hashlib
from collections.abc import Hashable
from dataclasses import asdict, dataclass

import pandas as pd
import streamlit as st

from mvbounds.dashboard import jobs, uploads
from mvbounds.dashboard.uploads import Upload
from mvbounds.datasets import Dataset, load_dataset
from mvbounds.exceptions import InputError
from mvbounds.exports import Call, Origin
from mvbounds.io import (
    ReadOptions,
    Sheet,
    read_rows,
    read_sheet,
    read_votes,
    settle_equal_rows,
    to_dataset,
    to_votes,
    votes_options,
)
from mvbounds.paths import SAMPLE_DATA
from mvbounds.progress import Progress
from mvbounds.runs import Ensemble

TABLE, VOTES, EXAMPLE_VOTES = "table", "votes", "example_votes"
OWN_SOURCES = {TABLE: "Your table", VOTES: "Your votes", EXAMPLE_VOTES: "Example votes"}
EXAMPLE_FILES = (SAMPLE_DATA / "example_votes.csv", SAMPLE_DATA / "example_test_votes.csv")


class FileNeeded(InputError):
    """The link or the sidebar names an upload that this visitor has not made."""


@dataclass(frozen=True)
class Reading:
    """What the user chose on the Data page about one file."""

    options: ReadOptions
    target: str | None = None
    features: tuple[str, ...] | None = None
    missing_labels: tuple[str, ...] | None = None
    drop_equal_rows: bool = False
    groups: str | None = None

    def call(self, function: str, upload: Upload) -> Call:
        """The library call that reads the file in this way."""
        chosen = asdict(self.options) | asdict(self)
        del chosen["options"]
        chosen["drop_equal_rows"] = self.drop_equal_rows or None
        return Call(function, upload.name, chosen, upload.digest)


@dataclass(frozen=True, eq=False)
class ChosenData:
    """The sidebar's data: a table to train on, or votes. `key` names it in the cache."""

    owner: str
    key: Hashable
    origin: Origin
    data: Dataset | None = None
    unlabelled: pd.DataFrame | None = None
    ensemble: Ensemble | None = None


def reading_of(upload: Upload, slot: str) -> Reading:
    """How the user chose to read this upload, or the defaults if it is a new file."""
    digest, reading = st.session_state.get(f"_reading_{slot}", (None, None))
    return reading if digest == upload.digest else Reading(ReadOptions())


def remember(upload: Upload, slot: str, reading: Reading) -> None:
    st.session_state[f"_reading_{slot}"] = (upload.digest, reading)


def bundled(
    name: str, rows: int | None = None, noise: float | None = None, groups: str | None = None
) -> ChosenData:
    def load(progress: Progress) -> Dataset:
        data = load_dataset(name, rows=rows, noise=noise)
        return data.with_groups(groups) if groups else data

    key = (name, rows, noise, groups)
    data = jobs.compute(jobs.PUBLIC, ("data", *key), load, "Loading the data")
    origin = Origin(Call("load_dataset", name, {"rows": rows, "noise": noise}), groups=groups)
    return ChosenData(jobs.PUBLIC, key, origin, data)


def sheet_of(upload: Upload, options: ReadOptions) -> Sheet:
    name = ("sheet", upload.identity, options)
    return jobs.compute(
        jobs.visitor(), name, lambda _: read_sheet(upload.open(), options), "Reading the file"
    )


def table_of(upload: Upload, reading: Reading) -> Dataset:
    sheet = sheet_of(upload, reading.options)

    def build(progress: Progress) -> Dataset:
        chosen = (reading.target, reading.features, reading.missing_labels)
        data = to_dataset(sheet, upload.name, reading.options, *chosen, groups=reading.groups)
        return settle_equal_rows(data, reading.drop_equal_rows)

    return jobs.compute(
        jobs.visitor(), ("table", upload.identity, reading), build, "Reading the columns"
    )


def rows_of(upload: Upload, like: Dataset, options: ReadOptions) -> tuple[pd.DataFrame, list[str]]:
    def read(progress: Progress) -> tuple[pd.DataFrame, list[str]]:
        return read_rows(upload.open(), like, **asdict(options))

    name = ("rows", upload.identity, like.digest, options)
    return jobs.compute(jobs.visitor(), name, read, "Reading the rows")


def uploaded_table() -> ChosenData:
    upload = _needed(TABLE, "a table")
    reading = reading_of(upload, TABLE)
    data, call = table_of(upload, reading), reading.call("read_table", upload)
    extra = uploads.kept("unlabelled")
    if extra is None or len(data.classes) != 2:
        return ChosenData(jobs.visitor(), (upload.identity, reading), Origin(call), data)
    extra_reading = reading_of(extra, "unlabelled")
    rows, _ = rows_of(extra, data, extra_reading.options)
    key = (upload.identity, reading, extra.identity, extra_reading)
    origin = Origin(call, unlabelled=extra_reading.call("read_rows", extra))
    return ChosenData(jobs.visitor(), key, origin, data, rows)


def uploaded_votes() -> ChosenData:
    upload, test = _needed(VOTES, "a votes table"), uploads.kept("test_votes")
    reading = reading_of(upload, VOTES)
    sheet = sheet_of(upload, votes_options(reading.options))
    test_reading = Reading(reading_of(test, "test_votes").options, reading.target) if test else None

    def build(progress: Progress) -> Ensemble:
        votes = to_votes(sheet, reading.target)
        if not test or not test_reading:
            return Ensemble(votes)
        options = asdict(test_reading.options)
        return Ensemble.with_test(votes, read_votes(test.open(), reading.target, **options))

    key = (upload.identity, reading, test and test.identity, test_reading)
    ensemble = jobs.compute(jobs.visitor(), ("votes", key), build, "Reading the votes")
    test_call = test_reading.call("read_votes", test) if test and test_reading else None
    origin = Origin(reading.call("read_votes", upload), test=test_call)
    return ChosenData(jobs.visitor(), key, origin, ensemble=ensemble)


def example_votes() -> ChosenData:
    def build(progress: Progress) -> Ensemble:
        return Ensemble.with_test(*map(read_votes, EXAMPLE_FILES))

    ensemble = jobs.compute(jobs.PUBLIC, EXAMPLE_VOTES, build, "Reading the votes")
    main, test = (
        Call("read_votes", path.name, sha256=hashlib.sha256(path.read_bytes()).hexdigest())
        for path in EXAMPLE_FILES
    )
    return ChosenData(jobs.PUBLIC, EXAMPLE_VOTES, Origin(main, test=test), ensemble=ensemble)


def _needed(slot: str, what: str) -> Upload:
    upload = uploads.kept(slot)
    if upload is None:
        raise FileNeeded(
            f"This view needs {what} that you upload. A link never carries a file, so upload it on "
            "the Data page, or choose another data set in the sidebar."
        )
    return upload
