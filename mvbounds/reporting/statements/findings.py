"""A finding in words: the facts for any reader, and what to type for one who writes code."""

from collections.abc import Callable

from mvbounds.checks.finding import Finding
from mvbounds.text import counted, listing, percent, quoted

_INDEPENDENT = "groups=False or --no-groups"
_NOT_COVERED = "The guarantee is withheld for these rows."
_NO_GUARANTEE = {
    "all rows": "So no guarantee is given.",
    "training rows": "So no guarantee is given from the training rows.",
    "test rows": "So no guarantee is given from the test rows.",
}


def facts(finding: Finding) -> str:
    """What was found, what was done about it, and what the reader can do."""
    return " ".join(filter(None, _SENTENCES[finding.kind](finding)))


def remedy(finding: Finding) -> str:
    """The argument or flag by which a user overrules the finding."""
    kind, consequence = finding.kind, finding.consequence
    if consequence not in ("repaired", "withheld"):
        return ""
    if kind == "known groups":
        how = f'groups="{finding.column}"' if finding.column and not finding.parts else "groups="
        return f"If the model was trained on none of these groups, say so with {how}."
    if kind == "order":
        return f"Name the groups with groups= or --groups, or overrule with {_INDEPENDENT}."
    if kind in ("near copies", "related test rows"):
        return f"If they are new cases all the same, say so with {_INDEPENDENT}."
    if kind == "copies":
        return f"If they are separate cases that happen to be equal, say so with {_INDEPENDENT}."
    if kind in ("key", "stem", "blank keys"):
        return f"If new cases will have these same values, say so with {_INDEPENDENT}."
    return ""


def key_words(finding: Finding) -> str:
    """The key of a finding's groups, as it reads in a sentence."""
    if finding.column is None:
        return "equal rows"
    return f"{'the stem of ' * bool(finding.parts)}{quoted(finding.column)}"


def in_statement(finding: Finding) -> str:
    """What a statement must add for this finding to leave it true."""
    if finding.is_grouping:
        return (
            "A check chose the groups, because their rows give each other away: the guarantee is "
            f"about {new_cases(finding)}."
        )
    if finding.consequence == "overruled" and finding.kind == "known groups":
        return "It is false if the model was trained on these groups, which it seems to know."
    if finding.consequence == "overruled":
        return f"A check was overruled, so it does not cover {new_cases(finding)}."
    if finding.consequence == "unanswered":
        return "It comes with a warning that was never answered, so the guarantee may be false."
    return ""


def new_cases(finding: Finding) -> str:
    """The cases that have nothing to do with these rows, as far as this finding goes."""
    if finding.kind == "order":
        return "cases from another period"
    if finding.kind == "copies":
        return "cases that are no copies of these rows"
    return f"cases with a new {_shared(finding)}"


def _shared(finding: Finding) -> str:
    return f"{'stem' if finding.parts else 'value'} of {quoted(finding.column)}"


def _rows(finding: Finding) -> str:
    return "Test rows" if finding.about == "test rows" else "Rows"


def _measured(finding: Finding, seen: str, new: str) -> str:
    if finding.seen_error is None or finding.new_error is None:
        return ""
    among = "" if finding.in_class is None else f"In the class {quoted(finding.in_class)}, "
    return (
        f"{among}{'small' if among else 'Small'} trial trees erred on "
        f"{percent(finding.seen_error)} of {seen}, but on {percent(finding.new_error)} of {new}."
    )


def _grouping(finding: Finding) -> str:
    if finding.consequence == "overruled":
        return f"Your own choice stands, so the guarantee does not cover {new_cases(finding)}."
    if finding.consequence == "withheld" and finding.about == "test rows":
        return (
            f"{_NO_GUARANTEE[finding.about]} Too few of their groups are new to training: give "
            "other test rows, or none."
        )
    if finding.consequence == "withheld":
        return (
            f"{_NO_GUARANTEE[finding.about]} It takes enough separate groups, each of them wholly "
            "inside or outside of training."
        )
    done = "So they were kept together"
    if finding.about == "test rows":
        done = "So each group that training lacks was counted once"
    return f"{done}, and the guarantee is about {new_cases(finding)}."


def _key(finding: Finding) -> list[str]:
    example = ", as 12_1 and 12_2 would," if finding.parts else ""
    found = f"{_rows(finding)} that share a {_shared(finding)}{example} give each other away."
    measured = _measured(finding, "rows with a value that they had seen", "those with a new one")
    return [found, measured or "They are alike far more often than by chance.", _grouping(finding)]


def _copies(finding: Finding) -> list[str]:
    apart = f" apart from {listing(finding.names)}" if finding.names else ""
    where = ", in the test rows or in training" if finding.about == "test rows" else ""
    return [
        f"{counted(finding.rows or 0, 'row')} are equal to another row{apart}{where}. That is more "
        "than chance explains, and a copy gives its original away.",
        _grouping(finding),
    ]


def _order(finding: Finding) -> list[str]:
    rows = "test rows" if finding.about == "test rows" else "rows"
    by = "the file's order" if finding.column is None else f"the order of {quoted(finding.column)}"
    found = [
        f"Neighbouring {rows} give each other away, in {by}.",
        _measured(finding, "rows from stretches that they had seen", "those from other stretches"),
    ]
    if finding.consequence == "overruled":
        return [*found, _grouping(finding)]
    return [
        *found,
        _NO_GUARANTEE[finding.about],
        "To get one, add a column of groups that are long enough to be unrelated, such as weeks "
        "or people. No guarantee covers a future that differs from the past.",
    ]


def _near_copies(finding: Finding) -> list[str]:
    return [
        f"About {counted(finding.rows or 0, 'test row')} lie far closer to a training row than new "
        "rows would, as rounded or slightly changed copies do.",
        _NO_GUARANTEE[finding.about],
        "Give test rows that are separate cases.",
    ]


def _related_test_rows(finding: Finding) -> list[str]:
    if finding.column is None:
        related = "neighbours of training rows"
        remedy = "Give test rows from other periods or people."
    else:
        related = "of the training rows' groups"
        remedy = f"Give them the column {quoted(finding.column)} too."
    return [
        f"The test rows may be {related}, as they would be after a random split.",
        _NO_GUARANTEE[finding.about],
        remedy,
    ]


def _blank_keys(finding: Finding) -> list[str]:
    return [
        f"{quoted(finding.column)} says which {_rows(finding).lower()} belong together, but it is "
        f"blank in {counted(finding.rows or 0, 'row')}, which could belong to any group.",
        _NO_GUARANTEE[finding.about],
        "Fill it in, or leave those rows out.",
    ]


def _known_groups(finding: Finding) -> list[str]:
    is_named = finding.consequence == "overruled"
    by = "copies" if finding.column is None else f"groups that share a {_shared(finding)}"
    return [
        f"The held-out rows come in {'groups' if is_named else by}, and the model seems to know "
        f"them: it errs on {percent(finding.seen_error or 0)}, where a trial forest that has not "
        f"met them errs on {percent(finding.new_error or 0)}.",
        "You named them as new to it, so the guarantee rests on your word."
        if is_named
        else _NO_GUARANTEE[finding.about],
        "If the table was split at random, hold out whole groups, and fit the model again.",
    ]


def _identifier(finding: Finding) -> list[str]:
    names = listing(finding.names)
    if finding.consequence == "note":
        return [f"Left out columns that look like a row index or identifier: {names}."]
    found = f"{names} looks like an identifier, and its order gives the label away."
    if finding.consequence == "overruled":
        return [found, "You named it as a feature, so the guarantee does not cover new numbers."]
    return [
        found,
        "The model uses it, and new rows will have other numbers.",
        _NO_GUARANTEE[finding.about],
        "Fit the model without that column.",
    ]


def _seen_rows(finding: Finding) -> list[str]:
    found = (
        "These rows include those that the model was fitted on, so they are not held-out rows."
        if finding.consequence == "refused"
        else "The model seems to have been fitted on some of the held-out rows, or on copies of "
        "them, so they prove nothing."
    )
    return [found, "Pass only rows that it never saw."]


def _miscoded(finding: Finding) -> list[str]:
    where = " in the test rows" if finding.about == "test rows" else ""
    return [
        f"The voters {listing(finding.names)} code the classes otherwise{where}: {finding.detail}.",
        "Write all the classes the same way.",
    ]


_SENTENCES: dict[str, Callable[[Finding], list[str]]] = {
    "key": _key,
    "stem": _key,
    "copies": _copies,
    "order": _order,
    "near copies": _near_copies,
    "related test rows": _related_test_rows,
    "blank keys": _blank_keys,
    "known groups": _known_groups,
    "identifier": _identifier,
    "miscoded voters": _miscoded,
    "seen rows": _seen_rows,
    "repeated votes": lambda f: [
        "The test votes seem to repeat rows of the votes that choose the weights.",
        _NO_GUARANTEE[f.about],
        "The test error and the hold-out bound need separate rows.",
    ],
    "flawless voters": lambda f: [
        f"The voters {listing(f.names)} never err, unlike all the others, as if they were copies "
        "of the labels or had trained on these rows.",
        _NO_GUARANTEE[f.about],
        "Leave them out. If a voter really is that good, certify it on its own.",
    ],
    "unlabelled rows": lambda f: [
        f"The unlabelled rows were left out of DIS, which they could make false: {f.detail}"
        if f.detail
        else "The unlabelled rows were left out of DIS, which they could make false: the votes on "
        "them do not look like a further sample of the labelled rows. They may be shifted, blank, "
        "copies of the labelled rows, or rows that the voters trained on."
    ],
    "failed voters": lambda f: [
        f"{counted(f.rows or 0, 'voter')} could not be fitted, and answered with their bag's "
        f"commonest class instead. The bounds allow for it. The first cause was {quoted(f.detail)}."
    ],
    "out of range": lambda f: [
        f"The values of {listing(f.names)} lie far outside the training range in "
        f"{counted(f.rows or 0, 'row')}, as if they came from another source: check the units.",
        _NOT_COVERED,
    ],
    "gaps": lambda f: [
        f"The values of {listing(f.names)} are missing or unknown far more often than in "
        f"training, in {counted(f.rows or 0, 'row')}.",
        _NOT_COVERED,
    ],
    "new categories": lambda f: [
        f"Most values of {quoted(f.column)} are categories that training never saw: "
        f"{listing(f.names)}.",
        _NOT_COVERED if f.consequence == "withheld" else "",
    ],
    "unclear value": lambda f: [f.detail, _NOT_COVERED if f.consequence == "withheld" else ""],
    "unread cells": lambda f: [f.detail],
    "dates": lambda f: [
        f"The table has dates, in {quoted(f.column)}. A guarantee is about further rows from the "
        "same period, not about the future."
    ],
    "free text": lambda f: [
        f"Left out free text, which only a pipeline or the blended vote reads: {listing(f.names)}."
    ],
    "label order": lambda _: [
        "X and y have indexes that do not match, so they were paired by position."
    ],
    "stored warning": lambda f: [
        f"It was saved with a warning that was never answered: {f.detail}"
    ],
    "other release": lambda f: [f.detail],
}
