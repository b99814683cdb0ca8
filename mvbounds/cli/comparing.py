"""`compare`: the table and the figure of results files, without training."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from mvbounds.cli import arguments, printing
from mvbounds.display import as_warnings
from mvbounds.exceptions import InputError
from mvbounds.exports.latex import study_to_latex
from mvbounds.reporting.study_means import all_warnings, descriptions, means_table
from mvbounds.studies.several import Studies, split_studies
from mvbounds.studies.table import read_results


def compare_command(args: argparse.Namespace) -> int:
    arguments.check_outputs([args.plot], args.files)
    if args.plot and Path(args.plot).suffix not in (".pdf", ".svg", ".png"):
        raise InputError("--plot takes a file whose name ends in .pdf, .svg or .png.")
    if args.plot and not find_spec("kaleido"):
        raise InputError("--plot needs the extra “pdf”: pip install '.[pdf]'.")
    tables = []
    for file in args.files:
        with arguments.naming(file, "the file"):
            tables.append(read_results(file, several=True))
            if tables[-1].empty:
                raise InputError("It has no finished run.")
    if args.names and not len(args.names) == len(set(args.names)) == len(tables):
        raise InputError("--names takes one name for each file, and no name twice.")
    studies = split_studies(dict(zip(args.names, tables, strict=True)) if args.names else tables)
    chosen = {"bounds": args.bounds, "weightings": args.weightings, "published": args.published}
    if args.latex:
        print(study_to_latex(studies, **chosen), end="")
    else:
        means = means_table(studies, **chosen)
        print(*descriptions(studies), "", means.to_frame().to_string(index=False), sep="\n")
        warnings = [said for said in all_warnings(studies) if said not in means.footnotes]
        print(*means.footnotes, *as_warnings(warnings), sep="\n")
    if args.plot:
        _write_figure(studies, args)
    return 0


def _write_figure(studies: Studies, args: argparse.Namespace) -> None:
    from mvbounds.plots.study_figure import plot_study

    figure = plot_study(studies, args.figure, args.weighting, bounds=args.bounds)
    try:
        figure.write_image(args.plot, scale=4 if args.plot.endswith(".png") else 1)
    except (OSError, RuntimeError) as error:  # the second if Chrome is not installed
        raise InputError(f"Cannot write “{args.plot}”: {error}") from error
    printing.say([f"Wrote the figure to {args.plot}."])
