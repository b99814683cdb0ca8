"""The certificate as a JSON document."""

import json

from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.result import Result
from mvbounds.version import versions

FORMAT_VERSION = 1


def certificate_json(result: Result, method: MethodLike) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "versions": versions(),
        **result.context_dict(),
        **result.certified(method).to_dict(),
        "findings": [finding.to_dict() for finding in result.findings_with(method)],
        "warnings": result.warnings_with(method),
    }
    return json.dumps(document, indent=2, allow_nan=False)
