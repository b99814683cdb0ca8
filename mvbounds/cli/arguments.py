"""The command line's grammar. Choices and help come from the library's tables."""

import argparse
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from mvbounds import datasets, ensembles, io, runs, theory
from mvbounds.exceptions import InputError
from mvbounds.text import listing, quoted
from mvbounds.version import __version__

_COMMANDS = ("run", "certify", "study", "predict", "check")


def build_parser(words: Container[str] = _COMMANDS) -> argparse.ArgumentParser:
    """Only commands among `words` get their options, since the tables are slow to import."""
    parser = argparse.ArgumentParser(
        prog="mvbounds",
        description="PAC-Bayes guarantees for weighted majority votes.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mvbounds {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    app = command("app", "open the dashboard; other options go to `streamlit run`")
    app.add_argument("--study", metavar="FILE", help="a results file for the Study page to open")

    run = command("run", "train an ensemble and print its bounds")
    certify = command("certify", "bound the vote of predictions made anywhere")
    study = command("study", "repeat runs, saving each one; start it again to resume")
    predict = command("predict", "add a saved model's predictions to a file of rows")
    check = command("check", "exit with 1 if newly labelled rows contradict a saved model's bound")
    if "run" in words:
        _add_training(run, None)
        run.add_argument("--unlabelled", metavar="FILE", help="unlabelled rows, for the DIS bound")
        run.add_argument("--test", metavar="FILE", help="labelled rows, in place of a test share")
        run.add_argument("--test-sheet", metavar="NAME", help="the sheet of the test rows")
        run.add_argument("--unlabelled-sheet", metavar="NAME", help="that of the unlabelled rows")
        run.add_argument("--all", action="store_true", help="print every bound and weighting")
        _add_method(run, run)
        run.add_argument("--save", metavar="FILE", help="save the method's model here")
    if "certify" in words:
        add = certify.add_argument
        add("votes", metavar="VOTES_FILE", help="a label column and one per voter, .npy or .npz")
        either = certify.add_mutually_exclusive_group()
        either.add_argument(
            "--weighting", choices=theory.WEIGHTINGS, default="tnd", help="default: tnd"
        )
        _add_method(certify, either)
        add("--test", metavar="FILE", help="a votes table of separate test rows")
        add("--test-sheet", metavar="NAME", help="their sheet, if it is not that of --sheet")
        add("--labels", metavar="FILE.npy", help="the labels, for outputs that were saved without")
        _add_file(certify)
    if "study" in words:
        _add_training(study, "+")
        add = study.add_argument
        add("--repeats", metavar="R", type=int, required=True, help="runs a data set")
        add("--out", metavar="FILE.csv", required=True, help="the results file")
        add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    _add_model(predict, "rows with the model's feature columns")
    predict.add_argument("--out", metavar="FILE", required=True, help="in the format of the rows")
    add = _add_model(check, "rows with the model's feature columns, and labels")
    add("--target", metavar="COL", help="the label column (as in training)")
    add("--groups", metavar="COL", help="the column that says whose row it is (as in training)")
    add("--missing-labels", metavar="TEXT", nargs="*", help="the labels that mean “no label”")
    for add in (run.add_argument, certify.add_argument, study.add_argument):
        add("--delta", metavar="D", type=float, default=0.05, help="chance a bound fails (0.05)")
        add("--prior", metavar="SHARES", help="one share a voter, such as 2,1,1, or a weights.csv")
    for each in (app, run, certify, study):
        each.add_argument("--plugin", metavar="FILE", help="a Python file with your own bounds")
    for each in (run, certify, study):
        add = each.add_mutually_exclusive_group().add_argument
        add("--latex", action="store_true", help="print the table for LaTeX, with booktabs")
        if each is not study:
            add("--json", action="store_true", help="print JSON instead of a table")
    return parser


def settings_of(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments, shared by `run` and `study`, that were given."""
    return _given(args, ["delta", "n_jobs", "cross_fit", *(f.name for f in fields(runs.Settings))])


def file_options_of(args: argparse.Namespace) -> dict[str, Any]:
    """The options, shared by every reader, that were given."""
    return _given(args, (field.name for field in fields(io.ReadOptions)))


def options_by_file(args: argparse.Namespace, files: Sequence[str | None]) -> list[dict[str, Any]]:
    """The reading options that each file has a use for. One that no file can use is refused.

    None stands for a bundled set, or a file that was not given.
    """
    given = file_options_of(args)
    options, shares = io.ReadOptions(**given), []
    for file in files:
        idle = [] if file else list(given)
        # A single file's reader refuses by itself, and a pipe can be read only once.
        if given and file and sum(map(bool, files)) > 1 and Path(file).is_file():
            idle = io.idle_options(io.kind_of(file, options), options)
        shares.append({name: value for name, value in given.items() if name not in idle})
    if unused := [name for name in given if not any(name in share for share in shares)]:
        why = f"none of {listing(filter(None, files))}" if any(files) else "no bundled set"
        raise InputError(f"{flag_of(unused[0])} is for reading a file, and applies to {why}.")
    return shares


def own_sheet(args: argparse.Namespace, second: str) -> dict[str, Any]:
    """The sheet that was named for the file of --test or --unlabelled."""
    sheet = getattr(args, f"{second}_sheet")
    if sheet is not None and not getattr(args, second):
        raise InputError(f"--{second}-sheet needs the workbook too: give it as --{second}.")
    return {} if sheet is None else {"sheet": sheet}


def refuse_idle(file: str, options: "io.ReadOptions") -> None:
    """Refuse an option that the file's format has no use for."""
    if options != io.ReadOptions() and Path(file).is_file():
        io.refuse_idle(io.kind_of(file, options), options, io.name_of(file))


@contextmanager
def naming(file: str, flag: str) -> Iterator[None]:
    """Let an error about a second file say which file it is."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"In {flag} {quoted(io.name_of(file))}: {error}") from error


def table_options_of(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `read_table` that were given, beyond those of every reader."""
    return _given(args, ["features", "groups", "missing_labels", "drop_equal_rows"])


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, a file that cannot be written or would replace another."""
    taken = {Path(name).resolve() for name in inputs if name and Path(name).is_file()}
    for name in filter(None, outputs):
        path = Path(name).resolve()
        if path in taken:
            raise InputError(f"This command already uses “{name}”. Write to another file.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write “{name}”: name a file in a folder that exists.")
        taken.add(path)


def _given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _add_training(parser: argparse.ArgumentParser, nargs: Any) -> None:
    known = ", ".join(datasets.DATASETS)
    parser.add_argument("data", metavar="DATA", nargs=nargs, help=f"a file, or one of: {known}")
    add = parser.add_argument_group("training").add_argument
    add("--voters", dest="n_voters", metavar="N", type=int, help="ensemble size (100)")
    add("--kind", choices=ensembles.VOTER_KINDS, help="kind of voter (forest)")
    add("--bag-fraction", metavar="F", type=float, help="bag size over training rows (1)")
    add("--no-replace", dest="replace", action="store_false", help="draw bags without replacement")
    add("--max-depth", metavar="N", type=int, help="greatest tree depth (unlimited)")
    add("--max-features", metavar="F", type=_features, help="sqrt, log2, all, a count or a share")
    add("--test-share", metavar="F", type=float, help="share of rows set aside to test (0.2)")
    add("--labelled-share", metavar="F", type=float, help="share of training labels kept (1)")
    add("--validation-share", metavar="F", type=float, help="share held back to score on (0)")
    add("--seed", metavar="S", type=int, help="decides the split and the voters (0)")
    add("--jobs", dest="n_jobs", metavar="N", type=int, default=-1, help="workers (one per core)")
    add("--cross-fit", action="store_true", help="also train the cross-fit vote")
    add("--rows", metavar="N", type=int, help="size of a synthetic set")
    add("--noise", metavar="F", type=float, help="label noise of a synthetic set")
    _add_table(parser)


def _add_method(parser: argparse.ArgumentParser, group: Any) -> None:
    group.add_argument(
        "--method",
        metavar="ID",
        help=f"the vote to quote: {', '.join(theory.WEIGHTINGS)}, holdout, cross_fit, tightest, "
        "weights such as 0.5,0.3,0.2, or a weights.csv (tnd)",
    )
    add = parser.add_argument
    add("--report", metavar="FILE", help="write the method's report here, as HTML")
    add("--target-error", metavar="E", type=_share, help="say how many rows this error would take")


def _add_model(parser: argparse.ArgumentParser, rows: str) -> Any:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file from `run --save`, or from the Export page")
    add("file", metavar="FILE", help=rows)
    add(
        "--trust",
        metavar="NAME",
        action="append",
        default=[],
        help="a class of your own that the model may use; give it once for each",
    )
    return _add_file(parser, labelled=False)


def _add_file(parser: argparse.ArgumentParser, labelled: bool = True) -> Any:
    add = parser.add_argument_group("reading files", "each is worked out if not given").add_argument
    if labelled:
        add("--target", metavar="COL", help="the label column")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", metavar="CHAR", type=_separator, help="between cells; “tab” for a tab")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--header", action=argparse.BooleanOptionalAction, help="the first row names the columns")
    add("--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is 1 February")
    return add


def _add_table(parser: argparse.ArgumentParser) -> None:
    add = _add_file(parser)
    add("--features", metavar="COL", nargs="+", help="the feature columns")
    add("--groups", metavar="COL", help="the column that says whose row it is, such as patient_id")
    add("--missing-labels", metavar="TEXT", nargs="*", help="the labels that mean “no label”")
    add(
        "--drop-equal-rows",
        action="store_true",
        help="keep only the first of equal rows: right for copies, but it makes the bounds false "
        "where rows repeat naturally",
    )


def _features(text: str) -> str | int | float:
    from mvbounds.runs import NAMED_FEATURES

    if text in NAMED_FEATURES:
        return text
    try:
        return int(text) if text.isdigit() else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError("use sqrt, log2, all, a count or a share") from None


def _share(text: str) -> float:
    with suppress(ValueError):
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < share < 1:
            return share
    raise argparse.ArgumentTypeError("use a share between 0 and 1, such as 0.05")


def _separator(text: str) -> str:
    return "\t" if text in ("tab", "\\t") else text
