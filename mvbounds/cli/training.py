"""The commands that train voters: `run` and `study`."""

import argparse
import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from tqdm import tqdm

from mvbounds.cli import arguments, choosing, printing
from mvbounds.datasets.catalog import DATASETS, load_dataset
from mvbounds.datasets.checked import checked
from mvbounds.datasets.dataset import Dataset
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.exports.latex import study_to_latex
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.tables import read_rows
from mvbounds.progress import Progress
from mvbounds.reporting.names import default_weightings
from mvbounds.reporting.statements import columns
from mvbounds.reporting.study_means import caveats
from mvbounds.reporting.study_names import without_idle_votes
from mvbounds.reporting.study_tables import describe_study, study_table
from mvbounds.runs.counted_rows import shuffling_of
from mvbounds.runs.given_test import load_for_test, with_test
from mvbounds.runs.methods.tightest import TIGHTEST
from mvbounds.runs.one_run import DataLike, as_dataset, run
from mvbounds.studies.running import StudyWarning, study
from mvbounds.studies.table import OwnBoundWarning


def run_command(args: argparse.Namespace) -> int:
    arguments.check_outputs(
        [args.save, args.report], [args.data, args.unlabelled, args.test, args.method]
    )
    file, own = _file(args.data), choosing.plugin_of(args)
    is_only_a_table = args.latex and not (args.save or args.report)  # which is the paper's
    default = TIGHTEST.id if file and not is_only_a_table else "tnd"
    choice = choosing.choice_of(args, own, default)
    first, *seconds = arguments.options_by_file(args, [file, args.test, args.unlabelled])
    if file and args.sheet is not None:  # it names the table's sheet, and no other file's
        first["sheet"] = args.sheet
        seconds = [{k: v for k, v in each.items() if k != "sheet"} for each in seconds]
    for_test = ReadOptions(**seconds[0] | arguments.own_sheet(args, "test"))
    for_unlabelled = seconds[1] | arguments.own_sheet(args, "unlabelled")
    unlabelled = None
    if not args.test:
        data = _load(args.data, args, first, args.groups)
        known, data = data.all_notes, checked(data)
    else:
        data, test_groups = load_for_test(partial(_load, args.data, args, first), args.groups)
        if args.test_share is not None:
            raise InputError("--test takes the place of --test-share. Give only one of them.")
        arguments.refuse_idle_options(args.test, for_test)
        known, data = data.all_notes, with_test(data, args.test, for_test, test_groups)
    printing.say(note for note in data.all_notes if note not in known)
    choosing.check_before_training(choice, data, settings := arguments.settings_of(args))
    if args.unlabelled:
        with arguments.naming(args.unlabelled, "--unlabelled"):
            unlabelled, notes = read_rows(args.unlabelled, data, **for_unlabelled)
        printing.say(f"Unlabelled rows: {note}" for note in notes)
    with _progress_bar("Training") as progress:
        settings.update(prior=choosing.prior_of(args), bounds=own)
        result = run(data, unlabelled=unlabelled, progress=progress, **settings)
    method = choosing.method_for(result, choice)
    if method.trainings(result):
        with _progress_bar("Training the method's voters") as progress:
            result = result.trained_for(method, progress)
    vote = result.certified(method)
    if file and (telling := columns.giveaway(shuffling_of(vote).described())):
        printing.say([telling])
    if args.json:
        is_chosen = args.method or choice != "tnd"
        chosen = {"certificate": json.loads(certificate_json(result, method))} if is_chosen else {}
        print(json.dumps(result.to_dict() | chosen, indent=2, allow_nan=False))
        printing.say(printing.advice(vote, args.target_error))
    else:
        shown = list(result.weightings if args.all else default_weightings(result))
        if vote.method in result.all_weightings and vote.method not in shown:
            shown.append(vote.method)
        bounds = list(result.formulas if args.all else result.usual_bounds)
        if args.latex:
            rows = dict.fromkeys([*result.methods(shown), method])
            print(result.to_latex(list(rows), bounds), end="")
        else:
            print(printing.result_text(result, vote, shown, bounds, args.target_error))
    if args.report:
        result.report(args.report, method)
        printing.say([f"Wrote the report to {args.report}."])
    if args.save:
        with _progress_bar("Growing the model") as progress:
            vote.model(args.n_jobs, progress).save(args.save)
        printing.say([f"Saved the model to {args.save}."])
        if vote.certificate.scope.is_blend and data.text_names:
            printing.say([columns.vocabulary(data.text_names)])
    return 0


def study_command(args: argparse.Namespace) -> int:
    by_file = arguments.options_by_file(args, list(map(_file, args.data)))
    tables: list[DataLike] = [
        _load(name, args, options, args.groups)
        for name, options in zip(args.data, by_file, strict=True)
    ]
    held_back: dict[str, None] = {}
    categories = set()

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        """Doubts go below the table. The rest is said at once, since a study may take hours."""
        categories.add(category)
        if category in (GuaranteeWarning, OwnBoundWarning):
            held_back[str(message)] = None
        else:
            with tqdm.external_write_mode(sys.stderr):
                printing.say([str(message)])

    with warnings.catch_warnings(), _progress_bar("Running") as progress:
        warnings.simplefilter("always", StudyWarning)
        warnings.simplefilter("always", GuaranteeWarning)
        warnings.simplefilter("always", OwnBoundWarning)
        warnings.showwarning = show
        options = arguments.settings_of(args) | {"scheduler": args.scheduler}
        options |= {"prior": choosing.prior_of(args), "bounds": choosing.plugin_of(args)}
        table = study(tables, args.repeats, args.out, progress=progress, **options)
    if len(table) and args.latex:
        print(study_to_latex(table), end="")
        held_back.clear()  # they are its comments
    elif len(table):
        print(describe_study(table), end="\n\n")
        print(study_table(table).to_string(index=False))
        for caveat in caveats({"": table}, list(without_idle_votes(table)["weighting"])):
            if caveat not in held_back:
                print(caveat)
    sys.stdout.writelines(f"Warning: {warning}\n" for warning in held_back)
    return int(StudyWarning in categories)


def _file(name: str) -> str | None:
    return None if name in DATASETS else name


def _load(name: str, args: argparse.Namespace, reading: dict[str, Any], groups: Any) -> Dataset:
    source: str | Dataset = name
    chosen = arguments.table_options_of(args) | {"groups": groups}
    of_files = ("features", "leave_out", "missing_labels")
    if name in DATASETS and (idle := [option for option in of_files if option in chosen]):
        flag = arguments.flag_of(idle[0])
        raise InputError(f"{flag} is for reading a file, and {name} is a bundled set.")
    if args.rows is not None or args.noise is not None:
        if name not in DATASETS:
            raise InputError("--rows and --noise are for the synthetic sets, not for a file.")
        source = load_dataset(name, rows=args.rows, noise=args.noise)
    data = as_dataset(source, args.target, **chosen, **reading)
    printing.say(data.all_notes)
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
