"""What each command does. Results and warnings go to stdout; progress and notes to stderr."""

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from mvbounds.cli import arguments, printing
from mvbounds.datasets import DATASETS, Dataset, load_dataset
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.exports import certificate_json
from mvbounds.io import read_rows, read_votes
from mvbounds.paths import SITE, STUDY_VARIABLE
from mvbounds.progress import Progress
from mvbounds.runs import Ensemble, Result, as_dataset, run
from mvbounds.studies import StudyWarning, read_study, study
from mvbounds.theory import BOUNDS, MAIN_BOUNDS, MAIN_WEIGHTINGS


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 for success, 1 if some runs of a study failed, and 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # δ must not crash an ASCII terminal
    parser = arguments.build_parser()
    args, rest = parser.parse_known_args(argv)
    if rest and args.command != "app":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    try:
        if args.command == "app":
            return _app(args, rest)
        with warnings.catch_warnings(action="ignore", category=GuaranteeWarning):  # results say it
            return {"run": _run, "certify": _certify, "study": _study}[args.command](args)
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

    if args.study:
        read_study(args.study)
        os.environ[STUDY_VARIABLE] = str(Path(args.study).resolve())
    return int(streamlit(["run", str(SITE / "app.py"), *options], prog_name="streamlit") or 0)


def _run(args: argparse.Namespace) -> int:
    data, unlabelled = _load(args.data, args), None
    if args.unlabelled:
        shared = {"decimal": args.decimal, "day_first": args.day_first, "encoding": args.encoding}
        unlabelled, notes = read_rows(args.unlabelled, data, **shared)
        _say(notes)
    with _progress_bar("Training") as progress:
        result = run(
            data,
            delta=args.delta,
            n_jobs=args.jobs,
            cross_fit=args.cross_fit,
            unlabelled=unlabelled,
            progress=progress,
            **arguments.settings_of(args),
        )
    if args.json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    elif args.all:
        print(printing.result_text(result, "tnd", result.weightings, list(BOUNDS)))
    else:
        print(printing.result_text(result, "tnd", MAIN_WEIGHTINGS, MAIN_BOUNDS))
    return 0


def _certify(args: argparse.Namespace) -> int:
    options = arguments.file_options_of(args)
    ensemble = Ensemble(read_votes(args.votes, args.target, **options))
    if args.test:
        ensemble = Ensemble.with_test(ensemble.votes, read_votes(args.test, args.target, **options))
    result = Result(ensemble, args.delta)
    _say(ensemble.notes, but=result.warnings)
    if args.json:
        print(certificate_json(result, args.weighting))
    else:
        print(printing.result_text(result, args.weighting, [args.weighting], list(BOUNDS)))
    return 0


def _study(args: argparse.Namespace) -> int:
    datasets = [_load(name, args) for name in args.data]
    with warnings.catch_warnings(record=True) as caught, _progress_bar("Running") as progress:
        warnings.simplefilter("always", StudyWarning)
        warnings.simplefilter("always", GuaranteeWarning)
        table = study(
            list(datasets),
            args.repeats,
            args.out,
            delta=args.delta,
            cross_fit=args.cross_fit,
            n_jobs=args.jobs,
            scheduler=args.scheduler,
            progress=progress,
            **arguments.settings_of(args),
        )
    doubts = dict.fromkeys(str(w.message) for w in caught if w.category is GuaranteeWarning)
    _say((str(warning.message) for warning in caught), but=doubts)
    print(printing.study_text(table), *(f"Warning: {doubt}" for doubt in doubts), sep="\n")
    return int(any(warning.category is StudyWarning for warning in caught))


def _load(name: str, args: argparse.Namespace) -> Dataset:
    source: str | Dataset = name
    if args.rows is not None or args.noise is not None:
        if name not in DATASETS:
            raise InputError("--rows and --noise are for the synthetic sets, not for a file.")
        source = load_dataset(name, rows=args.rows, noise=args.noise)
    data = as_dataset(source, args.target, **arguments.table_options_of(args))
    _say(data.notes, but=data.warnings)
    return data


def _say(notes: Iterable[str], but: Container[str] = ()) -> None:
    for note in (note for note in notes if note not in but):
        print(f"note: {note}", file=sys.stderr)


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
