"""A short Python script that rebuilds a result. Users' text enters it only as string literals."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from mvbounds.datasets.dataset import Dataset
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.reporting.statements.guarantees import quantity
from mvbounds.runs.methods.catalog import MethodLike
from mvbounds.runs.methods.weighted import Weighted
from mvbounds.runs.result import Result
from mvbounds.runs.settings import Settings
from mvbounds.version import versions


@dataclass(frozen=True)
class Call:
    """A call of one of the library's readers. `sha256` is that of the file's bytes."""

    function: str
    source: str
    options: Mapping[str, Any] = field(default_factory=dict)
    sha256: str | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if value is not None}

    def spelled(self, *more: str) -> str:
        arguments = [repr(self.source), *more, *_keywords(self.given)]
        return f"mvbounds.{self.function}({', '.join(arguments)})"


@dataclass(frozen=True)
class Origin:
    """How a result's input is read again: its main file, and the second file if it has one."""

    main: Call
    unlabelled: Call | None = None
    test: Call | None = None
    labels: str | None = None  # their file, for outputs that were saved without them
    groups: str | Literal[False] | None = None  # for a bundled set, whose loader takes none


def rebuild_script(result: Result, method: MethodLike, origin: Origin) -> str:
    releases = ", ".join(f"{name} {number}" for name, number in versions().items())
    method = result.method(method)
    asked = method.arguments
    unquoted = replace(method, quote=None) if isinstance(method, Weighted) else method
    use = "# certificate.predict(predictions) is the certified vote"
    certificate = result.certificate(method)
    if result.data and certificate.meets_target:
        use = f"model = result.model({asked})  # model.predict(rows) is the certified vote"
    if certificate.rule.may_defer:
        use += ", or None where it defers"
    warnings = result.warnings_with(method)
    checks = []
    for second in (origin.unlabelled, origin.test):
        if second and second.sha256:
            found = f"hashlib.sha256(Path({second.source!r}).read_bytes()).hexdigest()"
            checks += _check(found, second.sha256, second.source)
    lines = [
        '"""Rebuilds a certified vote. Run it in the folder that holds any files that it names.',
        "",
        f"Made with {releases}.",
        "Other releases may grow other voters, whose own bounds then hold.",
        '"""',
        "",
        *(["import hashlib", "from pathlib import Path", ""] if checks else []),
        "import mvbounds",
        "",
        *(["OWN_BOUNDS = []  # put the BoundRules of the plugin here", ""] if result.own else []),
        *checks,
        *(_training if result.data else _votes)(result, origin),
        f"certificate = result.certificate({asked})",
        use,
        "",
        "print(certificate.to_frame().to_string(index=False))",
        "print(certificate.statement)",
        f"print({quantity(certificate) + ':'!r}, result.test_error({unquoted.arguments}))",
        *(f"print('Warning:', {warning!r})" for warning in warnings),
    ]
    return "\n".join(lines) + "\n"


def _training(result: Result, origin: Origin) -> list[str]:
    assert result.data and result.settings
    defaults = asdict(Settings())
    changed = {k: v for k, v in asdict(result.settings).items() if v != defaults[k]}
    always = {"n_voters": result.settings.n_voters, "seed": result.settings.seed}
    arguments = ["data", *_keywords(always | changed | {"delta": result.delta}), *_extras(result)]
    lines = [
        f"data = {origin.main.spelled()}"
        + (f".with_groups({origin.groups!r})" if origin.groups is not None else ""),
    ]
    after = _check("result.data.digest", result.data.digest, origin.main.source)
    if origin.test:
        lines.append(f"test = {_test_rows(origin.test, result.data)}")
        arguments.append("test=test")
    if origin.unlabelled and origin.unlabelled.given:
        lines.append(f"unlabelled, notes = {origin.unlabelled.spelled('like=data')}")
        after.append('print(*notes, sep="\\n")')
        arguments.append("unlabelled=unlabelled")
    elif origin.unlabelled:
        arguments.append(f"unlabelled={origin.unlabelled.source!r}")
    after += [
        f"if result.votes.digest != {result.votes.digest!r}:",
        "    print('Warning: These voters differ from the exported ones, so the figures may too.')",
    ]
    return [*lines, "", f"result = mvbounds.run({', '.join(arguments)})", *after]


def _test_rows(test: Call, data: Dataset) -> str:
    """`run` reads a path like the training file. A reader with options must be told how."""
    if not test.given:
        return repr(test.source)
    layout = ColumnLayout.of(data)
    inherited = {"decimal": layout.decimal, "day_first": layout.day_first}
    # A key that a check took from the features is still one when `run` reads the test rows.
    keys = [finding.column for finding in data.grouping if finding.column in data.given_columns]
    chosen = {
        "target": data.y.name,
        "features": list(dict.fromkeys([*data.feature_names, *keys])),
        "groups": test.given.get("groups", None if data.grouping else layout.groups),
        "missing_labels": layout.missing_labels,
    }
    return replace(test, options=inherited | test.given | chosen).spelled()


def _votes(result: Result, origin: Origin) -> list[str]:
    labels = [f"labels={origin.labels!r}"] if origin.labels else []
    arguments = ["votes", "test", f"delta={result.delta!r}", *_extras(result)]
    return [
        f"votes = {origin.main.spelled(*labels)}",
        *_check("votes.digest", result.votes.digest, origin.main.source),
        f"test = {origin.test.spelled() if origin.test else None}",
        "",
        f"result = mvbounds.result_from_votes({', '.join(arguments)})",
    ]


def _extras(result: Result) -> list[str]:
    prior = [] if result.prior is None else [f"prior={result.prior.tolist()!r}"]
    return [*prior, "bounds=OWN_BOUNDS"] if result.own else prior


def _check(found: str, digest: str, source: str) -> list[str]:
    refusal = f"{source} is not the data that the certificate was made from."
    return [f"if {found} != {digest!r}:", f"    raise SystemExit({refusal!r})"]


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]
