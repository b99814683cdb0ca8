"""Write docs/api.md from the docstrings of the public names."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mvbounds

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
_INTRODUCTION = """# API reference

What this page names is public, and keeps working in later releases. Submodules, and attributes not
listed here, are internal. `help(mvbounds.run)` shows the same text with examples, since
`scripts/api_reference.py` writes this page from the docstrings. `mvbounds.__version__` is the
release. [The command line](command-line.md) has a page of its own.
"""
_PUBLIC = [name for name in vars(mvbounds)["__all__"] if name != "__version__"]
_TOPICS = {
    "runs": "Runs",
    "certificates": "Certificates",
    "theory": "Votes and bounds",
    "checks": "Findings",
    "models": "Models and estimators",
    "datasets": "Data sets",
    "io": "Files",
    "studies": "Studies",
    "audits": "Audits",
    "plots": "Figures",
    "exports": "Tables for papers",
    "exceptions": "Errors and warnings",
}


def sections(item: Any) -> dict[str, str]:
    """A numpydoc docstring by heading, with the text before the first under ""."""
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(item) or "", flags=re.M)
    return dict(zip(["", *parts[1::2]], parts[::2], strict=True))


def entries(section: str) -> Iterator[tuple[str, str, str]]:
    """The name, type and description of each entry of a section such as Parameters."""
    for head, body in re.findall(r"^(\S.*)\n((?: +.*\n?)*)", section, re.M):
        name, _, kind = head.partition(" : ")
        yield name, kind, " ".join(body.split())


def public_methods(owner: type) -> dict[str, Any]:
    """The methods that this package documents in full. The others are internal."""
    return {
        name: method
        for name, method in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_")
        and method.__module__.startswith("mvbounds.")
        and {"Parameters", "Returns"} & set(sections(method))
    }


def _call(name: str, item: Any) -> str:
    if inspect.isclass(item) and "Parameters" not in sections(item):
        return name
    documented = {
        n for names, *_ in entries(sections(item).get("Parameters", "")) for n in names.split(", ")
    }
    shown = [
        p.replace(
            annotation=p.empty,
            default=None if callable(p.default) and p.default is not p.empty else p.default,
        )
        for p in inspect.signature(item).parameters.values()
        if p.name != "self" and (p.name in documented or p.default is p.empty)
    ]
    return f"{name}{inspect.Signature(shown)}".replace("progress=None", "progress=…")


def _describe(name: str, item: Any) -> Iterator[str]:
    doc = sections(item)
    yield f"### {name}\n\n`{_call(name, item)}`\n\n{doc[''].strip()}\n"
    rows = [
        (f"`{key}`" if title != "Returns" else f"→ {key}", text)
        for title in ("Parameters", "Attributes", "Returns")
        for key, _, text in entries(doc.get(title, ""))
    ]
    if inspect.isclass(item):
        bases = [b for b in item.__mro__[1:] if b.__name__ in _PUBLIC]
        inherited = list(public_methods(bases[0]).values()) if bases else []
        own = {n: m for n, m in public_methods(item).items() if m not in inherited}
        rows += [(f"`{_call(n, m)}`", " ".join(sections(m)[""].split())) for n, m in own.items()]
        rows += [("…", f"All that [`{b.__name__}`](#{b.__name__.lower()}) has") for b in bases[:1]]
    if rows:
        lines = (f"| {key} | {text.replace('|', '/')} |" for key, text in rows)
        yield "\n".join(["| | |", "|---|---|", *lines, ""])


def markdown() -> str:
    items = {name: getattr(mvbounds, name) for name in _PUBLIC}
    parts = [_INTRODUCTION]
    for folder, title in _TOPICS.items():
        here = [n for n, item in items.items() if item.__module__.split(".")[1] == folder]
        parts += [f"## {title}\n"] if here else []
        for name in sorted(here, key=lambda name: (name[0].isupper(), name)):
            parts += _describe(name, items.pop(name))
    assert not items, f"no topic for {list(items)}"
    return "\n".join(parts).replace("``", "`")


if __name__ == "__main__":
    PAGE.write_text(markdown(), encoding="utf-8")
