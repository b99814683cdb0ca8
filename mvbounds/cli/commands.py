"""Start a command. Results and warnings go to stdout; progress and notes to stderr."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path
from pkgutil import resolve_name

from mvbounds.cli.parser import build_parser
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.paths import PLUGIN_VARIABLE, SITE, STUDY_VARIABLE

_MODULES = {  # imported on use
    "run": "training",
    "study": "training",
    "compare": "comparing",
    "certify": "certifying",
    "predict": "predicting",
    "check": "predicting",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 for success, 1 for a failed check or failed runs, and 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # δ must not crash an ASCII terminal
    parser = build_parser(sys.argv[1:] if argv is None else argv)
    args, rest = parser.parse_known_args(argv)
    if rest and args.command != "app":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        if args.command == "app":
            return _app(args, rest)
        command = resolve_name(f"mvbounds.cli.{_MODULES[args.command]}:{args.command}_command")
        with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):  # results say it
            return int(command(args))
    except InputError as error:
        print(f"mvbounds: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("mvbounds: stopped", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as after `| head`: the flush at exit must not complain either
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _app(args: argparse.Namespace, options: list[str]) -> int:
    from streamlit.web.cli import main as streamlit

    from mvbounds.dashboard.internals.privacy import keep_private
    from mvbounds.io.plugin import load_plugin
    from mvbounds.studies.table import read_results, study_warnings

    if args.study:
        for warning in study_warnings(read_results(args.study)):
            print(f"Warning: {warning}")
        os.environ[STUDY_VARIABLE] = str(Path(args.study).resolve())
    if args.plugin:
        load_plugin(args.plugin)
        os.environ[PLUGIN_VARIABLE] = str(Path(args.plugin).resolve())
    keep_private()  # a websocket comes before any page
    return int(streamlit(["run", str(SITE / "app.py"), *options], prog_name="streamlit") or 0)
