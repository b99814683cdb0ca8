"""The commands. Their options load only when one is named, so that `--help` is quick."""

import argparse
from collections.abc import Iterable

from mvbounds.version import __version__

_COMMANDS = {
    "app": "open the dashboard; other options go to `streamlit run`",
    "run": "train an ensemble and print its bounds",
    "certify": "bound the vote of predictions made anywhere",
    "study": "repeat runs, saving each one; start it again to resume",
    "compare": "set the results files of studies side by side, without training",
    "predict": "add a saved model's predictions to a file of rows",
    "check": "exit with 1 if newly labelled rows contradict a saved model's bound",
}


def build_parser(words: Iterable[str]) -> argparse.ArgumentParser:
    """The commands get their options only if `words` names one."""
    parser = argparse.ArgumentParser(
        prog="mvbounds",
        description="PAC-Bayes guarantees for weighted majority votes.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mvbounds {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    parsers = {
        name: commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in _COMMANDS.items()
    }
    if _COMMANDS.keys() & set(words):
        from mvbounds.cli.options import add_options

        add_options(**parsers)
    return parser
