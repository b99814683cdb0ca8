"""The certificate as a JSON document."""

import json

from mvbounds.runs import Result
from mvbounds.version import versions

FORMAT_VERSION = 1


def certificate_json(result: Result, weighting: str) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        **result.context_dict(),
        **result.vote(weighting).to_dict(),
        "warnings": result.warnings,
    }
    return json.dumps(document, indent=2, allow_nan=False)
