"""A report in one HTML file, which loads nothing: a page in plain words, and an appendix."""

import os
from collections.abc import Sequence
from importlib.resources import files

from plotly.offline import get_plotlyjs

from mvbounds.exceptions import InputError
from mvbounds.exports.markup import box
from mvbounds.exports.report_appendix import appendix
from mvbounds.exports.report_run import ReportedRun
from mvbounds.exports.report_summary import summary
from mvbounds.io.saving import write_atomically
from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.result import Result
from mvbounds.theory.certificates.base import Certificate
from mvbounds.theory.weights.weightings import MAIN_WEIGHTINGS

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)


def write_report(
    path: str | os.PathLike[str], certificate: Certificate, run: ReportedRun | None = None
) -> None:
    """Write any certificate's report. The run that it came from, if given, adds to it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The report needs a path, not a {type(path).__name__}.")
    write_atomically(path, _document(certificate, run).encode())


def report_html(
    result: Result,
    method: MethodLike,
    weightings: Sequence[str] = MAIN_WEIGHTINGS,
    bounds: Sequence[str] = (),
) -> str:
    """The report on one method of a run. The appendix compares these weightings and bounds."""
    run = ReportedRun(result, method, weightings, bounds)
    return _document(run.vote.certificate, run)


def _document(certificate: Certificate, run: ReportedRun | None) -> str:
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    head = (
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>mvbounds report</title><style>{style}</style><script>{get_plotlyjs()}</script>"
    )
    pages = box("main", summary(certificate, run)) + box("aside", appendix(certificate, run))
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>{pages}</body></html>'
