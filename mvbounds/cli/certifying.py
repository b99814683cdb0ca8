"""The command `certify`, which needs no scikit-learn."""

import argparse

from mvbounds.cli import arguments, printing
from mvbounds.exports import certificate_json
from mvbounds.io import read_votes
from mvbounds.runs import Ensemble, Result
from mvbounds.theory import BOUNDS


def certify_command(args: argparse.Namespace) -> int:
    options = arguments.file_options_of(args)
    ensemble = Ensemble(read_votes(args.votes, args.target, **options))
    if args.test:
        ensemble = Ensemble.with_test(ensemble.votes, read_votes(args.test, args.target, **options))
    result = Result(ensemble, args.delta)
    printing.say(ensemble.notes, but=result.warnings)
    if args.json:
        print(certificate_json(result, args.weighting))
    else:
        print(printing.result_text(result, args.weighting, [args.weighting], list(BOUNDS)))
    return 0
