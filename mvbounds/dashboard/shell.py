"""The frame around every page: navigation, the sidebar, and errors shown in place."""

from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

from mvbounds.dashboard import results, safe_text, server, sidebar, sources
from mvbounds.dashboard.results import View
from mvbounds.dashboard.sidebar import Choices
from mvbounds.exceptions import InputError
from mvbounds.paths import SITE
from mvbounds.reporting import describe

# Each page's URL is its file's stem.
PAGES = {
    "bounds": "Bounds",
    "errors": "Errors",
    "weights": "Weights",
    "sweeps": "Sweeps",
    "tighten": "Tighten",
    "study": "Study",
    "data": "Data",
    "export": "Export",
    "learn": "Learn",
}

_HERE = Path(__file__).parent
_choices: ContextVar[Choices] = ContextVar("choices")


def run() -> None:
    """Draw the sidebar, then the page that the URL names."""
    server.adjust()
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    page = st.navigation(_pages(), position="top")
    st.set_page_config(page_title=f"{page.title} · mvbounds")
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "icon.svg"), size="large")
    st.html(_HERE / "style.css")
    mark = _choices.set(sidebar.draw())
    try:
        page.run()
    except sources.FileNeeded as need:
        st.info(str(need), icon=":material/upload_file:")
        link("data", "Go to the Data page")
    except sources.SecondFileError as error:
        safe_text.error(error)
        if page.url_path not in ("data", "export"):
            link("data", "Go to the Data page")
    except InputError as error:
        safe_text.error(error)
    finally:
        _choices.reset(mark)
        server.collect_garbage()


def enter() -> Choices:
    """Every page calls this first.

    On a fresh server, Streamlit runs a deep-linked file of pages/ without app.py. The shell then
    runs from here, draws that same page, and stops the script.
    """
    if _choices.get(None) is None:
        run()
        st.stop()
    return _choices.get()


def current_source() -> sources.ChosenData:
    choices = _choices.get()
    if choices.data in sources.EXAMPLES:
        return sources.example(choices.data)
    own = {sources.TABLE: sources.uploaded_table, sources.VOTES: sources.uploaded_votes}
    if choices.data in own:
        return own[choices.data]()
    return sources.bundled(choices.data, **choices.synthetic)


def current_view(*, introduce: bool = True) -> View:
    """The sidebar's result, under a line that says what it is and any doubts about it."""
    choices, source = _choices.get(), current_source()
    settings = choices.settings if source.data else None
    voters = source.ensemble.n_voters if source.ensemble else choices.settings.n_voters
    result = results.result_of(source, settings, choices.delta, choices.prior(voters))
    if introduce:
        st.caption(safe_text.escape_markdown(describe(result)))
    for warning in result.warnings:
        safe_text.warning(warning)
    return View(source, result, choices.show_all).solve()


def link(stem: str, label: str) -> None:
    """A link to another page, which keeps the visitor's session and settings."""
    st.page_link(_file(stem), label=label, icon=":material/arrow_forward:")


def go_to(stem: str, **link: str) -> None:
    """Leave for another page, with the visitor's session and settings."""
    st.switch_page(_file(stem), query_params=link)


def _pages() -> list[Any]:
    """The first page lives at /, so a hidden twin makes /bounds work as well."""
    (first, first_title), *others = PAGES.items()
    return [
        st.Page(_file(first), title=first_title, url_path="home", default=True),
        *(st.Page(_file(stem), title=title) for stem, title in others),
        st.Page(_file(first), title=first_title, visibility="hidden"),
    ]


def _file(stem: str) -> Path:
    return SITE / "pages" / f"{stem}.py"
