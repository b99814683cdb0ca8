"""Controls for how an uploaded file is read, and the notes on what was assumed."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from mvbounds.dashboard import readings, safe_text, shell, sources, uploads
from mvbounds.dashboard.uploads import Upload
from mvbounds.exceptions import InputError
from mvbounds.io import ReadOptions, Sheet, as_text, idle_options
from mvbounds.text import counted

_AUTOMATIC = "Automatic"
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "decimal": ("Decimal mark", {"Point, as in 1.5": ".", "Comma, as in 1,5": ","}),
    "day_first": ("Date order", {"Day first": True, "Month first": False}),
    "header": ("Header", {"The first row names the columns": True, "No header": False}),
    "separator": (
        "Separator",
        {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Spaces": " "},
    ),
    "encoding": (
        "Encoding",
        {
            name: name
            for name in (
                "utf-8",
                "utf-16",
                "cp1252",
                "cp1250",
                "cp1251",
                "mac-roman",
                "cp932",
                "gb18030",
                "cp949",
            )
        },
    ),
}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 60


class FileForm:
    """Each choice is stored as it is made, so other pages see it even if reading then fails."""

    def __init__(self, upload: Upload, slot: str) -> None:
        self._slot, self.reading = slot, readings.reading_of(upload, slot)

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
            store(value) if store else self._choose(**{name: value})

        return {"key": key, "on_change": changed}

    def sheet(self, read: Callable[[Upload, ReadOptions], Sheet] = readings.sheet_of) -> Sheet:
        """Offer the reading options and a workbook's sheets, and read the file."""
        names: tuple[str, ...] = ()
        options, idle = self.reading.options, []
        with suppress(InputError):  # the reading below reports it
            first = read(self.upload, replace(options, sheet=None))
            names, idle = first.sheet_names, idle_options(first.kind)
        if any(getattr(options, name) is not None for name in idle):  # set for another format
            options = replace(options, **dict.fromkeys(idle))
            self._choose(options=options)
            self.reading = replace(self.reading, options=options)
        chosen = sum(getattr(options, name) is not None for name in _OPTIONS)
        title = "How to read the file" + (f": {counted(chosen, 'option')} set" if chosen else "")
        if usable := [name for name in _OPTIONS if name not in idle]:
            with st.expander(title, bool(chosen), icon=":material/tune:"), st.grid(3):
                for name in usable:
                    label, values = _OPTIONS[name]
                    self._option(name, label, {_AUTOMATIC: None} | values)
        is_second = self._slot not in (sources.TABLE, sources.VOTES)
        with sources.naming(self.upload, "above") if is_second else nullcontext():
            if len(names) > 1 or options.sheet:
                sheets = {name: name for name in (*names, options.sheet) if name}
                self._option("sheet", "Sheet", {"The first that holds a table": None} | sheets)
            return read(self.upload, options)

    def _option(self, name: str, label: str, values: dict[str, Any]) -> None:
        def store(shown: str) -> None:
            options = readings.reading_of(self.upload, self._slot).options
            self._choose(options=replace(options, **{name: values[shown]}))

        position = list(values.values()).index(getattr(self.reading.options, name))
        st.selectbox(label, values, position, **self.control(name, store))

    def _choose(self, **choices: Any) -> None:
        reading = readings.reading_of(self.upload, self._slot)
        readings.remember(self.upload, self._slot, replace(reading, **choices))


def preview(sheet: Sheet) -> None:
    """The top of the file, as it is written."""
    columns = list(sheet.columns.items())[:_PREVIEW_COLUMNS]
    top = pd.DataFrame(
        {name: as_text(column.head(_PREVIEW_ROWS)).astype("str") for name, column in columns}
    )
    width = counted(len({*sheet.columns, *sheet.sparse_names}), "column")
    st.caption(f"The file has {counted(sheet.n_rows, 'row')} and {width}. It starts:")
    st.dataframe(top, hide_index=True, height=min(250, 38 + 35 * len(top)))


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        st.markdown("**What was assumed**")
        safe_text.bullets(notes)


def onward(source: str) -> None:
    """Lead to the bounds, once the sidebar is set to this upload."""
    if st.session_state["data"] == source:
        shell.link("bounds", "See its bounds")
    else:
        use = {"data": source}
        st.button("Use this file", type="primary", on_click=st.session_state.update, args=(use,))
