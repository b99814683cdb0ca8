"""The certificate as a JSON document."""

import json
from collections.abc import Iterable

from mvbounds.runs import Method, Result
from mvbounds.version import versions

FORMAT_VERSION = 1


def certificate_json(result: Result, method: Method, quote: Iterable[str] | None = None) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        **result.context_dict(),
        **(vote := result.vote(method, quote)).to_dict(),
        "warnings": list(dict.fromkeys([*result.warnings, *vote.certificate.warnings])),
    }
    return json.dumps(document, indent=2, allow_nan=False)
