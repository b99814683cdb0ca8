"""`Finding`: what a check found, as plain data, and what was done about it."""

import warnings
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

from mvbounds.exceptions import GuaranteeWarning, InputError

# In order of precedence: the first finding that withholds a guarantee gives the reason.
Kind = Literal[
    "seen rows",
    "known groups",
    "near copies",
    "order",
    "related test rows",
    "blank keys",
    "key",
    "stem",
    "copies",
    "identifier",
    "repeated votes",
    "flawless voters",
    "miscoded voters",
    "unlabelled rows",
    "failed voters",
    "out of range",
    "gaps",
    "new categories",
    "unclear value",
    "unread cells",
    "dates",
    "free text",
    "label order",
    "stored warning",
    "other release",
]
Consequence = Literal["repaired", "withheld", "refused", "overruled", "unanswered", "note"]
About = Literal["all rows", "training rows", "test rows"]

SHARED_KEYS = ("key", "stem", "copies")
# `groups` overrules these.
DEPENDENCE = (
    *SHARED_KEYS,
    "blank keys",
    "order",
    "near copies",
    "related test rows",
    "known groups",
)


@dataclass(frozen=True)
class Finding:
    """What a check found, and what was done about it. docs/checks.md lists the kinds.

    Attributes
    ----------
    kind : str
        What was found, such as "copies", "key" or "order".
    consequence : str
        "repaired", "withheld" or "refused". It is "overruled" if your own choice stands against
        it, "unanswered" if a stored model carries it, and "note" if nothing had to be done.
    column : str or None
        The column that it is about.
    about : str
        "all rows", or with a given test file "training rows" or "test rows".
    seen_error, new_error : float or None
        How often trial trees err on held-out rows if they saw related rows, and if they did not.
    in_class : object
        The class in which those rates were measured, or None for all classes.
    rows : int or None
        How many rows it touches.
    warning : str
        The finding in words, with its remedy.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore"):
    ...     [finding] = mvbounds.run(mvbounds.load_dataset("patients", rows=600), 5).findings
    >>> finding.kind, finding.column, finding.consequence
    ('key', 'patient_id', 'repaired')
    """

    kind: Kind
    consequence: Consequence
    column: str | None = None
    about: About = "all rows"
    seen_error: float | None = None
    new_error: float | None = None
    in_class: Any = None
    rows: int | None = None
    names: tuple[str, ...] = ()  # further columns, voters or values
    parts: tuple[int, ...] = ()  # for a stem: where it starts and stops among an id's parts
    left_out: tuple[str, ...] = ()  # for copies: the columns beside the features that show them
    detail: str = ""  # words from elsewhere, such as a learner's error

    @property
    def facts(self) -> str:
        """What was found and done, for a reader who types no Python."""
        from mvbounds.reporting.statements.findings import facts  # which reads findings in turn

        return facts(self)

    @property
    def warning(self) -> str:
        from mvbounds.reporting.statements.findings import remedy

        return f"{self.facts} {remedy(self)}".strip()

    @property
    def is_grouping(self) -> bool:
        """Whether the rows were put in groups because of it."""
        return self.kind in SHARED_KEYS and self.consequence == "repaired"

    def bears_on(self, test_rows: bool) -> bool:
        """Whether it touches a count of given test rows, or else one of the training rows."""
        return self.about != ("training rows" if test_rows else "test rows")

    def withholds(self, test_rows: bool) -> bool:
        """Whether such a count gives no guarantee because of it."""
        return self.consequence == "withheld" and self.bears_on(test_rows)

    def to_dict(self) -> dict[str, Any]:
        """Give the finding in plain values.

        Returns
        -------
        dict
            Its attributes, ready for JSON.
        """
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, by precedence."""
    return tuple(sorted(dict.fromkeys(findings), key=lambda f: get_args(Kind).index(f.kind)))


def about(findings: Iterable[Finding], rows: About) -> list[Finding]:
    """The same findings, about these rows alone."""
    return [f if f.consequence == "note" else replace(f, about=rows) for f in findings]


def serious(findings: Iterable[Finding]) -> list[Finding]:
    """Those that are more than a note, each once."""
    return [finding for finding in in_order(findings) if finding.consequence != "note"]


def warnings_of(findings: Iterable[Finding]) -> list[str]:
    return [finding.warning for finding in serious(findings)]


def notes_of(findings: Iterable[Finding]) -> list[str]:
    return [finding.facts for finding in findings if finding.consequence == "note"]


def key_name(findings: Iterable[Finding]) -> str | None:
    """What the groups that these findings made are called, or None if they made none."""
    keys = ((f.column or "equal rows", f.parts) for f in findings if f.is_grouping)
    return " and ".join(f"the stem of {name}" if parts else name for name, parts in keys) or None


def refuse(findings: Iterable[Finding]) -> None:
    for finding in findings:
        if finding.consequence == "refused":
            raise InputError(finding.warning)


def announce(findings: Iterable[Finding], stacklevel: int = 2) -> None:
    """Raise a refusal, and issue all else but notes as a `GuaranteeWarning`."""
    refuse(findings := in_order(findings))
    for message in warnings_of(findings):
        warnings.warn(message, GuaranteeWarning, stacklevel=stacklevel + 1)
