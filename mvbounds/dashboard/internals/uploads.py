"""Uploaded files, kept in the visitor's own session so that they survive page switches."""

import hashlib
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mvbounds import limits
from mvbounds.dashboard.state import address
from mvbounds.dashboard.views import safe_text
from mvbounds.exceptions import LimitError
from mvbounds.text import quoted

# Further files that belong to the first. They stay with a corrected one, and go with any other.
_COMPANIONS = {
    "table": {
        "test_rows": "the test file",
        "unlabelled": "the unlabelled rows",
        "predict": "the rows to predict",
    },
    "votes": {"labels": "the labels", "test_votes": "the test votes"},
}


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


_HELD: WeakValueDictionary[int, Upload] = WeakValueDictionary()  # of all sessions that are alive


def kept(slot: str) -> Upload | None:
    return st.session_state.get(f"_kept_{slot}")


def keep(slot: str, name: str, content: bytes, selects: str | None = None) -> None:
    """Hold a file, if there is room. `selects` is the label of the data set to switch to."""
    going = kept(slot)
    more = len(content) - (len(going.content) if going else 0)
    own = [value for key, value in st.session_state.items() if str(key).startswith("_kept_")]
    try:
        limits.VISITOR_MIB.check(_mib(own, more), "With this file, what you hold", "Remove another")
        limits.UPLOADS_MIB.check(
            _mib(_HELD.values(), more), "With this file, what the server holds", "Try again later"
        )
    except LimitError as error:
        st.session_state[f"_refused_{slot}"] = str(error)
        return
    if going:
        dropped(slot).clear()
    upload = Upload(name, hashlib.sha256(content).hexdigest(), content)
    st.session_state[f"_kept_{slot}"] = _HELD[id(upload)] = upload
    if selects:
        address.change(data=selects, **dict.fromkeys(address.OF_ONE_TABLE))


def dropped(slot: str) -> dict[str, str]:
    """The files and choices that went with the slot's earlier file, in words. It may be changed.

    What went for another cause is a whole sentence, with its full stop.
    """
    return st.session_state.setdefault(f"_dropped_{slot}", {})


def show_dropped(slot: str) -> None:
    for given_again in [name for name in dropped(slot) if kept(name)]:
        del dropped(slot)[given_again]
    if lost := dropped(slot).values():
        sentences = [words for words in lost if words.endswith(".")]
        if with_file := [words for words in lost if words not in sentences]:
            sentences.insert(0, f"Dropped with the earlier file: {'; '.join(with_file)}.")
        safe_text.warning(
            f"{' '.join(sentences)} That can change the guarantee, so give again what still "
            "applies."
        )


def drop_companions(slot: str) -> None:
    for each, what in _COMPANIONS.get(slot, {}).items():
        if upload := st.session_state.pop(f"_kept_{each}", None):
            dropped(slot)[each] = f"{what} {quoted(upload.name)}"


def uploader(
    slot: str,
    label: str,
    *,
    help: str | None = None,
    selects: str | None = None,
    is_compact: bool = False,
) -> Upload | None:
    """A file picker, and the file that it last got. A compact one is a button in a line."""

    def take(file: UploadedFile) -> None:
        keep(slot, file.name, file.getvalue(), selects)

    if not is_compact:
        _picker(slot, label, take, help=help)
        return _shown(slot)
    with st.container(horizontal=True, vertical_alignment="center", key=f"compact-{slot}"):
        _picker(slot, label, take, label_visibility="collapsed", width=180)
        return _shown(slot)


def uploader_of_several(slot: str, label: str) -> list[Upload]:
    """A picker that adds to the files that it got before. Each has a slot of its own."""
    slots = st.session_state.setdefault(f"_slots_{slot}", [slot])

    def take(file: UploadedFile) -> None:
        slots.append(f"{slot}_{len(slots)}")
        keep(slots[-1], file.name, file.getvalue())

    _picker(slot, label, take, accept_multiple_files=True)
    return [upload for each in slots if (upload := _shown(each))]


def _picker(slot: str, label: str, take: Callable[[UploadedFile], None], **more: Any) -> None:
    """The picker is new after each file, so that Streamlit holds no copy outside the limits."""
    turn = st.session_state.get(f"_turn_{slot}", 0)
    key = f"upload_{slot}_{turn}"

    def changed() -> None:
        if (got := st.session_state[key]) and (context := get_script_run_ctx()):
            for file in got if isinstance(got, list) else [got]:
                take(file)
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            st.session_state[f"_turn_{slot}"] = turn + 1

    st.file_uploader(label, key=key, on_change=changed, **more)


def _shown(slot: str) -> Upload | None:
    """The slot's file, with its name and a button to remove it, or else why it was refused."""
    if refusal := st.session_state.pop(f"_refused_{slot}", None):
        safe_text.error(refusal)
    if upload := kept(slot):
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.markdown(f"Using {safe_text.escape_markdown(upload.name)}", width="content")
            st.button("Remove", key=f"remove_{slot}", on_click=_remove, args=(slot,), size="medium")
    else:
        show_dropped(slot)
    return upload


def _mib(uploads: Iterable[Upload], more: int) -> float:
    return (more + sum(len(upload.content) for upload in list(uploads))) / limits.MIB


def _remove(slot: str) -> None:
    st.session_state.pop(f"_kept_{slot}", None)
    drop_companions(slot)
