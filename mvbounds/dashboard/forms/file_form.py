"""Controls for how an uploaded file is read, and the notes on what was assumed."""

import codecs
from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mvbounds.dashboard.forms import readings
from mvbounds.dashboard.internals import uploads
from mvbounds.dashboard.internals.uploads import Upload
from mvbounds.dashboard.state import sources
from mvbounds.dashboard.views import safe_text
from mvbounds.dashboard.views.tables import show_rows
from mvbounds.exceptions import InputError
from mvbounds.io.formats.detection import idle_options
from mvbounds.io.formats.sheet import ReadOptions, Sheet
from mvbounds.io.inference.labels import as_text
from mvbounds.text import counted, quoted

_AUTOMATIC = "Automatic"
_NOT_UNICODE = {
    "Western European (cp1252)": "cp1252",
    "Western European, Mac (mac-roman)": "mac-roman",
    "Central European (cp1250)": "cp1250",
    "Baltic (cp1257)": "cp1257",
    "Turkish (cp1254)": "cp1254",
    "Cyrillic (cp1251)": "cp1251",
    "Greek (cp1253)": "cp1253",
    "Hebrew (cp1255)": "cp1255",
    "Arabic (cp1256)": "cp1256",
    "Thai (cp874)": "cp874",
    "Simplified Chinese (gb18030)": "gb18030",
    "Traditional Chinese (cp950)": "cp950",
    "Japanese (cp932)": "cp932",
    "Korean (cp949)": "cp949",
}
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "decimal": ("Decimal mark", {"Point, as in 1.5": ".", "Comma, as in 1,5": ","}),
    "day_first": ("Date order", {"Day first": True, "Month first": False}),
    "header": ("Header", {"The first row names the columns": True, "No header": False}),
    "separator": (
        "Separator",
        {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Spaces": " "},
    ),
    "encoding": ("Encoding", {"UTF-8": "utf-8", "UTF-16": "utf-16"} | _NOT_UNICODE),
}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 60


class FileForm:
    """Each choice is stored as it is made, so other pages see it even if reading then fails."""

    def __init__(self, upload: Upload, slot: str) -> None:
        self._slot, self.reading = slot, readings.reading_of(upload, slot)
        uploads.show_dropped(slot)

    @property
    def upload(self) -> Upload:
        """Looked up and not held: Streamlit keeps a form's callbacks after its file has gone."""
        upload = uploads.kept(self._slot)
        assert upload
        return upload

    def control(
        self, name: str, store: Callable[[Any], None] | None = None, shown: Sequence[Hashable] = ()
    ) -> dict[str, Any]:
        """A widget's key and callback. It starts from the stored choice when `shown` changes."""
        key = f"{self._slot}-{name}-{hash((self.upload.identity, *shown))}"

        def changed() -> None:
            value = st.session_state[key]
            value = (tuple(value) or None) if isinstance(value, list) else value
            store(value) if store else self.choose(**{name: value})

        return {"key": key, "on_change": changed}

    def sheet(
        self,
        read: Callable[[Upload, ReadOptions], Sheet] | None = None,
        options_in: DeltaGenerator | None = None,
    ) -> Sheet:
        """Offer the reading options and a workbook's sheets, and read the file."""
        read = read or partial(
            readings.sheet_of, usual_encoding=readings.usual_encoding(self._slot)
        )
        names: tuple[str, ...] = ()
        options, idle = self.reading.options, []
        with suppress(InputError):  # the reading below reports it
            first = read(self.upload, replace(options, sheet=None))
            names, idle = first.sheet_names, idle_options(first.kind)
        if any(getattr(options, name) is not None for name in idle):  # set for another format
            unset: dict[str, Any] = dict.fromkeys(idle)
            options = replace(options, **unset)
            self.choose(options=options)
            self.reading = replace(self.reading, options=options)
        chosen = sum(getattr(options, name) is not None for name in _OPTIONS)
        title = "How to read the file" + (f": {counted(chosen, 'option')} set" if chosen else "")
        if usable := [name for name in _OPTIONS if name not in idle]:
            box = (options_in or st).expander(title, bool(chosen), icon=":material/tune:")
            with box, st.grid(3):
                for name in usable:
                    label, values = _OPTIONS[name]
                    self._option(name, label, {_AUTOMATIC: None} | values)
        with suppress(InputError):
            if sample := read(self.upload, replace(options, sheet=None, encoding=None)).unsure_text:
                self._ask_for_encoding(sample)
        is_second = self._slot not in (sources.TABLE, sources.VOTES)
        with sources.naming(self.upload, "above") if is_second else nullcontext():
            if len(names) > 1 or options.sheet:
                sheets = {name: name for name in (*names, options.sheet) if name}
                self._option("sheet", "Sheet", {"The first that holds a table": None} | sheets)
            sheet = read(self.upload, options)
        readings.note_columns(self._slot, sheet)
        return sheet

    def _ask_for_encoding(self, sample: bytes) -> None:
        """Only the visitor can tell which reading is words. Those that fail are not offered."""
        texts, chosen = {}, self.reading.options.encoding
        for name, encoding in _NOT_UNICODE.items():
            with suppress(UnicodeError):  # incremental, since the sample may end inside a letter
                texts[name] = quoted(codecs.getincrementaldecoder(encoding)().decode(sample))
        encodings = [_NOT_UNICODE[name] for name in texts]
        with st.expander("The file is not Unicode", not chosen, icon=":material/translate:"):
            st.radio(
                "Which of these reads right?",
                texts,
                encodings.index(chosen) if chosen in encodings else None,
                format_func=lambda name: safe_text.escape_markdown(f"{texts[name]} {name}"),
                **self.control("script", self._setter("encoding", _NOT_UNICODE), (chosen,)),
            )

    def _option(self, name: str, label: str, values: dict[str, Any]) -> None:
        position = list(values.values()).index(chosen := getattr(self.reading.options, name))
        control = self.control(name, self._setter(name, values), (chosen,))
        st.selectbox(label, values, position, **control)

    def _setter(self, name: str, values: dict[str, Any]) -> Callable[[str], None]:
        def store(shown: str) -> None:
            options = readings.reading_of(self.upload, self._slot).options
            self.choose(options=replace(options, **{name: values[shown]}))

        return store

    def choose(self, **choices: Any) -> None:
        reading = readings.reading_of(self.upload, self._slot)
        readings.remember(self.upload, self._slot, replace(reading, **choices))


def preview(sheet: Sheet) -> None:
    """The top of the file, as it is written."""
    columns = list(sheet.columns.items())[:_PREVIEW_COLUMNS]
    top = pd.DataFrame(
        {name: as_text(column.head(_PREVIEW_ROWS)).astype("str") for name, column in columns}
    )
    width = counted(len({*sheet.columns, *sheet.sparse_names}), "column")
    start = f"Its first {len(columns)} start" if len(sheet.columns) > len(columns) else "It starts"
    st.caption(f"The file has {counted(sheet.n_rows, 'row')} and {width}. {start}:")
    show_rows(top)


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        with st.container(gap="xxsmall"):
            st.markdown("**What was repaired or assumed**")
            safe_text.bullets(notes)
