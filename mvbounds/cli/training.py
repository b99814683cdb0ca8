"""The commands that train voters: `run` and `study`."""

import argparse
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from mvbounds.cli import arguments, choosing, printing
from mvbounds.datasets import DATASETS, Dataset, load_dataset
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.exports import certificate_json, study_to_latex
from mvbounds.io import ReadOptions, read_rows
from mvbounds.progress import Progress
from mvbounds.reporting import default_bounds, default_weightings, describe_study, study_table
from mvbounds.runs import DataLike, as_dataset, run, with_test
from mvbounds.studies import StudyWarning, study


def run_command(args: argparse.Namespace) -> int:
    arguments.check_outputs(
        [args.save, args.report], [args.data, args.unlabelled, args.test, args.method]
    )
    choice = choosing.choice_of(args, own := choosing.plugin_of(args))
    file = _file(args.data)
    first, *seconds = arguments.options_by_file(args, [file, args.test, args.unlabelled])
    if file and args.sheet is not None:  # it names the table's sheet, and no other file's
        first["sheet"] = args.sheet
        seconds = [{k: v for k, v in each.items() if k != "sheet"} for each in seconds]
    for_test = ReadOptions(**seconds[0] | arguments.own_sheet(args, "test"))
    for_unlabelled = seconds[1] | arguments.own_sheet(args, "unlabelled")
    data, unlabelled = _load(args.data, args, first), None
    if args.test:
        if args.test_share is not None:
            raise InputError("--test takes the place of --test-share. Give only one of them.")
        arguments.refuse_idle(args.test, for_test)
        known, data = len(data.notes), with_test(data, args.test, for_test)
        printing.say(data.notes[known:])
    if args.unlabelled:
        with arguments.naming(args.unlabelled, "--unlabelled"):
            unlabelled, notes = read_rows(args.unlabelled, data, **for_unlabelled)
        printing.say(f"Unlabelled rows: {note}" for note in notes)
    with _progress_bar("Training") as progress:
        settings = arguments.settings_of(args)
        settings.update(prior=choosing.prior_of(args), bounds=own)
        settings["cross_fit"] |= choice in ("cross_fit", "tightest")
        result = run(data, unlabelled=unlabelled, progress=progress, **settings)
    method = choosing.method_of(choice, result.votes.names)
    vote = result.vote(method)
    if args.json:
        chosen = (
            {"certificate": json.loads(certificate_json(result, method))} if args.method else {}
        )
        print(json.dumps(result.to_dict() | chosen, indent=2, allow_nan=False))
        printing.say(printing.advice(vote, args.target_error))
    else:
        shown = list(result.weightings if args.all else default_weightings(result))
        if vote.method in result.all_weightings and vote.method not in shown:
            shown.append(vote.method)
        bounds = list(result.rules if args.all else default_bounds(result))
        if args.latex:
            print(result.to_latex(shown, bounds), end="")
        else:
            print(printing.result_text(result, vote, shown, bounds, args.target_error))
    if args.report:
        result.report(args.report, method)
        printing.say([f"Wrote the report to {args.report}."])
    if args.save:
        with _progress_bar("Growing the model") as progress:
            vote.model(args.n_jobs, progress).save(args.save)
        printing.say([f"Saved the model to {args.save}."])
    return 0


def study_command(args: argparse.Namespace) -> int:
    shares = arguments.options_by_file(args, list(map(_file, args.data)))
    tables: list[DataLike] = [
        _load(name, args, share) for name, share in zip(args.data, shares, strict=True)
    ]
    doubts: dict[str, None] = {}
    categories = set()

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        """Doubts go below the table. The rest is said at once, since a study may take hours."""
        categories.add(category)
        if category is GuaranteeWarning:
            doubts[str(message)] = None
        else:
            with tqdm.external_write_mode(sys.stderr):
                printing.say([str(message)])

    with warnings.catch_warnings(), _progress_bar("Running") as progress:
        warnings.simplefilter("always", StudyWarning)
        warnings.simplefilter("always", GuaranteeWarning)
        warnings.showwarning = show
        options = arguments.settings_of(args) | {"scheduler": args.scheduler}
        options |= {"prior": choosing.prior_of(args), "bounds": choosing.plugin_of(args)}
        table = study(tables, args.repeats, args.out, progress=progress, **options)
    if len(table) and args.latex:
        print(study_to_latex(table), end="")
        doubts.clear()  # they are its comments
    elif len(table):
        print(describe_study(table), end="\n\n")
        print(study_table(table).to_string(index=False))
    sys.stdout.writelines(f"Warning: {doubt}\n" for doubt in doubts)
    return int(StudyWarning in categories)


def _file(name: str) -> str | None:
    return None if name in DATASETS else name


def _load(name: str, args: argparse.Namespace, reading: dict[str, Any]) -> Dataset:
    source: str | Dataset = name
    chosen = arguments.table_options_of(args)
    if name in DATASETS and (idle := [k for k in ("features", "missing_labels") if k in chosen]):
        flag = arguments.flag_of(idle[0])
        raise InputError(f"{flag} is for reading a file, and {name} is a bundled set.")
    if args.rows is not None or args.noise is not None:
        if name not in DATASETS:
            raise InputError("--rows and --noise are for the synthetic sets, not for a file.")
        source = load_dataset(name, rows=args.rows, noise=args.noise)
    data = as_dataset(source, args.target, **chosen, **reading)
    printing.say(data.notes, but=data.warnings)
    return data


@contextmanager
def _progress_bar(title: str) -> Iterator[Progress]:
    """In a log file the bar is redrawn seldom, so that it does not flood it."""
    with tqdm(
        desc=title,
        total=1.0,
        bar_format="{desc} {percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} left",
        leave=False,
        mininterval=0.1 if sys.stderr.isatty() else 10,
    ) as bar:
        yield lambda done: bar.update(min(done, 1.0) - bar.n)
