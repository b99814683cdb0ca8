"""Each command's options. Choices and help come from the library's tables."""

import argparse
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from mvbounds.datasets.catalog import DATASETS
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.settings import NAMED_FEATURES
from mvbounds.theory.weights.weightings import WEIGHTINGS
from mvbounds.training.kinds import VOTER_KINDS

_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend"}  # a repeated flag adds to the list
_PRIOR = (
    "one share a voter, such as 2,1,1, or a CSV file of weights. They must be fixed before these "
    "rows were seen: weights that were chosen on them make the bounds false"
)


def add_options(
    app: ArgumentParser,
    run: ArgumentParser,
    certify: ArgumentParser,
    study: ArgumentParser,
    compare: ArgumentParser,
    predict: ArgumentParser,
    check: ArgumentParser,
) -> None:
    app.add_argument("--study", metavar="FILE", help="a results file for the Study page to open")

    _add_training(run, None)
    run.add_argument("--unlabelled", metavar="FILE", help="unlabelled rows, for the DIS bound")
    run.add_argument("--test", metavar="FILE", help="labelled rows, in place of a test share")
    run.add_argument("--test-sheet", metavar="NAME", help="the sheet of the test rows")
    run.add_argument("--unlabelled-sheet", metavar="NAME", help="that of the unlabelled rows")
    run.add_argument("--all", action="store_true", help="print every bound and weighting")
    _add_method(run, run.add_mutually_exclusive_group())
    run.add_argument("--save", metavar="FILE", help="save the method's model here")
    add = certify.add_argument
    add("votes", metavar="VOTES_FILE", help="a label column and one per voter, .npy or .npz")
    either = certify.add_mutually_exclusive_group()
    either.add_argument("--weighting", choices=WEIGHTINGS, default="tnd", help="default: tnd")
    _add_method(certify, either)
    add("--test", metavar="FILE", help="a votes table of separate test rows")
    add("--test-sheet", metavar="NAME", help="their sheet, if it is not that of --sheet")
    add("--labels", metavar="FILE.npy", help="the labels, for outputs that were saved without")
    _add_file(certify)
    _add_training(study, "+")
    add = study.add_argument
    add("--repeats", metavar="R", type=int, required=True, help="runs a data set")
    add("--out", metavar="FILE.csv", required=True, help="the results file")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    _add_comparing(compare)
    _add_model(predict, "rows with the model's feature columns")
    predict.add_argument("--out", metavar="FILE", required=True, help="in the format of the rows")
    add = _add_model(check, "rows with the model's feature columns, and labels")
    add("--target", metavar="COL", help="the label column (as in training)")
    add("--groups", metavar="COL", help="the column that says whose row it is (as in training)")
    _add_missing_labels(add)
    for add in (run.add_argument, certify.add_argument, study.add_argument):
        add("--delta", metavar="D", type=float, default=0.05, help="chance a bound fails (0.05)")
        add("--prior", metavar="SHARES", help=_PRIOR)
    for each in (app, run, certify, study):
        each.add_argument("--plugin", metavar="FILE", help="a Python file with your own bounds")
    for each in (run, certify, study):
        add = each.add_mutually_exclusive_group().add_argument
        add("--latex", action="store_true", help="print the table for LaTeX, with booktabs")
        if each is not study:
            add("--json", action="store_true", help="print JSON instead of a table")


def _add_comparing(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="results files of `mvbounds study`")
    add("--names", metavar="NAME", **_SEVERAL, help="one a file (the settings that differ)")
    add("--bounds", metavar="ID", **_SEVERAL, help="the bounds to show, such as dis tnd")
    add("--weightings", metavar="ID", **_SEVERAL, help="the votes that get a row (all)")
    add("--published", action="store_true", help="add the paper's published means")
    add("--latex", action="store_true", help="print the table for LaTeX, with booktabs")
    add("--plot", metavar="FILE", help="write a figure here, as .pdf, .svg or .png")
    figures = ["means", "points", "ratios", "published"]
    add("--figure", choices=figures, default="means", help="which figure (means)")
    add("--weighting", metavar="ID", default="tnd", help="the weights in the figure (tnd)")


def _add_training(parser: ArgumentParser, nargs: Any) -> None:
    known = ", ".join(DATASETS)
    parser.add_argument("data", metavar="DATA", nargs=nargs, help=f"a file, or one of: {known}")
    add = parser.add_argument_group("training").add_argument
    add("--voters", dest="n_voters", metavar="N", type=int, help="ensemble size (100)")
    add("--kind", choices=VOTER_KINDS, help="kind of voter (forest)")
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


def _add_method(parser: ArgumentParser, group: Any) -> None:
    group.add_argument(
        "--method",
        metavar="ID",
        help=f"the vote to quote: {', '.join([*WEIGHTINGS, *METHODS])}, "
        "weights such as 0.5,0.3,0.2, or a weights.csv (tnd, but tightest for a run on a file)",
    )
    group.add_argument(
        "--defer", metavar="E", type=_share, help="answer only where this error can be guaranteed"
    )
    group.add_argument("--flag", metavar="CLASS", help="catch this class; needs --max-missed")
    add = parser.add_argument
    add("--max-missed", metavar="F", type=_share, help="the share of it that may be missed")
    add("--report", metavar="FILE", help="write the method's report here, as HTML")
    add("--target-error", metavar="E", type=_share, help="say how many rows this error would take")


def _add_model(parser: ArgumentParser, rows: str) -> Any:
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


def _add_file(parser: ArgumentParser, labelled: bool = True) -> Any:
    add = parser.add_argument_group("reading files", "each is worked out if not given").add_argument
    if labelled:
        add("--target", metavar="COL", help="the label column")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", metavar="CHAR", type=_separator, help="between cells; “tab” for a tab")
    add("--encoding", metavar="NAME", help="such as cp1252, for a file that is not Unicode")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--header", action=argparse.BooleanOptionalAction, help="the first row names the columns")
    add("--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is 1 February")
    return add


def _add_missing_labels(add: Any) -> None:
    words = "the labels that mean “no label”"
    add("--missing-labels", metavar="TEXT", nargs="*", action="extend", help=words)


def _add_table(parser: ArgumentParser) -> None:
    add = _add_file(parser)
    add("--features", metavar="COL", **_SEVERAL, help="the feature columns")
    add("--leave-out", metavar="COL", **_SEVERAL, help="columns not to learn from")
    either = parser.add_argument_group("dependent rows").add_mutually_exclusive_group().add_argument
    either("--groups", metavar="COL", help="the column that says whose row it is (measured)")
    either(
        "--no-groups",
        dest="groups",
        action="store_const",
        const=False,
        help="you have checked that the rows are independent; the certificate records it",
    )
    _add_missing_labels(add)
    add(
        "--drop-equal-rows",
        action="store_true",
        help="keep only the first of equal rows: right for copies, but it makes the bounds false "
        "where rows repeat naturally",
    )


def _features(text: str) -> str | int | float:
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
