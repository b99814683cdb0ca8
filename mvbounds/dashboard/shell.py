"""The frame around every page: navigation, the sidebar, and errors shown in place."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import streamlit as st

from mvbounds.checks.finding import DEPENDENCE, Finding
from mvbounds.dashboard.forms import sidebar
from mvbounds.dashboard.internals import history, server
from mvbounds.dashboard.running import turns
from mvbounds.dashboard.state import address, kept_studies, results, sources
from mvbounds.dashboard.state.choices import CONTROLS, Choices
from mvbounds.dashboard.state.results import View
from mvbounds.dashboard.views import safe_text
from mvbounds.exceptions import InputError
from mvbounds.paths import SITE
from mvbounds.reporting.tables import describe
from mvbounds.runs.result import Result

# Each page's URL is its file's stem.
PAGES = {
    "bounds": "Bounds",
    "errors": "Errors",
    "weights": "Weights",
    "sweeps": "Sweeps",
    "tighten": "Tighten",
    "decide": "Decide",
    "study": "Study",
    "data": "Data",
    "export": "Export",
    "learn": "Learn",
}

MENU = {
    "": ("bounds", "learn"),
    "Explore": ("errors", "weights", "sweeps", "study"),
    "Your model": ("data", "tighten", "decide", "export"),
}

_HERE = Path(__file__).parent
_choices: ContextVar[Choices] = ContextVar("choices")


def run() -> None:
    """Draw the sidebar, then the page that the URL names."""
    server.adjust()
    server.start_tidying()
    st.set_page_config(page_icon=str(_HERE / "icon.svg"), layout="wide")
    page = st.navigation(_pages(), position="top")
    address.arrive(page.url_path)
    st.set_page_config(page_title=f"{page.title} · mvbounds")
    st.logo(str(_HERE / "logo.svg"), icon_image=str(_HERE / "icon.svg"), size="large")
    st.html(_HERE / "internals" / "style.css")
    with st.container(key="unseen"):
        history.keep()
        kept_studies.carry(is_study_page=page.url_path == "study")
    mark = _choices.set(sidebar.draw())
    try:
        with turns.page((page.title, repr(sorted(address.everything().items())))):
            page.run()
    except sources.FileNeeded as need:
        ask_for_file(need)
    except sources.SecondFileError as error:
        safe_text.error(error)
        if page.url_path not in ("data", "export"):
            link("data", "Go to the Data page")
    except InputError as error:
        safe_text.error(error)
    finally:
        _choices.reset(mark)


def enter() -> Choices:
    """Every page calls this first.

    On a fresh server, Streamlit runs a deep-linked file of pages/ without app.py. The shell then
    runs from here, draws that same page, and stops the script.
    """
    if _choices.get(None) is None:
        run()
        st.stop()
    return _choices.get()


def source_of(choices: Choices) -> sources.ChosenData:
    if choices.data in sources.EXAMPLES:
        return sources.example(choices.data)
    if choices.data == sources.TABLE:
        return sources.uploaded_table()
    if choices.data == sources.VOTES:
        return sources.uploaded_votes()
    return sources.bundled(choices.data, **choices.synthetic)


def view_of(choices: Choices, preview: Callable[[Result], None] | None = None) -> View:
    source = source_of(choices)
    settings = choices.settings if source.data else None
    voters = source.record.n_voters if source.record else choices.settings.n_voters
    result = results.result_of(source, settings, choices.delta, choices.prior(voters), preview)
    return View(source, result, choices.show_all).solve()


def current_view(
    *, introduce: bool = True, split: bool = True, preview: Callable[[Result], None] | None = None
) -> View:
    """The result that the sidebar asks for. Findings about its data are never left out."""
    view = view_of(_choices.get(), preview)
    if introduce:
        st.caption(safe_text.escape_markdown(describe(view.result, split=split)))
    warn(view.result.findings)
    if _choices.get().splits_patients:
        st.caption(f"To cover new patients, turn on “{CONTROLS['groups'][0]}” in the sidebar.")
    return view


def warn(findings: Iterable[Finding]) -> None:
    """Show them, and lead to the page where they can be overruled or mended."""
    safe_text.findings(findings := list(findings))
    is_open = any(f.kind in DEPENDENCE or f.consequence == "withheld" for f in findings)
    if is_open and _choices.get().is_own:
        link("data", "Change this on the Data page")


def ask_for_file(need: sources.FileNeeded) -> None:
    st.info(str(need), icon=":material/upload_file:")
    link("data", "Go to the Data page")


def say_withheld(lack: str) -> None:
    """Stands in for charts that would be empty. The finding and its link are above it already."""
    st.info(f"{lack} while the guarantee is withheld. The warning above says why.")


def link(stem: str, label: str) -> None:
    """A link to another page, which keeps the visitor's session and settings."""
    st.page_link(_file(stem), label=label, icon=":material/arrow_forward:")


def go_to(stem: str) -> None:
    """Leave for another page, with the visitor's session and settings."""
    st.switch_page(_file(stem))


def _pages() -> dict[str, list[Any]]:
    """The first page lives at /, so a hidden twin makes /bounds work as well."""
    menu = {
        group: [st.Page(_file(stem), title=PAGES[stem]) for stem in stems if stem != "bounds"]
        for group, stems in MENU.items()
    }
    menu[""].insert(0, st.Page(_file("bounds"), title="Bounds", url_path="home", default=True))
    menu[""].append(st.Page(_file("bounds"), title="Bounds", visibility="hidden"))
    return menu


def _file(stem: str) -> Path:
    return SITE / "pages" / f"{stem}.py"
