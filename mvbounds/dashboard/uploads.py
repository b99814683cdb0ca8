"""Uploaded files, kept in the visitor's own session so that they survive page switches."""

import hashlib
import io
from dataclasses import dataclass, field

import streamlit as st

from mvbounds.dashboard.safe_text import escape_markdown

# Further files that belong to the first, and go when the first changes.
_COMPANIONS = {"table": ("test_rows", "unlabelled", "predict"), "votes": ("labels", "test_votes")}


@dataclass(frozen=True)
class Upload:
    """Two uploads are equal only if every byte is, so a changed file is never a cache hit."""

    name: str
    digest: str
    content: bytes = field(repr=False, compare=False)

    def open(self) -> io.BytesIO:
        file = io.BytesIO(self.content)
        file.name = self.name
        return file

    @property
    def identity(self) -> tuple[str, str]:
        """What a cache key holds in place of the upload, so that it does not keep the bytes."""
        return self.name, self.digest


def kept(slot: str) -> Upload | None:
    return st.session_state.get(f"_kept_{slot}")


def keep(slot: str, name: str, content: bytes, selects: str | None = None) -> None:
    """Hold a file. `selects` is the sidebar's data set to switch to."""
    _discard(slot)
    st.session_state[f"_kept_{slot}"] = Upload(name, hashlib.sha256(content).hexdigest(), content)
    if selects:
        st.session_state["data"] = selects


def uploader(
    slot: str, label: str, *, help: str | None = None, selects: str | None = None
) -> Upload | None:
    """A file picker, and the file that it last got."""
    owner = next((kept(main) for main, others in _COMPANIONS.items() if slot in others), None)
    key = f"upload_{slot}_{owner.digest}" if owner else f"upload_{slot}"

    def changed() -> None:
        if (file := st.session_state[key]) is None:
            _discard(slot)
        else:
            keep(slot, file.name, file.getvalue(), selects)

    shown = st.file_uploader(label, key=key, help=help, on_change=changed)
    upload = kept(slot)
    if upload and shown is None:  # the picker itself forgets its file on a page switch
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Using {escape_markdown(upload.name)}", width="content")
            st.button(
                "Remove", key=f"remove_{slot}", on_click=_discard, args=(slot,), size="medium"
            )
    return upload


def _discard(slot: str) -> None:
    for each in (slot, *_COMPANIONS.get(slot, ())):
        st.session_state.pop(f"_kept_{each}", None)
