"""The commands that use a saved model: `predict` and `check`."""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from mvbounds.checks.finding import Finding, announce
from mvbounds.cli import arguments, printing
from mvbounds.exceptions import GuaranteeWarning, InputError
from mvbounds.exports.predictions import predictions_file
from mvbounds.io.column_layout import ColumnLayout, identifiers
from mvbounds.io.formats.content import name_of
from mvbounds.io.formats.sheet import ReadOptions
from mvbounds.io.saving import write_atomically
from mvbounds.io.tables import find_column, labelled_rows
from mvbounds.models.model import CertifiedModel, load_model
from mvbounds.text import counted, quoted
from mvbounds.theory.votes.decision_rule import Answers

_BINARY = {".xlsx", ".xls", ".parquet"}


def predict_command(args: argparse.Namespace) -> int:
    arguments.check_outputs([args.out], [args.model, args.file])
    model, layout = _load(args)
    options = ReadOptions(**arguments.file_options_of(args))
    arguments.refuse_idle_options(args.file, options)
    findings: list[Finding] = []
    with _printed_warnings(model):

        def decide(rows: Any) -> Answers:
            features, found = model.prepared(rows)
            findings.extend(found)
            return model.answers(features)

        file = predictions_file(
            args.file, layout, model.classes, model.certificate.rule, decide, options
        )
        announce(findings)
        suffix = Path(args.out.lower().removesuffix(".gz").removesuffix(".bz2")).suffix
        if suffix != file.suffix and _BINARY & {suffix, file.suffix}:
            raise InputError(
                f"The predictions come in the format of the rows, so end --out in {file.suffix}."
            )
        write_atomically(args.out, file.content)
        printing.say(file.notes)
        print(f"Wrote {counted(len(file.preview) - file.deferred, 'prediction')} to {args.out}.")
        if file.deferred:
            print(f"Left {counted(file.deferred, 'row')} without one, marked for review.")
        if not any(finding.consequence == "withheld" for finding in findings):
            print(model.certificate.statement)
    return 0


def check_command(args: argparse.Namespace) -> int:
    model, layout = _load(args)
    options = ReadOptions(**arguments.file_options_of(args))
    sheet = layout.read(args.file, options)
    sheet = layout.named(sheet, name := name_of(args.file))

    def column(given: str | None, usual: str | None, what: str, flag: str) -> str:
        if given is None and usual and usual in sheet.sparse_names:
            return usual
        if not (wanted := given or usual):
            raise InputError(f"Name the column of {what} with {flag}.")
        try:
            return find_column(sheet, wanted)
        except InputError as error:
            raise InputError(f"{error} Name the column of {what} with {flag}.") from error

    target = column(args.target, layout.target, "labels", "--target")
    if target in layout.features:
        raise InputError(f"{quoted(target)} is a feature. Name the labels with --target.")
    layout = replace(layout, target=target)
    grouping = model.certificate.scope.grouping
    is_by_key = bool(grouping) and not args.groups  # the model then finds the groups itself
    if args.groups or (layout.groups and not is_by_key):
        layout = replace(layout, groups=column(args.groups, layout.groups, "groups", "--groups"))
    if args.missing_labels is not None:
        layout = replace(layout, missing_labels=tuple(args.missing_labels))
    rows, labels, groups, notes = labelled_rows(sheet, options, name, layout, model.classes)
    keys = (key for finding in grouping for key in (finding.column, *finding.left_out))
    for key in keys if is_by_key and not layout.is_sparse else ():
        if key and key not in layout.features:
            rows[key] = identifiers(sheet.columns[column(None, key, "groups", "--groups")])
    with _printed_warnings(model):
        check = model.check(rows, labels, None if is_by_key else groups)
        printing.say(notes)
        print(check.statement)
    return int(check.contradicted)


def _load(args: argparse.Namespace) -> tuple[CertifiedModel, ColumnLayout]:
    model = load_model(args.model, trusted=args.trust)  # its warnings are its certificate's too
    if not model.layout:
        raise InputError(
            "This model does not know its columns by name, so it cannot read a file. Use it from "
            "Python, or train it with `mvbounds run --save`."
        )
    if model.fitted and not model.fitted.reads_files:
        raise InputError(
            "This model answered otherwise once its held-out rows had been through a file, which "
            "loses such things as an index, time zones and spaces around a value. Use it from "
            "Python, or give it plainer columns and certify it again."
        )
    return model, model.layout


@contextmanager
def _printed_warnings(model: CertifiedModel) -> Iterator[None]:
    """Print the certificate's warnings, and those that the rows draw, after the result."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", GuaranteeWarning)
        yield
    for warning in dict.fromkeys([*model.certificate.warnings, *(str(w.message) for w in caught)]):
        print(f"Warning: {warning}")
