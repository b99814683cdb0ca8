"""The command `certify`, which needs no scikit-learn."""

import argparse

from mvbounds.cli import arguments, choosing, printing
from mvbounds.exports.certificate_file import certificate_json
from mvbounds.io.votes_tables import read_votes
from mvbounds.reporting.names import default_weightings
from mvbounds.runs.result import Result
from mvbounds.runs.vote_record import VoteRecord


def certify_command(args: argparse.Namespace) -> int:
    inputs = [args.votes, args.test, args.method, args.labels, args.prior, args.plugin]
    arguments.check_outputs([args.report], inputs)
    choice = choosing.choice_of(args, own := choosing.plugin_of(args))
    options, for_test = arguments.options_by_file(args, [args.votes, args.test])
    for_test |= arguments.own_sheet(args, "test")
    record = VoteRecord(read_votes(args.votes, args.target, labels=args.labels, **options))
    if args.test:
        with arguments.naming(args.test, "--test"):
            test = read_votes(args.test, args.target, **for_test)
            record = VoteRecord.with_test(record.votes, test)
    result = Result(record, args.delta, prior=choosing.prior_of(args), own=own)
    method = choosing.method_for(result, choice)
    vote = result.certified(method)
    printing.say(record.notes)
    if args.json:
        print(certificate_json(result, method))
        printing.say(printing.advice(vote, args.target_error))
    elif args.latex:
        rows = dict.fromkeys([*result.methods(default_weightings(result)), method])
        print(result.to_latex(list(rows)), end="")
    else:
        shown = [vote.method if vote.method in result.all_weightings else "tnd"]
        print(printing.result_text(result, vote, shown, list(result.formulas), args.target_error))
    if args.report:
        result.report(args.report, method)
        printing.say([f"Wrote the report to {args.report}."])
    return 0
