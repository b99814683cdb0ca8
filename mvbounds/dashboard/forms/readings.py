"""What a visitor chose about reading each upload. It outlives the file, to suit a corrected one.

An answer about the rows does not: it belongs to the bytes and the sheet that it was given about.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Literal

import streamlit as st

from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.internals.uploads import Upload
from mvbounds.dashboard.running import jobs
from mvbounds.dashboard.state import address
from mvbounds.exceptions import InputError
from mvbounds.exports.script import Call
from mvbounds.io.formats.detection import read_sheet
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.text import listing, quoted

_COVERED = "_test_file_answered_for"  # its digest, when the table's reading was last stored


@dataclass(frozen=True)
class Reading:
    """The choices about one file."""

    options: ReadOptions
    target: str | None = None
    features: tuple[str, ...] | None = None
    leave_out: tuple[str, ...] | None = None
    missing_labels: tuple[str, ...] | None = None
    drop_equal_rows: bool = False
    groups: str | Literal[False] | None = None  # False: the rows are said to be independent

    def call(self, function: str, upload: Upload) -> Call:
        """The library call that reads the file in this way."""
        chosen = self.options.chosen | asdict(self)
        del chosen["options"]
        chosen["drop_equal_rows"] = self.drop_equal_rows or None
        return Call(function, upload.name, chosen, upload.digest)

    def in_words(self) -> dict[str, str]:
        """The choices that were made, as a sentence would list them."""
        others = replace(self.options, encoding=None) != ReadOptions()
        words = {
            "target": self.target and f"the label {quoted(self.target)}",
            "groups": self.groups and f"the groups {quoted(self.groups)}",
            "independent": self.groups is False and "your word that the rows are independent",
            "features": self.features and f"the features {listing(self.features)}",
            "leave out": self.leave_out and f"the choice to leave out {listing(self.leave_out)}",
            "missing": self.missing_labels and f"{listing(self.missing_labels)} as no label",
            "copies": self.drop_equal_rows and "the choice to drop equal rows",
            "encoding": self.options.encoding and f"the encoding {self.options.encoding}",
            "options": others and "how to read the file",
        }
        return {name: said for name, said in words.items() if isinstance(said, str) and said}

    def lacking_in(self, sheet: Sheet) -> list[str]:
        """The chosen columns that this sheet does not have."""
        named = (self.target, self.groups, *(self.features or ()), *(self.leave_out or ()))
        return [name for name in named if name and name not in sheet.columns]

    def within(self, sheet: Sheet) -> "Reading":
        """The choices that apply to this sheet. The target is None if it must be guessed."""
        target = self.target if self.target in sheet.columns else sheet.label
        is_lost = self.groups and (self.groups not in sheet.columns or self.groups == target)
        groups = None if is_lost else self.groups

        def usable(names: tuple[str, ...] | None) -> tuple[str, ...] | None:
            kept = (n for n in names or () if n in sheet.columns and n not in (target, groups))
            return tuple(kept) or None

        return replace(
            self,
            target=target,
            features=usable(self.features),
            leave_out=usable(self.leave_out),
            missing_labels=self.missing_labels if target == self.target else None,
            groups=groups,
        )


def sheet_of(upload: Upload, options: ReadOptions, usual_encoding: str | None = None) -> Sheet:
    return jobs.compute(
        jobs.visitor(),
        ("sheet", upload.identity, options, usual_encoding),
        lambda _: read_sheet(upload.open(), options, usual_encoding=usual_encoding),
        "Reading the file",
    )


def usual_encoding(slot: str) -> str | None:
    """The encoding that was chosen for the table, if this slot's rows go with that table."""
    is_for_table = slot == "predict" and address.word("data") == "Your table"
    if (is_for_table or slot in ("test_rows", "unlabelled")) and (table := uploads.kept("table")):
        return reading_of(table, "table").options.encoding
    return None


def reading_of(upload: Upload, slot: str) -> Reading:
    """The choices so far. A new file keeps them, and the files beside it, if it is a correction."""
    identity, reading = st.session_state.get(f"_reading_{slot}", (None, None))
    if identity == upload.identity:
        is_covered = slot != "table" or not _is_test_file_new()
        return reading if is_covered else remember(upload, slot, reading)
    if reading is None:
        return remember(upload, slot, Reading(ReadOptions()))
    if reading.options.encoding and _is_unicode(upload, reading.options):
        uploads.dropped(slot)["encoding"] = f"{reading.in_words()['encoding']}, as this is Unicode"
        reading = replace(reading, options=replace(reading.options, encoding=None))
    if _is_correction(upload, slot, reading.options, identity[0] == upload.name):
        return remember(upload, slot, reading)
    uploads.drop_companions(slot)
    uploads.dropped(slot).update(reading.in_words())
    for record in ("confirmed", "columns"):
        st.session_state.pop(f"_{record}_{slot}", None)
    return remember(upload, slot, Reading(ReadOptions()))


def _is_unicode(upload: Upload, options: ReadOptions) -> bool:
    with suppress(InputError):
        return not sheet_of(upload, replace(options, encoding=None)).unsure_text
    return False


def _is_correction(upload: Upload, slot: str, options: ReadOptions, has_same_name: bool) -> bool:
    """It has the earlier file's columns, or its name and at least half of them."""
    with suppress(InputError):
        if before := st.session_state.get(f"_columns_{slot}"):
            now = set(sheet_of(upload, options, usual_encoding(slot)).columns)
            return before == now or (has_same_name and 2 * len(before & now) >= len(before))
    return has_same_name


def remember(upload: Upload, slot: str, reading: Reading) -> Reading:
    """Store the choices, less any earlier answer about other rows than these."""
    identity, before = st.session_state.get(f"_reading_{slot}", (None, None))
    if before and identity[1] != upload.digest:
        reading = _without_answers(reading, before, slot)
    elif before and before.options.sheet != reading.options.sheet:
        reading = _without_answers(reading, before, slot, "Dropped with the earlier sheet")
        if slot == "test_rows":
            st.session_state[_COVERED] = None
    if slot == "table":
        if before and _is_test_file_new():  # copies are dropped from the table alone
            covered = replace(before, drop_equal_rows=False)
            reading = _without_answers(reading, covered, slot, "Dropped for the new test rows")
        test = uploads.kept("test_rows")
        st.session_state[_COVERED] = test and test.digest
    st.session_state[f"_reading_{slot}"] = (upload.identity, reading)
    for made_again in reading.in_words():
        uploads.dropped(slot).pop(made_again, None)
    return reading


def _is_test_file_new() -> bool:
    """The word that the rows are independent also covers the test rows that were there."""
    test = uploads.kept("test_rows")
    return test is not None and test.digest != st.session_state.get(_COVERED)


def _without_answers(
    reading: Reading, before: Reading, slot: str, cause: str | None = None
) -> Reading:
    """Take back what was said about the earlier rows, and let the page tell of it."""
    said = reading.in_words()
    if before.groups is False and reading.groups is False:
        reading = replace(reading, groups=None)
    if before.drop_equal_rows:
        reading = replace(reading, drop_equal_rows=False)
    for name, words in said.items():
        if name not in reading.in_words():
            uploads.dropped(slot)[name] = f"{cause}: {words}." if cause else words
    return reading


def note_columns(slot: str, sheet: Sheet) -> None:
    """Record the columns by which a corrected file is known under another name."""
    st.session_state[f"_columns_{slot}"] = set(sheet.columns)


def confirm(slot: str, sheet: Sheet) -> None:
    """Record that the visitor has seen the choices against this sheet's columns."""
    st.session_state[f"_confirmed_{slot}"] = set(sheet.columns)


def is_settled(slot: str, reading: Reading, sheet: Sheet) -> bool:
    """Whether the label is the visitor's or the format's own, and no choice has been lost."""
    if reading.lacking_in(sheet):
        return False
    if not reading.target:
        return bool(sheet.label)
    return st.session_state.get(f"_confirmed_{slot}", set()) == set(sheet.columns)
