"""A report in one HTML file, which loads nothing: a page in plain words, and an appendix."""

import os
from importlib.resources import files

from plotly.offline import get_plotlyjs

from mvbounds.exceptions import InputError
from mvbounds.exports.markup import box
from mvbounds.exports.report_appendix import appendix
from mvbounds.exports.report_summary import summary
from mvbounds.exports.run_facts import RunFacts
from mvbounds.io.saving import write_atomically
from mvbounds.theory.proofs.base import Proof

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)


def write_report(path: str | os.PathLike[str], proof: Proof, run: RunFacts | None = None) -> None:
    """Write any certificate's report. The run that it came from, if given, adds to it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The report needs a path, not a {type(path).__name__}.")
    run = run or RunFacts(proof.scope.findings, column_use=proof.scope.column_use)
    write_atomically(path, document(proof, run).encode())


def document(proof: Proof, run: RunFacts) -> str:
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>mvbounds report</title><style>{style}</style><script>{get_plotlyjs()}</script>"
    )
    pages = box("main", summary(proof, run)) + box("aside", appendix(proof, run))
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>{pages}</body></html>'
