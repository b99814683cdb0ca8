"""`Record`: the fields that a file holds of one kind of object, and what each may be."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

Test = Callable[[Any], Any]


@dataclass(frozen=True)
class Record:
    """The names here are the file's. A class may change as long as they still reach it."""

    cls: type
    fields: Mapping[str, Test]
    # Figures that the object worked out when it was made. They are kept, so that no later formula
    # or grid can move them. A migration gives None for one that must be worked out anew.
    stated: Mapping[str, Test] = field(default_factory=dict)
    agrees: Test = lambda made: True  # whether the fields fit each other
    attributes: Mapping[str, str] = field(default_factory=dict)  # where the class has other names
    fixed: Mapping[str, Any] = field(default_factory=dict)  # arguments that no file decides
    if_absent: Mapping[str, Any] = field(default_factory=dict)  # for fields that older files lack

    @property
    def names(self) -> list[str]:
        return [*self.fields, *self.stated]

    def values_of(self, made: Any) -> dict[str, Any]:
        return {name: getattr(made, self.attributes.get(name, name)) for name in self.names}

    def made_from(self, values: Mapping[str, Any]) -> Any:
        """The object, or a ValueError that names what is wrong with the values."""
        values = {**self.if_absent, **values}
        tests = {**self.fields, **{name: maybe(test) for name, test in self.stated.items()}}
        for name in [*tests, *values]:
            if name not in tests or name not in values or not tests[name](values[name]):
                raise ValueError(f"the field {name} is not valid")
        given = {self.attributes.get(name, name): values[name] for name in self.fields}
        made = self.cls(**given, **self.fixed)
        vars(made).update({name: values[name] for name in self.stated if values[name] is not None})
        if not self.agrees(made):
            raise ValueError(f"the fields of a {self.cls.__name__} do not fit together")
        return made


def is_a(*classes: type) -> Test:
    return lambda value: isinstance(value, classes)


def one_of(*words: str) -> Test:
    return lambda value: isinstance(value, str) and value in words


def maybe(test: Test) -> Test:
    return lambda value: value is None or test(value)


def number(least: float = -np.inf, most: float = np.inf, kind: type = Real) -> Test:
    """NaN lies in no range."""
    return lambda value: isinstance(value, kind) and least <= value <= most  # type: ignore[operator]


def many(test: Test, kind: type = tuple) -> Test:
    return lambda values: isinstance(values, kind) and all(map(test, values))  # type: ignore[call-overload]


def by(key: Test, test: Test) -> Test:
    """A dictionary."""
    return lambda pairs: isinstance(pairs, dict) and all(key(k) and test(pairs[k]) for k in pairs)


def array(kinds: str, axes: int = 1, within: tuple[float, float] | None = None) -> Test:
    """`kinds` are NumPy's letters for types, such as "i" for integers."""

    def test(values: Any) -> bool:
        if type(values) is not np.ndarray or values.dtype.kind not in kinds or values.ndim != axes:
            return False
        return (
            not (within and values.size) or within[0] <= values.min() <= values.max() <= within[1]
        )

    return test


TEXT, YES_OR_NO = is_a(str), is_a(bool, np.bool_)
TEXTS, COUNT, SHARE = many(TEXT), number(0, kind=Integral), number(0, 1)
COUNTS, SHARES = array("iu", 1, (0, np.inf)), array("f", 1, (0, 1))
LABELS = array("biufmMOSUT")
