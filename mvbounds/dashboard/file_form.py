"""Controls for how an uploaded file is read, and the notes on what was assumed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from mvbounds.dashboard import safe_text, sources
from mvbounds.dashboard.sources import Reading
from mvbounds.dashboard.uploads import Upload
from mvbounds.io import ReadOptions, Sheet, as_text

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
        self._upload, self._slot = upload, slot
        self.reading = Reading(ReadOptions())

    def state(self, name: str, *depends_on: object) -> dict[str, Any]:
        """A widget's state: kept across pages, and fresh when the file or its options change."""
        key = f"{self._slot}-{name}-{self._upload.digest[:16]}-{hash(depends_on)}"
        return {"key": key, "persist_state": "session"}

    def choose(self, **choices: Any) -> None:
        self.reading = replace(self.reading, **choices)
        sources.remember(self._upload, self._slot, self.reading)

    def options(self) -> ReadOptions:
        chosen = {}
        with st.expander("How to read the file", icon=":material/tune:"), st.grid(3):
            for name, (label, values) in _OPTIONS.items():
                shown = st.selectbox(label, [_AUTOMATIC, *values], **self.state(name))
                chosen[name] = values.get(shown)
        self.choose(options=ReadOptions(**chosen))
        return self.reading.options

    def sheet(self, options: ReadOptions) -> Sheet:
        """Read the file, offering a workbook's other sheets."""
        sheet = sources.sheet_of(self._upload, options)
        if len(sheet.sheet_names) < 2:
            return sheet
        name = st.selectbox(
            "Sheet",
            sheet.sheet_names,
            None,
            placeholder="The first that holds a table",
            **self.state("sheet"),
        )
        self.choose(options=replace(self.reading.options, sheet=name))
        return sources.sheet_of(self._upload, replace(options, sheet=name))


def preview(sheet: Sheet) -> None:
    """The top of the file, as it is written."""
    columns = list(sheet.columns.items())[:_PREVIEW_COLUMNS]
    top = pd.DataFrame(
        {name: as_text(column.head(_PREVIEW_ROWS)).astype("str") for name, column in columns}
    )
    st.caption(f"The file has {sheet.n_rows:,} rows and {len(sheet.columns):,} columns. It starts:")
    st.dataframe(top, hide_index=True, height=min(250, 38 + 35 * len(top)))


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        st.markdown("**What was assumed**")
        safe_text.bullets(notes)
