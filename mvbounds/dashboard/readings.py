"""What a visitor chose about reading each upload. It outlives the file, to suit a corrected one."""

from contextlib import suppress
from dataclasses import asdict, dataclass

import streamlit as st

from mvbounds.dashboard import jobs
from mvbounds.dashboard.uploads import Upload
from mvbounds.exceptions import InputError
from mvbounds.exports import Call
from mvbounds.io import ReadOptions, Sheet, read_sheet


@dataclass(frozen=True)
class Reading:
    """The choices about one file."""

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

    def lacking_in(self, sheet: Sheet) -> list[str]:
        """The chosen columns that this sheet does not have."""
        named = (self.target, self.groups, *(self.features or ()))
        return [name for name in named if name and name not in sheet.columns]

    def within(self, sheet: Sheet) -> "Reading":
        """The choices that apply to this sheet. The target is None if it must be guessed."""
        target = self.target if self.target in sheet.columns else sheet.label
        groups = self.groups if self.groups in sheet.columns and self.groups != target else None
        features = [
            n for n in self.features or () if n in sheet.columns and n not in (target, groups)
        ]
        missing = self.missing_labels if target == self.target else None
        return Reading(
            self.options, target, tuple(features) or None, missing, self.drop_equal_rows, groups
        )


def sheet_of(upload: Upload, options: ReadOptions) -> Sheet:
    name = ("sheet", upload.identity, options)
    return jobs.compute(
        jobs.visitor(), name, lambda _: read_sheet(upload.open(), options), "Reading the file"
    )


def reading_of(upload: Upload, slot: str) -> Reading:
    """The choices so far. A new file takes them over if it has the old one's name or columns."""
    name, reading = st.session_state.get(f"_reading_{slot}", (None, None))
    if name == upload.name:
        return reading
    if reading and (columns := _confirmed(slot)):
        with suppress(InputError):
            if set(columns) == set(sheet_of(upload, reading.options).columns):
                return remember(upload, slot, reading)
    st.session_state.pop(f"_confirmed_{slot}", None)
    return remember(upload, slot, Reading(ReadOptions()))


def remember(upload: Upload, slot: str, reading: Reading) -> Reading:
    st.session_state[f"_reading_{slot}"] = (upload.name, reading)
    return reading


def confirm(slot: str, sheet: Sheet) -> None:
    """Record that the visitor has seen the choices against this sheet's columns."""
    st.session_state[f"_confirmed_{slot}"] = tuple(sheet.columns)


def is_settled(slot: str, reading: Reading, sheet: Sheet) -> bool:
    """Whether the label is the visitor's or the format's own, and no choice has been lost."""
    if reading.lacking_in(sheet):
        return False
    return set(_confirmed(slot)) == set(sheet.columns) if reading.target else bool(sheet.label)


def _confirmed(slot: str) -> tuple[str, ...]:
    return tuple(st.session_state.get(f"_confirmed_{slot}", ()))
