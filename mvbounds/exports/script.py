"""A short Python script that rebuilds a result. Users' text enters it only as string literals."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from mvbounds.experiments.result import Result
from mvbounds.experiments.settings import Settings
from mvbounds.exports.certificate_file import versions


@dataclass(frozen=True)
class Call:
    """A call of one of the library's readers."""

    function: str
    source: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def spelled(self, *more: str) -> str:
        given = {name: value for name, value in self.options.items() if value is not None}
        return (
            f"mvbounds.{self.function}({', '.join([repr(self.source), *more, *_keywords(given)])})"
        )


@dataclass(frozen=True)
class Origin:
    """How a result's input is read again: its main file, and the second file if it has one."""

    main: Call
    unlabelled: Call | None = None
    test: Call | None = None


def rebuild_script(result: Result, weighting: str, origin: Origin) -> str:
    releases = ", ".join(f"{name} {number}" for name, number in versions().items())
    body = (
        _training(result, weighting, origin) if result.data else _votes(result, weighting, origin)
    )
    lines = [
        '"""Rebuilds a certified vote. Run it in the folder that holds any files that it names.',
        "",
        f"Made with {releases}.",
        "Other releases may grow other trees, whose own bounds then hold.",
        '"""',
        "",
        "import mvbounds",
        "",
        *body,
    ]
    return "\n".join(lines) + "\n"


def _training(result: Result, weighting: str, origin: Origin) -> list[str]:
    assert result.data and result.settings
    defaults = asdict(Settings())
    changed = {k: v for k, v in asdict(result.settings).items() if v != defaults[k]}
    always = {"n_voters": result.settings.n_voters, "seed": result.settings.seed}
    arguments = ["data", *_keywords(always | changed | {"delta": result.delta})]
    lines = [
        f"data = {origin.main.spelled()}",
        f"if data.digest != {result.data.digest!r}:",
        '    raise SystemExit("This is not the data that the certificate was made from.")',
    ]
    if origin.unlabelled:
        lines.append(f"unlabelled, notes = {origin.unlabelled.spelled('like=data')}")
        arguments.append("unlabelled=unlabelled")
    return [
        *lines,
        "",
        f"result = mvbounds.run({', '.join(arguments)})",
        f"certificate = result.certificate({weighting!r})",
        f"model = result.model({weighting!r})  # model.predict(rows) is the certified vote",
        "",
        "print(certificate.to_frame().to_string(index=False))",
        f'print("Test error:", result.test_error({weighting!r}))',
    ]


def _votes(result: Result, weighting: str, origin: Origin) -> list[str]:
    lines = [
        f"votes = {origin.main.spelled()}",
        f"certificate = mvbounds.certify(votes, {weighting!r}, delta={result.delta!r})",
        "# certificate.predict(predictions) is the certified vote",
        "",
        "print(certificate.to_frame().to_string(index=False))",
    ]
    if origin.test:
        lines += [
            "",
            f"test = {origin.test.spelled()}",
            "columns = [test.names.index(name) for name in votes.names]",
            "predicted = certificate.predict(test.predictions[:, columns])",
            'print("Test error:", (predicted != test.labels).mean())',
        ]
    return lines


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]
